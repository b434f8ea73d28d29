package kernel

import (
	"math"

	"regpath/internal/expr"
	"regpath/solver/internal/simd"
)

var rationalFamily = family{
	Family: Family{
		Name: "rational", Example: "rational(1)", Definition: "(1 + r²/(ασ²))^−α",
		About: "A mixture of Gaussians of many widths. The greater α, the nearer it is to one.",
	},
	parameters: []parameter{positive("order")},
	traits:     ofDistance,
	width:      true,
	build: func(s scope, args []*expr.Expr) (Kernel, error) {
		return s.plain(radial{profile: rational(args[0].Value()), rate: 1, width: s.width}), nil
	},
}

type rational float64

func (rational) reach() float64 { return math.MaxFloat64 }

func (alpha rational) apply(q []float64) {
	for i, v := range q {
		q[i] = -min(float64(alpha)*math.Log1p(min(v/float64(alpha), math.MaxFloat64)), exponentReach)
	}
	simd.Exp(q)
}
