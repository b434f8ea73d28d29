package solver

import (
	"fmt"

	"regpath/solver/internal/expr"
	"regpath/solver/internal/simd"
)

var gaussianFamily = family{
	Family: Family{
		Name: "gaussian", Example: "gaussian", Definition: "exp(−r²/σ²)",
		About: "Infinitely smooth fits that vary on the scale of the width.",
	},
	width: true,
	build: func(s scope, _ []*expr.Expr) (Kernel, error) { return s.plain(gaussian{s.width}), nil },
}

// Gaussian returns the kernel exp(−r²/width²), where r is the Euclidean distance.
func Gaussian(width float64) Kernel { return gaussian{width} }

type gaussian struct{ width float64 }

func (g gaussian) String() string  { return fmt.Sprintf("gaussian(%g)", g.width) }
func (g gaussian) validate() error { return checkWidth(g.width) }

func (g gaussian) evaluate(dst, at []float64, x points) {
	x.squaredDistances(dst, at, 1/g.width, exponentReach)
	simd.Scale(-1, dst)
	simd.Exp(dst)
}

func (gaussian) diagonal(dst []float64, _ points) { setAll(dst, 1) }
