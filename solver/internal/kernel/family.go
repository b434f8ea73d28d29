package kernel

import (
	"fmt"
	"slices"

	"regpath/internal/expr"
)

// Family is what a user is told of a kind of kernel.
type Family struct {
	Name string
	// Example is a formula that binds to one standardized input named x.
	Example string
	// Definition is K(x, x′) in one short line, with r the distance and σ the width.
	Definition string
	// About says in one sentence what its fits are like.
	About string
}

var families = []family{
	gaussianFamily,
	laplaceFamily,
	maternFamily,
	besselFamily,
	sincFamily,
	sobolevFamily,
	linearFamily,
	polyFamily,
	periodicFamily,
	featuresFamily,
	normalizedFamily,
	precomputedFamily,
	rationalFamily,
	whiteFamily,
}

// Families returns every family, the default first, in a new slice.
func Families() []Family {
	all := make([]Family, len(families))
	for i, f := range families {
		all[i] = f.Family
	}
	return all
}

func familyNames() string { return join(families, ", ", func(f family) string { return f.Name }) }

type family struct {
	Family
	traits     Traits
	parameters []parameter
	repeats    bool // the one parameter may be given many times
	width      bool // it has a width, which one more argument fixes
	// order, if the family is Matérn's in any guise, returns its ν on one input.
	order func(args []*expr.Expr) float64
	// build returns the kernel. The parser has checked args against the parameters.
	build func(s scope, args []*expr.Expr) (Kernel, error)
}

// A parameter is what one argument must be.
type parameter struct {
	name, rule string
	allows     func(*expr.Expr) bool
}

// positive returns the parameter that takes a plain number above 0.
func positive(name string) parameter {
	return parameter{name, "a number above 0", func(e *expr.Expr) bool { return isPositive(e) && !e.Timed() }}
}

func isPositive(e *expr.Expr) bool {
	return len(e.Columns()) == 0 && e.Value() > 0 && finite(e.Value())
}

func (f *family) takes(args int) bool {
	extra := args - len(f.parameters)
	return extra == 0 || extra == 1 && f.width || extra > 0 && f.repeats
}

func (f *family) parameter(i int) parameter {
	if f.width && i == len(f.parameters) {
		return positive("width")
	}
	return f.parameters[min(i, len(f.parameters)-1)]
}

// usage shows the ways to call f.
func (f *family) usage() string {
	form := func(parameters []parameter) string {
		if len(parameters) == 0 {
			return f.Name
		}
		return f.Name + "(" + join(parameters, ", ", func(p parameter) string { return p.name }) + ")"
	}
	usage := form(f.parameters)
	if f.width {
		usage += " or " + form(append(slices.Clip(f.parameters), positive("width")))
	}
	if f.Example != f.Name {
		usage += ", such as " + f.Example
	}
	return usage
}

// CheckWidth reports a width that is out of range.
func CheckWidth(width float64) error {
	if width > 0 && finite(width) {
		return nil
	}
	return fmt.Errorf("the width must be a finite number above 0, not %g", width)
}
