package kernel

import "math"

// Smoothness returns the width of a Gaussian that varies as fast as k does, or 0 if k is not made of Gaussians alone.
func Smoothness(k Kernel) float64 {
	width := math.Inf(1)
	for _, term := range partsOf(k, plus) {
		var rate float64
		for _, factor := range partsOf(term, times) {
			r, _ := factor.(radial)
			if _, gaussian := r.profile.(bell); gaussian {
				rate = math.Hypot(rate, r.scale())
			} else if _, weight := factor.(constant); !weight {
				return 0
			}
		}
		width = min(width, 1/rate)
	}
	return width
}
