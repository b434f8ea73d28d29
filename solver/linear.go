package solver

import "regpath/solver/internal/simd"

// Linear returns the kernel x·x′, whose fits are planes and whose norm is their slope.
func Linear() Kernel { return linear{} }

type linear struct{}

func (linear) String() string  { return "linear" }
func (linear) validate() error { return nil }

func (linear) evaluate(dst, at []float64, x points) {
	clear(dst)
	for k, v := range at {
		simd.Axpy(v, x.Row(k), dst)
	}
}

func (linear) diagonal(dst []float64, x points) {
	clear(dst)
	for k := range x.Rows {
		for i, v := range x.Row(k) {
			dst[i] += v * v
		}
	}
}
