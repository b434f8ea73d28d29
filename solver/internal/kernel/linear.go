package kernel

import (
	"regpath/internal/expr"
	"regpath/solver/internal/simd"
)

var linearFamily = family{
	Family: Family{
		Name: "linear", Example: "linear", Definition: "x·x′",
		About: "Lines and planes: ridge regression, where the norm is the slope.",
	},
	traits: Traits{Linear: true},
	build:  func(s scope, _ []*expr.Expr) (Kernel, error) { return s.plain(linear{}), nil },
}

// Linear returns the kernel x·x′.
func Linear() Kernel { return linear{} }

type linear struct{}

func (linear) Validate() error { return nil }

func (linear) Evaluate(dst, at []float64, x Points) {
	clear(dst)
	simd.Combine(dst, x.Data, x.Stride, at)
}

func (linear) Diagonal(dst []float64, x Points) {
	clear(dst)
	for k := range x.Rows {
		simd.AddSquares(dst, 1, x.Row(k))
	}
}
