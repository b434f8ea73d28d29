package kernel

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"regpath/internal/expr"
	"regpath/solver/internal/dense"
)

var featuresFamily = family{
	Family: Family{
		Name: "features", Example: "features(x, sin(3*x))", Definition: "Σ e(x)·e(x′) over the features e",
		About: "Ridge regression on features that you write, as arithmetic on the columns in their own units.",
	},
	parameters: []parameter{{"feature", "arithmetic", func(*expr.Expr) bool { return true }}},
	traits:     Traits{Tied: true, Native: true},
	repeats:    true,
	build:      newFeatures,
}

// features maps the inputs of its scope to the values of some expressions.
type features struct {
	scope
	list  []*expr.Expr
	place map[string]int // of each name among the scope's columns
}

func newFeatures(s scope, args []*expr.Expr) (Kernel, error) {
	f := features{scope: scope{binding: s.binding}, place: make(map[string]int)}
	isInput := func(name string) bool {
		_, err := s.find(name)
		return err == nil
	}
	zones := expr.Zones{}
	for _, e := range args {
		e = e.WithDates(isInput)
		for _, name := range e.Columns() {
			found, err := s.find(name)
			if err != nil {
				return nil, err
			}
			if len(found) > 1 {
				return nil, fmt.Errorf("the kernel's feature %v needs numbers, and %q holds text", e, name)
			}
			if !slices.Contains(f.columns, found[0]) {
				f.columns = append(f.columns, found[0])
			}
			f.place[name] = slices.Index(f.columns, found[0])
			if in := s.inputs[found[0]]; in.Time {
				zones[name] = in.Zone
			}
		}
		f.list = append(f.list, e.On(zones))
	}
	k := f.mapped(linear{}, len(args), f.apply)
	s.checks = append(s.checks, func(x Points) error {
		var m memo
		k.image(&m, x)
		return f.check(m)
	})
	return k, nil
}

// apply gives NaN for any value that is not finite.
func (f features) apply(image, x dense.Matrix) {
	own := x.Clone()
	for k := range own.Rows {
		in := f.input(k)
		for i, v := range own.Row(k) {
			own.Set(k, i, in.own(v))
		}
	}
	for j, e := range f.list {
		values := image.Row(j)
		e.Evaluate(values, func(name string) []float64 { return own.Row(f.place[name]) })
		for i, v := range values {
			if !finite(v) {
				values[i] = math.NaN()
			}
		}
	}
}

// check names the first feature that is not finite, and where.
func (f features) check(m memo) error {
	for j, e := range f.list {
		i := slices.IndexFunc(m.image.Row(j), math.IsNaN)
		if i < 0 {
			continue
		}
		where := join(e.Columns(), " and ", func(name string) string {
			k := f.place[name]
			return fmt.Sprintf("%s = %.12g", expr.Quote(name), f.input(k).own(m.x.At(k, i)))
		})
		return fmt.Errorf("the kernel's feature %v is not finite at %s", e, cmp.Or(where, "any row"))
	}
	return nil
}
