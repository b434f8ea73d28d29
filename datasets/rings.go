package datasets

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mathext"
)

// rings is an even mixture of two circles about the origin, whose radii are blurred by normal noise. Class 1 is the outer.
func rings() generator {
	const inner, outer = 0.35, 1
	return generator{inputs: 2, noise: 0.07, classes: true, law: func(noise float64) law {
		put := func(x []float64, ring, along, blur float64) {
			radius := inner + ring*(outer-inner) + noise*blur
			sin, cos := math.Sincos(2 * math.Pi * along)
			x[0], x[1] = radius*cos, radius*sin
		}
		draw := func(r *rand.Rand, x []float64) { put(x, float64(r.IntN(2)), r.Float64(), r.NormFloat64()) }
		place := func(share func(int) float64, x []float64) {
			ring, along := math.Modf(2 * share(0))
			put(x, ring, along, mathext.NormalQuantile(share(1)))
		}
		// A blurred radius may be negative, which puts its point on the far side.
		logDensity := func(radius, ring float64) float64 {
			spread := max(2*noise*noise, 1e-12)
			return -(radius-ring)*(radius-ring)/spread + math.Log1p(math.Exp(-4*radius*ring/spread))
		}
		return law{inputLaw{draw, place}, func(x []float64) float64 {
			radius := math.Hypot(x[0], x[1])
			return 1 / (1 + math.Exp(logDensity(radius, inner)-logDensity(radius, outer)))
		}}
	}}
}
