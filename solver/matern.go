package solver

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
	width:      true,
	build: func(s scope, args []*expr.Expr) (Kernel, error) {
		nu := args[0].Value()
		return s.plain(newWhittle(fmt.Sprintf("matern(%g, %g)", nu, s.width), nu, math.Sqrt2*math.Sqrt(nu), s.width)), nil
	},
}

// whittle is W(rate·r/width), where W(t) = 2^(1−ν)·t^ν·K_ν(t)/Γ(ν).
type whittle struct {
	unitDiagonal
	name  string
	table *matern.Table
	scale float64 // takes r to the root of the table's argument
}

func newWhittle(name string, nu, rate, width float64) whittle {
	return whittle{name: name, table: matern.New(nu), scale: rate / matern.Unit(nu) / width}
}

func (w whittle) String() string { return w.name }
func (whittle) validate() error  { return nil }

func (w whittle) evaluate(dst, at []float64, x points) {
	x.squaredDistances(dst, at, w.scale, matern.Reach)
	w.table.Apply(dst)
}
