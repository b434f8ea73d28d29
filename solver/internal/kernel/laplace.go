package kernel

import (
	"regpath/internal/expr"
)

var laplaceFamily = family{
	Family: Family{
		Name: "laplace", Example: "laplace", Definition: "exp(−r/σ)",
		About: "Continuous fits with a corner at every row.",
	},
	traits: ofDistance,
	width:  true,
	order:  func([]*expr.Expr) float64 { return 0.5 },
	build: func(s scope, _ []*expr.Expr) (Kernel, error) {
		return s.plain(radial{profile: halfOrder(0), rate: 1, width: s.width}), nil
	},
}
