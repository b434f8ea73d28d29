package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file holds what the lasso adds to the settings and the report, and the coefficients along any path.

func linearKernel() solver.Formula {
	linear, _ := solver.ParseFormula("linear") // which is a kernel
	return linear
}

// penaltyValue gives a penalty on the inputs the linear kernel, unless another was asked for.
type penaltyValue struct{ s *Settings }

func (p penaltyValue) Type() string   { return p.s.Penalty.Type() }
func (p penaltyValue) String() string { return p.s.Penalty.String() }

func (p penaltyValue) Set(text string) error {
	err := p.s.Penalty.Set(text)
	if err == nil && p.s.Penalty.OnInputs() && !p.s.kernelGiven() {
		p.s.Kernel = linearKernel()
	}
	return err
}

// checkLasso refuses what a penalty on the inputs cannot go with.
func (s Settings) checkLasso() error {
	switch {
	case !s.Penalty.OnInputs():
		return nil
	case !s.Kernel.Traits().Linear:
		return fmt.Errorf("--penalty %v is a lasso, which fits the linear kernel and not %v; drop one of the two", s.Penalty, s.Kernel)
	case !s.Penalty.Takes(s.loss()):
		return fmt.Errorf("--penalty %v needs a smooth loss, which %v is not; for two classes give --loss logistic", s.Penalty, s.Loss)
	case s.Operator != solver.Operator{}:
		return errors.New("the lasso selects among the inputs of a regression, so it cannot be combined with --operator")
	}
	return nil
}

// WithLasso returns the settings with a penalty on the inputs. Of what was learned only the filling of gaps stays,
// since widths would weigh the penalty. A smooth loss that was given stays too.
func (s Settings) WithLasso(p fit.Penalty) Settings {
	gaps := s.Gaps
	s = s.Unlearned().WithKernel(linearKernel())
	s.Gaps = gaps
	s.Penalty, s.Units, s.Filter, s.Select, s.Nonnegative = p, 0, solver.Filter{}, solver.LOO, false
	if !p.Takes(s.Loss) {
		s.Loss = fit.Loss{}
	}
	return s
}

// A LassoReport is what a [Report] says of a fit that selects among the inputs.
type LassoReport struct {
	InUse int `json:"in_use"`
	// Simplest is the greatest γ whose error is within one standard error of the least.
	Simplest Score `json:"gamma_1se"`
	// Coefficients are those that are not 0, the one that moves the fit most first. Several classes have none.
	// The Intercept is undefined unless it makes a formula for the fit with them.
	Intercept    Score         `json:"intercept"`
	Coefficients []Coefficient `json:"coefficients"`
}

// A Coefficient is an input's, or a level's, in the data's units.
type Coefficient struct {
	Input string `json:"input"`
	Value Score  `json:"value"`
}

// reportLasso gives the report what it says of the inputs in use, if the fit selects among them.
func (f *Fitted) reportLasso(ctx context.Context) error {
	if !f.Method.Selects() {
		return nil
	}
	nan := math.NaN()
	r := &LassoReport{InUse: int(f.InUse), Simplest: Score(cmp.Or(f.Scores.Simplest, nan)), Intercept: Score(nan), Coefficients: []Coefficient{}}
	f.Report.Lasso = r
	if f.Data.Response.ManyClasses() {
		return nil
	}
	plane, err := fit.PlaneOf(ctx, f.Path, f.Fit)
	if err != nil {
		return err
	}
	terms, intercept := analysis.TermsOf(f.Data), plane.Intercept
	for j, t := range terms {
		intercept -= plane.Coefficients[j] * t.Centre / t.Unit
	}
	terms = slices.DeleteFunc(terms, func(t analysis.Term) bool { return t.On(plane) == 0 })
	size := func(t analysis.Term) float64 { return math.Abs(t.On(plane) * t.Spread) }
	slices.SortStableFunc(terms, func(a, b analysis.Term) int { return cmp.Compare(size(b), size(a)) })
	for _, t := range terms {
		r.Coefficients = append(r.Coefficients, Coefficient{t.Name, Score(t.On(plane))})
	}
	if !f.Data.Response.OnLogScale && !slices.ContainsFunc(terms, func(t analysis.Term) bool { return t.Warp.Knee > 0 && !t.Indicator() }) {
		r.Intercept = Score(intercept)
	}
	return nil
}

// CoefficientPaths holds each input's coefficient, or its mean slope, at some values of γ. Several classes follow one another.
type CoefficientPaths struct {
	fit.Path
	// Gammas holds each line's γ, and Class its class or nothing.
	Gammas []float64
	Class  []string
	Paths  []analysis.SlopePath
	Notes  []datasets.Note
}

// Coefficients is [Path] for the coefficients in place of the scores.
func Coefficients(
	ctx context.Context, w World, d *data.Data, s Settings, span func(lo, hi float64) []float64, report Reporter,
) (c CoefficientPaths, err error) {
	if c.Path, s, err = pathOf(ctx, w, d, s, report); err != nil {
		return c, err
	}
	gammas, terms := span(c.Path.Gammas()[0], slices.Max(c.Path.Gammas())), analysis.TermsOf(c.Request().Data)
	for _, term := range terms {
		c.Paths = append(c.Paths, analysis.SlopePath{Term: term})
	}
	notes, err := eachResponse(c.Path, s.Class, func(class string, p fit.Path) error {
		paths, err := analysis.SlopePaths(ctx, p, terms, gammas, report)
		for k, path := range paths {
			c.Paths[k].Values = append(c.Paths[k].Values, path.Values...)
		}
		c.Gammas, c.Class = append(c.Gammas, gammas...), append(c.Class, slices.Repeat([]string{class}, len(gammas))...)
		return err
	})
	if err != nil {
		return c, err
	}
	foot, err := c.Fit(ctx, gammas[0])
	if err != nil {
		return c, err
	}
	c.Notes = slices.Concat(s.LearnedNotes(), notes, foot.Result().Warnings)
	if !c.Request().Kernel.Traits().Linear {
		c.Notes = append(c.Notes, data.Note("the kernel is curved, so these are mean slopes; --penalty lasso or --kernel linear gives a plane's")...)
	}
	return c, nil
}
