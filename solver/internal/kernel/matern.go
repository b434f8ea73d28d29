package kernel

import (
	"math"

	"regpath/internal/expr"
	"regpath/solver/internal/matern"
	"regpath/solver/internal/simd"
)

var maternFamily = family{
	Family: Family{
		Name: "matern", Example: "matern(1.5)", Definition: "W(√(2ν)·r/σ), W(t) ∝ t^ν·K_ν(t)",
		About: "The order ν sets the smoothness, from laplace at 0.5 towards a Gaussian.",
	},
	parameters: []parameter{positive("order")},
	traits:     ofDistance,
	width:      true,
	order:      func(args []*expr.Expr) float64 { return args[0].Value() },
	build: func(s scope, args []*expr.Expr) (Kernel, error) {
		nu := args[0].Value()
		return s.plain(newWhittle(nu, math.Sqrt2*math.Sqrt(nu), s.width)), nil
	},
}

// whittle is W(t) = 2^(1−ν)·t^ν·K_ν(t)/Γ(ν).
type whittle struct{ table *matern.Table }

// newWhittle returns the kernel W(rate·r/width).
func newWhittle(nu, rate, width float64) Kernel {
	if p := nu - 0.5; p == 0 || p == 1 || p == 2 {
		return radial{profile: halfOrder(p), rate: rate, width: width}
	}
	return radial{profile: whittle{matern.New(nu)}, rate: rate / matern.Unit(nu), width: width}
}

func (whittle) reach() float64      { return matern.Reach }
func (w whittle) apply(q []float64) { w.table.Apply(q) }

// halfOrder p is W at ν = p + ½ for p = 0, 1 or 2, which is a polynomial in t = √q times exp(−t).
type halfOrder int

func (halfOrder) reach() float64 { return exponentReach * exponentReach }

func (p halfOrder) apply(q []float64) {
	[...]simd.Decay{{C0: 1}, {C0: 1, C1: 1}, {C0: 1, C1: 1, C2: 1.0 / 3}}[p].Apply(q)
}

func (p halfOrder) slope(q []float64) {
	[...]simd.Decay{{C0: -0.5, OverT: true}, {C0: -0.5}, {C0: -1.0 / 6, C1: -1.0 / 6}}[p].Apply(q)
}
