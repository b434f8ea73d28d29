package fit

import (
	"context"
	"fmt"
	"slices"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// objectives is the table of what can be minimized. The values of --loss and
// --penalty are numbered by their order in it, and those numbers are public: add at the end.
var objectives = []*Objective{
	&square,
	&hinge,
	&l2,
	&l1,
	&units,
	&huber,
	&logistic,
	&poisson,
}

// An Objective is a loss and a penalty, and the way to minimize them.
type Objective struct {
	Name, About string
	// Flag is the setting that chooses it.
	Flag Flag
	// Classifies is whether it takes a response of two values, and is judged by the share of rows that it gets wrong.
	Classifies bool
	// Weighs is whether it takes weights, and Robust whether outliers must not steer the choice of its kernel.
	Weighs, Robust bool
	// Smooth is whether it is minimized among the modes, so that its fits have a band, effects and leverages.
	Smooth bool
	Link   Link
	// admit, unless it is nil, refuses data that it cannot fit.
	admit func(*data.Data) error
	// filter is set if its fits are a filter of the spectrum, and gives that filter.
	filter func(Method) solver.Filter
	// open is set otherwise, and does the work that serves every γ.
	open func(context.Context, Request, jobs.Reporter) (route, error)
}

// A Flag is a setting that chooses an objective.
type Flag uint8

// The flags. The usual objective needs none.
const (
	NoFlag Flag = iota
	LossFlag
	PenaltyFlag
	UnitsFlag
)

// Objectives returns the whole table, the usual objective first.
func Objectives() []*Objective { return slices.Clone(objectives) }

// Choices returns the objective that each value of a flag chooses, the usual one first.
func Choices(flag Flag) []*Objective {
	return slices.DeleteFunc(Objectives(), func(o *Objective) bool { return o.Flag != NoFlag && o.Flag != flag })
}

// A Method is an objective with its arguments.
type Method struct {
	*Objective
	// Filter belongs to the usual objective, Units to that of n units, and Delta to Huber's, which estimates it if it is 0.
	Filter solver.Filter
	Units  int
	Delta  float64
}

// Usual returns the square loss and the kernel norm, through a filter.
func Usual(filter solver.Filter) Method { return Method{Objective: &square, Filter: filter} }

// Spectral reports whether the method's fits are a filter of the spectrum, and so cost nothing in the number of rows.
func (m Method) Spectral() bool { return m.filter != nil }

// Nearest returns the method if it is spectral, and otherwise the usual one.
func (m Method) Nearest() Method {
	if m.Spectral() {
		return m
	}
	return Usual(solver.Filter{})
}

// Admit refuses data that the objective cannot fit.
func (o *Objective) Admit(d *data.Data) error {
	switch y := d.Response; {
	case o.Classifies && y.ManyClasses():
		return fmt.Errorf("the %s loss takes two classes, and %q has %d; the square loss takes any number, and --where can keep two", o.Name, y.Name, len(y.Levels))
	case o.Classifies && !y.TwoValued && d.Rows() > data.LeastRows:
		return fmt.Errorf("the %s loss needs a response with two values, which %q is not; choose one with -y", o.Name, y.Name)
	case y.ManyClasses() && o.filter == nil:
		return fmt.Errorf("the objective %s needs a numeric response, and %q has %d classes", o.Name, y.Name, len(y.Levels))
	case o.admit != nil:
		return o.admit(d)
	}
	return nil
}
