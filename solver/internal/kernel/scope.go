package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/internal/clock"
	"regpath/internal/expr"
	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
)

// Input describes one column of the inputs. The solver's type of that name explains the fields.
type Input struct {
	Name               string
	Centre, Unit       float64
	Min, Max           float64
	Time, Standardized bool
	Zone               clock.Zone
}

func (in Input) validate() error {
	if finite(in.Centre) && finite(in.Unit) && finite(in.Min) && finite(in.Max) && in.Unit > 0 && in.Min <= in.Max {
		return nil
	}
	return fmt.Errorf("the input %q needs a finite centre and range, and a unit above 0", in.Name)
}

// own returns the column's own value at x. Scaling and its undoing both round, so
// a value that close to a short decimal is taken to be it: log must see a 0 as 0.
func (in Input) own(x float64) float64 {
	const digits = 12
	value, size := in.Centre+in.Unit*x, math.Abs(in.Centre)+math.Abs(in.Unit*x)
	if in.Centre == 0 && in.Unit == 1 || !finite(size) || size == 0 {
		return value
	}
	grid := math.Pow10(max(0, digits-int(math.Log10(size))))
	if short := math.Round(value*grid) / grid; math.Abs(short-value) <= 2*epsilon*size {
		return short + 0 // never −0
	}
	return value
}

// scope is what a term is bound to: some of the inputs, and a width.
type scope struct {
	*binding
	columns []int // indices of the inputs, rising
	width   float64
}

// binding is what the terms of a formula share.
type binding struct {
	inputs []Input
	tied   bool                   // whether a term reads inputs by their place
	checks []func(x Points) error // what the training rows must pass
}

// Bind returns a term's kernel for some inputs, which it keeps. The width is for the terms that leave theirs free.
func Bind(t Term, inputs []Input, width float64) (Kernel, error) {
	if len(inputs) == 0 {
		return nil, errors.New("a kernel needs at least one input")
	}
	s := wholeScope(inputs, width)
	k, err := t.bind(s)
	if err != nil || !s.tied {
		return k, err
	}
	for _, in := range inputs {
		if err := in.validate(); err != nil {
			return nil, err
		}
	}
	return bound{k, s.binding}, nil
}

func wholeScope(inputs []Input, width float64) scope {
	s := scope{binding: &binding{inputs: inputs}, width: width}
	for k := range inputs {
		s.columns = append(s.columns, k)
	}
	return s
}

// input returns the k-th of the inputs in s.
func (s scope) input(k int) Input { return s.inputs[s.columns[k]] }

// names returns the names of the inputs in s, each once, as a formula has them.
func (s scope) names() []string {
	names := make([]string, len(s.columns))
	for k := range names {
		names[k] = expr.Quote(s.input(k).Name)
	}
	return slices.Compact(names)
}

// find returns the inputs in s that have a name, in any case if none has it exactly.
func (s scope) find(name string) ([]int, error) {
	matching := func(same func(a, b string) bool) []int {
		return slices.DeleteFunc(slices.Clone(s.columns), func(k int) bool { return !same(s.inputs[k].Name, name) })
	}
	if exact := matching(func(a, b string) bool { return a == b }); len(exact) > 0 {
		return exact, nil
	}
	loose := matching(strings.EqualFold)
	if len(loose) > 0 && !slices.ContainsFunc(loose, func(k int) bool { return s.inputs[k].Name != s.inputs[loose[0]].Name }) {
		return loose, nil
	}
	const listed = 12
	names := s.names()
	nearest := expr.Suggest(expr.Quote(name), names)
	if len(names) > listed {
		names = append(names[:listed], "…")
	}
	return nil, fmt.Errorf("the kernel names %q, which is not among its inputs: %s%s", name, strings.Join(names, ", "), nearest)
}

// only narrows s to the inputs that have the given names.
func (s scope) only(names []string) (scope, error) {
	var columns []int
	for _, name := range names {
		found, err := s.find(name)
		if err != nil {
			return s, err
		}
		columns = append(columns, found...)
	}
	slices.Sort(columns)
	s.columns = slices.Compact(columns)
	return s, nil
}

// plain returns k on the inputs in s, as X holds them.
func (s scope) plain(k Kernel) Kernel {
	if len(s.columns) == len(s.inputs) {
		return k
	}
	m := s.mapped(k, len(s.columns), func(image, x dense.Matrix) { copy(image.Data, x.Data) })
	m.plain = true
	return m
}

// mapped returns inner on the images of the inputs in s, which have size coordinates.
func (s scope) mapped(inner Kernel, size int, apply func(image, x dense.Matrix)) *mapped {
	s.tied = true
	return &mapped{inner: inner, columns: s.columns, size: size, apply: apply}
}

// bound is a kernel that serves only the inputs it was bound to.
type bound struct {
	Kernel
	*binding
}

func (b bound) over(centres dense.Matrix) (Kernel, error) {
	if centres.Cols != len(b.inputs) {
		return nil, fmt.Errorf("the kernel is for %d inputs but the rows have %d", len(b.inputs), centres.Cols)
	}
	return b, nil
}

func (b bound) admit(ctx context.Context, team parallel.Team, x dense.Matrix) error {
	if len(b.checks) == 0 {
		return nil
	}
	layout, room := panel.Layout(x.Rows), dense.New(team.Workers(), min(x.Rows, panel.Height)*x.Cols)
	faults := make([]error, layout.Groups())
	err := layout.Sweep(ctx, team, func(worker int, p panel.Panel) {
		at := Transposed(x.Slice(p.Lo, p.Hi, 0, x.Cols), room.Row(worker))
		for i := 0; i < len(b.checks) && faults[p.Group] == nil; i++ {
			faults[p.Group] = b.checks[i](at)
		}
	})
	return cmp.Or(append(faults, err)...)
}
