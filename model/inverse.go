package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file holds the settings of an inverse problem, and its solution.

// InverseSettings say through what operator the response sees an unknown function.
type InverseSettings struct {
	// Operator is none unless it is given, or the data is a built-in set that has one. Domain is the range of s unless it is given.
	Operator solver.Operator
	Domain   solver.Domain
	// Nonnegative keeps the unknown function from being negative.
	Nonnegative bool
	// Intercept adds a free constant to what the operator gives. A regression has one anyway.
	Intercept bool

	// noOperator is whether a built-in set is to be fitted without its own.
	noOperator bool
}

func (s *InverseSettings) addInverseFlags(f *pflag.FlagSet) {
	f.Var(operatorValue{s}, "operator", "recover an unknown f from data seen through `EXPR`: blur(SD), integral, matrix, none, or a formula a(s,t) for the integral of a(s,t) f(t) dt")
	f.Var(domainValue{&s.Domain}, "domain", "with an operator, the interval `A,B` on which f is defined (default: the input's range)")
	f.BoolVar(&s.Intercept, "intercept", s.Intercept, "with an operator, also fit a free constant, such as a baseline")
	f.BoolVar(&s.Nonnegative, "nonnegative", s.Nonnegative, "with an operator, keep f from being negative")
}

type operatorValue struct{ *InverseSettings }

const noOperator = "none"

func (operatorValue) Type() string { return "operator" }

func (v operatorValue) String() string {
	if v.noOperator {
		return noOperator
	}
	return v.Operator.String()
}

func (v operatorValue) Set(text string) error {
	if strings.EqualFold(strings.TrimSpace(text), noOperator) {
		v.Operator, v.noOperator = solver.Operator{}, true
		return nil
	}
	o, err := solver.ParseOperator(text)
	if err == nil {
		v.Operator, v.noOperator = o, false
	}
	return err
}

type domainValue struct{ *solver.Domain }

func (domainValue) Type() string { return "range" }

func (v domainValue) String() string {
	if *v.Domain == (solver.Domain{}) {
		return ""
	}
	return formatFloat(v.Min) + "," + formatFloat(v.Max)
}

// Set takes arithmetic and dates for the ends.
func (v domainValue) Set(text string) error {
	var ends []float64
	for part := range strings.SplitSeq(text, ",") {
		end := math.NaN()
		if e, err := expr.Parse(part); err == nil && len(e.Columns()) == 0 {
			end = e.Value()
		}
		ends = append(ends, end)
	}
	if len(ends) != 2 || math.IsNaN(ends[0]) || math.IsNaN(ends[1]) {
		return errors.New("give its start and its end, such as 0,1 or -pi,pi")
	}
	domain := solver.Domain{Min: ends[0], Max: ends[1]}
	err := domain.Check()
	if err == nil {
		*v.Domain = domain
	}
	return err
}

// checkInverse refuses settings that no inverse problem can have.
func (s Settings) checkInverse() error {
	other := fit.MethodOf(s.loss(), s.Penalty, s.Units, s.Filter)
	switch {
	case s.Intercept && s.NoIntercept:
		return errors.New("--intercept and --no-intercept cannot be combined; give one")
	case s.Nonnegative && other != fit.Usual(solver.Filter{}):
		return errors.New("--nonnegative is a way to fit of its own, so it cannot be combined with --filter, --loss, --penalty or --units")
	case s.PinNonnegative && (s.PinLoss != fit.Loss{} || s.PinFilter != solver.Filter{}):
		return errors.New("--pin-nonnegative cannot be combined with --pin-loss or --pin-filter")
	case s.Operator != solver.Operator{} && s.Kernel.Precomputed():
		return errors.New("an operator needs a kernel on t, which --kernel precomputed is not; --kernel white is the standard form")
	}
	return nil
}

// ErrNoOperator is the refusal to solve for an unknown function where there is none.
var ErrNoOperator = errors.New("there is no inverse problem to solve; name one with --operator, such as 'blur(0.05)', integral or matrix")

// Solution returns the unknown function of an inverse problem, at the nodes of its grid.
func (f *Fitted) Solution(ctx context.Context) (fit.Solution, error) {
	unknown, err := fit.UnknownOf(ctx, f.Path)
	switch {
	case err != nil:
		return fit.Solution{}, err
	case unknown == nil:
		return fit.Solution{}, ErrNoOperator
	}
	return unknown.Of(f.Fit), nil
}

// An InverseReport is what a [Report] says of an inverse problem.
type InverseReport struct {
	Operator string     `json:"operator"`
	Domain   [2]float64 `json:"domain"`
	// Dates spell the domain's ends, if t is a date.
	Dates       []string `json:"dates,omitempty"`
	Nonnegative bool     `json:"nonnegative"`
	// Intercept is what the fit adds to the solution's image.
	Intercept float64 `json:"intercept"`
	// TrueError is ‖f − truth‖/‖truth‖, where the truth is known.
	TrueError Score `json:"true_error"`
}

// reportInverse gives the report what it says of an inverse problem, if the fit is of one.
func (f *Fitted) reportInverse(ctx context.Context) error {
	forward := f.Data.Forward
	if forward == nil {
		return nil
	}
	solution, err := f.Solution(ctx)
	if err != nil {
		return fmt.Errorf("reading the solution: %w", err)
	}
	intercept, err := f.intercept(ctx, solution)
	if err != nil {
		return err
	}
	domain := [2]float64{forward.Domain().Min, forward.Domain().Max}
	var dates []string
	if t := f.Data.T(); t.Kind == datasets.Time {
		spell := t.Zone.ISO(domain[:]...)
		dates = []string{spell(t.Min), spell(t.Max)}
	}
	f.Report.Inverse = &InverseReport{forward.Operator().String(), domain, dates, solution.Bounded, intercept, Score(solution.Error())}
	f.Report.Sklearn = nil
	return nil
}

// intercept returns what the fit adds to the image of its solution. That keeps its digits at any γ, as the sum of a fit's units does not.
func (f *Fitted) intercept(ctx context.Context, solution fit.Solution) (float64, error) {
	if f.Path.Problem().NoIntercept {
		return 0, nil
	}
	_, sample := f.Data.Sample()
	image, err := f.Data.Forward.Apply(ctx, solution.Value, sample.Design.X)
	if err != nil {
		return 0, err
	}
	return f.Fit.Sample().Fitted[0] - image[0], nil
}

// SolutionNotes say how to read a solution.
func (f *Fitted) SolutionNotes(s fit.Solution) (notes []datasets.Note) {
	if intercept := f.Report.Inverse.Intercept; intercept != 0 {
		notes = data.Note("the data also has the intercept %.5g, which is no part of the solution", intercept)
	}
	return append(notes, f.bandNotes(s)...)
}

// bandNotes say how to read the band of a solution, where that is not as usual.
func (f *Fitted) bandNotes(s fit.Solution) []datasets.Note {
	switch {
	case s.SD == nil && f.Gamma > 0:
		return data.Note("there is no band: under a white kernel, f has no finite deviation at a point")
	case s.SD == nil:
		return data.Note("there is no band at gamma 0")
	case s.Bounded:
		return data.Note("the band is an estimate: it is as wide as without the bound, and cut off at 0")
	case f.Method != fit.Usual(solver.Filter{}):
		return data.Note("the band is an estimate, since it is exact only for Tikhonov's filter and the square loss")
	default:
		return nil
	}
}
