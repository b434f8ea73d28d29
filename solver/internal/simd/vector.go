// Package simd holds the innermost loops of the solver.
package simd

import "math"

// Dot returns Σ x[i]·y[i]. y must be at least as long as x.
func Dot(x, y []float64) float64 {
	var sum float64
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy adds alpha·x to y, which must be at least as long as x.
func Axpy(alpha float64, x, y []float64) {
	for i, v := range x {
		y[i] += alpha * v
	}
}

// Scale multiplies x by alpha.
func Scale(alpha float64, x []float64) {
	for i := range x {
		x[i] *= alpha
	}
}

// Exp replaces each x[i] by its exponential. Arguments below -708 give 0.
func Exp(x []float64) {
	for i, v := range x {
		if x[i] = 0; !(v < -708) {
			x[i] = math.Exp(v)
		}
	}
}
