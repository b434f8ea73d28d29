package kernel

import (
	"fmt"

	"regpath/internal/expr"
	"regpath/solver/internal/dense"
)

var sobolevFamily = family{
	Family: Family{
		Name: "sobolev", Example: "sobolev", Definition: "Π (min(x, x′) − x·x′) on [0, 1]",
		About: "Broken lines tied down at both ends, whose squared norm is the integral of the squared slope.",
	},
	traits: Traits{Native: true, Rough: true},
	build:  newSobolev,
}

func newSobolev(s scope, _ []*expr.Expr) (Kernel, error) {
	for k := range s.columns {
		if in := s.input(k); !in.Standardized && (in.Min < 0 || in.Max > 1) {
			return nil, fmt.Errorf("the kernel sobolev needs inputs in [0, 1], and %q runs from %g to %g; standardize the inputs", in.Name, in.Min, in.Max)
		}
	}
	return s.mapped(bridge{}, len(s.columns), func(image, x dense.Matrix) {
		for k := range x.Rows {
			in := s.input(k)
			for i, v := range x.Row(k) {
				image.Set(k, i, min(max(unitPlace(in, v), 0), 1))
			}
		}
	}), nil
}

// unitPlace returns where x lies on the scale of the kernel's domain.
func unitPlace(in Input, x float64) float64 {
	const margin = 0.05
	switch {
	case !in.Standardized:
		return in.Centre + in.Unit*x
	case in.Min == in.Max:
		return 0.5
	default:
		return margin + (1-2*margin)*((in.Centre-in.Min)+in.Unit*x)/(in.Max-in.Min)
	}
}

// bridge is the kernel on [0, 1]ᵈ. It is 0 at the ends.
type bridge struct{}

func (bridge) Validate() error { return nil }

func (bridge) Evaluate(dst, at []float64, x Points) {
	setAll(dst, 1)
	for k, a := range at {
		for i, v := range x.Row(k)[:len(dst)] {
			dst[i] *= min(a*(1-v), v*(1-a))
		}
	}
}

func (bridge) Diagonal(dst []float64, x Points) {
	setAll(dst, 1)
	for k := range x.Rows {
		for i, v := range x.Row(k) {
			dst[i] *= v * (1 - v)
		}
	}
}
