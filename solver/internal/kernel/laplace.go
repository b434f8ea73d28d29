package kernel

import (
	"math"

	"regpath/solver/internal/expr"
	"regpath/solver/internal/simd"
)

var laplaceFamily = family{
	Family: Family{
		Name: "laplace", Example: "laplace", Definition: "exp(−r/σ)",
		About: "Continuous fits with a corner at every row.",
	},
	traits: ofDistance,
	width:  true,
	build: func(s scope, _ []*expr.Expr) (Kernel, error) {
		return s.plain(radial{profile: peak{}, name: "laplace(", rate: 1, width: s.width}), nil
	},
}

type peak struct{}

func (peak) reach() float64 { return exponentReach * exponentReach }

func (peak) apply(q []float64) {
	for i, v := range q {
		q[i] = -math.Sqrt(v)
	}
	simd.Exp(q)
}
