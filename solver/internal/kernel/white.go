package kernel

import "regpath/internal/expr"

var whiteFamily = family{
	Family: Family{
		Name: "white", Example: "white", Definition: "1 if x = x′, else 0",
		About: "No two points are tied together. Under an operator this is Tikhonov's standard form.",
	},
	traits: Traits{Stationary: true, Rough: true},
	build:  func(s scope, _ []*expr.Expr) (Kernel, error) { return s.plain(white{}), nil },
}

type white struct{ unitDiagonal }

func (white) Validate() error { return nil }

func (white) Evaluate(dst, at []float64, x Points) {
	setAll(dst, 1)
	for k, a := range at {
		for i, v := range x.Row(k)[:len(dst)] {
			if v != a {
				dst[i] = 0
			}
		}
	}
}
