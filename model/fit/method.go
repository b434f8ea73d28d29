package fit

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// objectives is the table of what can be minimized, in the order in which it is offered.
var objectives = []*Objective{
	&square,
	&huber,
	&logistic,
	&poisson,
	&hinge,
	&lasso,
	&elastic,
	&l2,
	&l1,
	&units,
}

// An Objective is a loss and a penalty, and the way to minimize them.
type Objective struct {
	Name, About string
	// Hint is a line on how to read its fit, or empty. Deviance is the name of its mean loss, if that is not "deviance".
	Hint, Deviance string
	// Flag is the setting that chooses it.
	Flag Flag
	// Classifies is whether it takes a response of two values, and is judged by the share of rows that it gets wrong.
	Classifies bool
	// Robust is whether outliers must not steer the choice of its kernel.
	Robust bool
	Link   Link

	// admit, unless it is nil, refuses data that it cannot fit.
	admit func(*data.Data) error
	// bend is set if it takes a δ, and gives the one that suits noise of some deviation.
	bend func(noise float64) float64
	// alpha is above 0 if it is a penalty on the inputs' coefficients, and is the share that is on their absolute values.
	// mixes is whether another share can be given.
	alpha float64
	mixes bool
	// One of the rest is set. They give the filter of the spectrum that its fits are, the loss
	// that Newton's method minimizes, or what a trainer does.
	filter  func(Method) solver.Filter
	smooth  func(Method) solver.Loss
	trained func(Method) solver.Objective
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

// Robust returns the objective for data with outliers.
func Robust() *Objective { return first(func(o *Objective) bool { return o.Robust }) }

// Counting returns the objective for counts.
func Counting() *Objective { return first(func(o *Objective) bool { return o.Link == LogRate }) }

func first(suits func(*Objective) bool) *Objective {
	return objectives[slices.IndexFunc(objectives, suits)]
}

// Spectral reports whether the objective's fits are a filter of the spectrum.
func (o *Objective) Spectral() bool { return o.filter != nil }

// Weighs reports whether the objective takes weights.
func (o *Objective) Weighs() bool { return o.Flag == NoFlag || o.smooth != nil }

// Admit refuses data that the objective cannot fit.
func (o *Objective) Admit(d *data.Data) error {
	switch y := d.Response; {
	case o.Classifies && y.ManyClasses():
		return fmt.Errorf("the %s loss takes two classes, and %q has %d; the square loss takes any number, and --where can keep two", o.Name, y.Name, len(y.Levels))
	case o.Classifies && !y.TwoValued && d.Rows() > data.LeastRows:
		return fmt.Errorf("the %s loss needs a response with two values, which %q is not; choose one with -y", o.Name, y.Name)
	case y.ManyClasses() && o.filter == nil && o.alpha == 0:
		return fmt.Errorf("the objective %s needs a numeric response, and %q has %d classes", o.Name, y.Name, len(y.Levels))
	case o.admit != nil:
		return o.admit(d)
	}
	return nil
}

// A Method is an objective with its arguments.
type Method struct {
	*Objective
	// Filter belongs to the usual objective, and Units to that of n units. A loss that takes a Delta estimates it if it is 0.
	Filter solver.Filter
	Units  int
	Delta  float64
	// Alpha is above 0 under the lasso or the elastic net. The objective is then that penalty's, or that of a loss that is not the square.
	Alpha float64
}

// Selects reports whether the method's penalty takes inputs out of the fit.
func (m Method) Selects() bool { return m.Alpha > 0 }

// Usual returns the square loss and the kernel norm, through a filter.
func Usual(filter solver.Filter) Method { return Method{Objective: &square, Filter: filter} }

// MethodOf returns the method of the first of its arguments that is not zero. A penalty on the inputs goes with a loss.
func MethodOf(loss Loss, penalty Penalty, n int, filter solver.Filter) Method {
	switch {
	case loss.objective != nil:
		return Method{Objective: loss.objective, Delta: loss.delta, Alpha: penalty.alpha}
	case penalty.OnInputs() && penalty.alpha == 0: // which leaves the linear kernel's norm
		return Usual(filter)
	case penalty.objective != nil:
		return Method{Objective: penalty.objective, Alpha: penalty.alpha}
	case n > 0:
		return Method{Objective: &units, Units: n}
	default:
		return Usual(filter)
	}
}

// String names the objective, as in "huber loss" or "12 units".
func (m Method) String() string {
	penalty := Penalty{&elastic, m.Alpha}
	if m.Alpha == 1 {
		penalty.objective = &lasso
	}
	switch {
	case m.Selects() && m.Flag == LossFlag:
		return m.Name + " " + penalty.String()
	case m.Selects():
		return penalty.String()
	case m.Flag == PenaltyFlag:
		return m.Name + " penalty"
	case m.Flag == UnitsFlag:
		return humanize.Comma(int64(m.Units)) + " " + m.Name
	default:
		return m.Name + " loss"
	}
}

// open does the work that serves every γ of a method that is not spectral.
func (m Method) open(ctx context.Context, k known, report jobs.Reporter) (Path, error) {
	k.traits.Cost = OneSolve
	if err := m.AdmitOperator(k.problem.Data); err != nil {
		return nil, err
	}
	if m.Objective == &nonnegative {
		return openBounded(ctx, k, report)
	}
	if m.Selects() {
		return openLasso(ctx, k, report)
	}
	if m.smooth != nil {
		return openNewton(ctx, k, report)
	}
	return openTrained(ctx, k, report)
}

// LossNames lists the losses that meet a condition, in the order in which they are offered.
func LossNames(meets func(*Objective) bool) (names []string) {
	for _, o := range objectives {
		if (o.Flag == LossFlag || o.Flag == NoFlag) && meets(o) {
			names = append(names, o.Name)
		}
	}
	return names
}
