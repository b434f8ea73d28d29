package kernel

import (
	"fmt"
	"math"

	"regpath/solver/internal/expr"
	"regpath/solver/internal/matern"
)

var maternFamily = family{
	Family: Family{
		Name: "matern", Example: "matern(1.5)", Definition: "W(√(2ν)·r/σ), W(t) ∝ t^ν·K_ν(t)",
		About: "The order ν sets the smoothness, from laplace at 0.5 towards a Gaussian.",
	},
	parameters: []parameter{positive("order")},
	traits:     ofDistance,
	width:      true,
	build: func(s scope, args []*expr.Expr) (Kernel, error) {
		nu := args[0].Value()
		return s.plain(newWhittle(fmt.Sprintf("matern(%g, ", nu), nu, math.Sqrt2*math.Sqrt(nu), s.width)), nil
	},
}

// whittle is W(t) = 2^(1−ν)·t^ν·K_ν(t)/Γ(ν).
type whittle struct{ table *matern.Table }

// newWhittle returns the kernel W(rate·r/width).
func newWhittle(name string, nu, rate, width float64) Kernel {
	return radial{profile: whittle{matern.New(nu)}, name: name, rate: rate / matern.Unit(nu), width: width}
}

func (whittle) reach() float64      { return matern.Reach }
func (w whittle) apply(q []float64) { w.table.Apply(q) }
