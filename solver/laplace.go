package solver

import (
	"fmt"
	"math"

	"regpath/solver/internal/expr"
	"regpath/solver/internal/simd"
)

var laplaceFamily = family{
	Family: Family{
		Name: "laplace", Example: "laplace", Definition: "exp(−r/σ)",
		About: "Continuous fits with a corner at every row.",
	},
	width: true,
	build: func(s scope, _ []*expr.Expr) (Kernel, error) { return s.plain(laplace{width: s.width}), nil },
}

type laplace struct {
	unitDiagonal
	width float64
}

func (l laplace) String() string  { return fmt.Sprintf("laplace(%g)", l.width) }
func (l laplace) validate() error { return checkWidth(l.width) }

func (l laplace) evaluate(dst, at []float64, x points) {
	x.squaredDistances(dst, at, 1/l.width, exponentReach*exponentReach)
	for i, v := range dst {
		dst[i] = -math.Sqrt(v)
	}
	simd.Exp(dst)
}
