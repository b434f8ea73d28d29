package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/solver"
)

// This file holds data that is seen through an operator: the response is (Af)(s), and the kernel is that of the unknown f.

// withOperator returns the spec with a built-in set's own operator and domain, if it leaves them open, and with what an operator implies.
func (s Spec) withOperator(t *datasets.Table) (_ Spec, err error) {
	if own := s.ownInverse(t); own != nil {
		s.X, s.Y, s.Domain = t.Truth.X, t.Truth.Y, cmp.Or(s.Domain, solver.Domain{Min: own.From, Max: own.To})
		if s.Operator, err = solver.ParseOperator(own.Operator); err != nil {
			return s, err
		}
	}
	switch none := s.Operator == (solver.Operator{}); {
	case none && s.Domain != solver.Domain{}:
		return s, errors.New("--domain says where the unknown function of an inverse problem lives, so it needs --operator")
	case none:
		return s, nil
	case s.Widths != nil || s.Warps != nil || s.By != "":
		return s, errors.New("an operator takes its input as it is, so it cannot be combined with --widths, --warps or --by")
	case s.ResponseScale != AsItIs:
		return s, errors.New("an operator gives the response as it is, so it cannot be combined with --response-scale; --nonnegative bounds the solution")
	}
	s.Unscaled, s.FillGaps, s.Matrix = true, false, s.Operator.Matrix()
	s.KeepStrays = true // a reading far out, as of a decay's tail, is no mistake
	return s, nil
}

// ownInverse returns the inverse problem that a table was made from, if the spec asks for its columns and for no other operator.
func (s Spec) ownInverse(t *datasets.Table) *datasets.Inverse {
	if t.Truth == nil || t.Truth.Inverse == nil || s.Log != nil || s.Classes {
		return nil
	}
	own := t.Truth.Inverse
	if text := s.Operator.String(); text != own.Operator && (text != "" || !s.OwnOperator) {
		return nil
	}
	if s.X == nil { // a derived column is not guessed for a second input
		s.X = t.Truth.X
	}
	chosen, err := t.Select(s.X, cmp.Or(s.Y, t.Truth.Y))
	if err != nil || len(chosen.X) != 1 || t.Columns[chosen.X[0]].Name != t.Truth.X[0] || t.Columns[chosen.Y].Name != t.Truth.Y {
		return nil
	}
	return own
}

// operate puts the spec's operator, if it has one, on its domain.
func (d *Data) operate() (err error) {
	o, domain := d.Spec.Operator, d.Spec.Domain
	text := slices.IndexFunc(d.Inputs, func(v Variable) bool { return v.Kind == datasets.Text })
	switch {
	case o == solver.Operator{}:
		return nil
	case !o.Matrix() && len(d.Inputs) > 1:
		return fmt.Errorf("the operator %v takes one input, which is its s, and there are %d: %s; name one with -x, or give --operator matrix",
			o, len(d.Inputs), firstFew(d.InputNames()))
	case text >= 0:
		return fmt.Errorf("an operator needs numbers, and the input %q is text", d.Inputs[text].Name)
	case d.Response.Kind == datasets.Text:
		return fmt.Errorf("an operator needs numbers, and the response %q is classes", d.Response.Name)
	case domain != solver.Domain{}:
	case o.Matrix():
		domain = solver.Domain{Min: 1, Max: float64(max(len(d.Inputs), 2))}
	default:
		domain = solver.Domain{Min: d.Inputs[0].Min, Max: d.Inputs[0].Max}
	}
	d.Design.Radius = 1 / math.Sqrt(12) // that of t, which the kernel sees on [0, 1]
	d.Forward, err = solver.NewForward(o, domain, d.Design.X)
	return err
}

// OnDomain returns the same data, for an unknown function that lives on another domain.
func (d *Data) OnDomain(domain solver.Domain) (_ *Data, err error) {
	other := *d
	other.Spec.Domain, other.HeldOut = domain, nil
	other.Forward, err = solver.NewForward(d.Forward.Operator(), domain, d.Design.X)
	if err != nil {
		return nil, err
	}
	return other.sealed(), nil
}

// operatorText tells apart the operators and domains that a basis may depend on.
func (d *Data) operatorText() string {
	if d.Forward == nil {
		return ""
	}
	return fmt.Sprint(d.Forward.Operator(), d.Forward.Domain())
}

// T returns the variable that the unknown function of an inverse problem is of. Under a blur or an integral that is like s.
func (d *Data) T() Variable {
	domain := d.Forward.Domain()
	t := Variable{Name: "t", Column: NoColumn, Min: domain.Min, Max: domain.Max}
	switch s := d.Inputs[0]; {
	case d.Spec.Matrix && d.Spec.Domain == solver.Domain{}:
		t.Name = "column"
	case !d.Spec.Matrix && s.Min < t.Max && t.Min < s.Max:
		t.Kind, t.Zone = s.Kind, s.Zone
		if d.Forward.Operator().KeepsAxis() && s.Name != "s" { // data in s has a solution in t
			t.Name, t.Unit = s.Name, s.Unit
		}
	}
	return t
}

// TrueSolution returns the unknown function at some values of t, or nil unless the data is a built-in set under its own operator.
func (d *Data) TrueSolution(t []float64) []float64 {
	own := d.Spec.ownInverse(d.Table)
	if own == nil || d.Forward == nil {
		return nil
	}
	values := make([]float64, len(t))
	for i, at := range t {
		if own.From <= at && at <= own.To { // beyond that, nothing went into the data
			values[i] = own.Solution(at)
		}
	}
	return values
}
