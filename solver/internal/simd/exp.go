package simd

import "math"

// expFloor is the least argument whose exponential is kept. It is just above
// the range of subnormal results, which are slow to compute with.
const expFloor = -708

// Exp replaces each x[i] by its exponential, to about an ulp. Arguments below
// -708 give 0. A result does not depend on its place in x.
func Exp(x []float64) { exp(x) }

func expPlain(x []float64) {
	for i, v := range x {
		if v < expFloor {
			x[i] = 0
		} else {
			x[i] = math.Exp(v)
		}
	}
}
