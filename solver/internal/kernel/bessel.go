package kernel

import (
	"fmt"

	"regpath/internal/expr"
)

var besselFamily = family{
	Family: Family{
		Name: "bessel", Example: "bessel(3)", Definition: "W(r/σ), W(t) ∝ t^ν·K_ν(t), ν = (s − d)/2",
		About: "A Sobolev space: its transform falls as (1 + σ²ω²)^(−s/2). The order s must exceed the d inputs.",
	},
	parameters: []parameter{positive("order")},
	traits:     Traits{Stationary: true, Length: true, Tied: true},
	width:      true,
	order:      func(args []*expr.Expr) float64 { return (args[0].Value() - 1) / 2 },
	build:      newBessel,
}

func newBessel(s scope, args []*expr.Expr) (Kernel, error) {
	order, inputs := args[0].Value(), len(s.columns)
	nu := (order - float64(inputs)) / 2
	if nu <= 0 {
		return nil, fmt.Errorf("the order of the kernel bessel(%g) must exceed its number of inputs, %d; try bessel(%d)", order, inputs, inputs+2)
	}
	return s.plain(newWhittle(nu, 1, s.width)), nil
}
