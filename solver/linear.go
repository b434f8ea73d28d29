package solver

import (
	"regpath/solver/internal/expr"
	"regpath/solver/internal/simd"
)

var linearFamily = family{
	Family: Family{
		Name: "linear", Example: "linear", Definition: "x·x′",
		About: "Lines and planes: ridge regression, where the norm is the slope.",
	},
	build: func(s scope, _ []*expr.Expr) (Kernel, error) { return s.plain(linear{}), nil },
}

// Linear returns the kernel x·x′, whose fits are planes and whose norm is their slope.
func Linear() Kernel { return linear{} }

type linear struct{}

func (linear) String() string  { return "linear" }
func (linear) validate() error { return nil }

func (linear) evaluate(dst, at []float64, x points) {
	clear(dst)
	simd.Combine(dst, x.Data, x.Stride, at)
}

func (linear) diagonal(dst []float64, x points) {
	clear(dst)
	addColumnSquares(dst, 1, x.Matrix)
}
