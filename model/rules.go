package model

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"regpath/solver"
)

// A Rule is one selector's view of the path.
type Rule struct {
	Pick
	// Heights holds what the selector minimizes at each γ of the path, scaled
	// to run from 0 at its pick to 1. Where it is higher or not finite, it is NaN.
	Heights []float64
	// HeldOutMSE is the error of its pick on the held-out rows, or NaN.
	HeldOutMSE float64
}

// rules returns the view of every selector.
func (sc *scored) rules(ctx context.Context) ([]Rule, error) {
	var rules []Rule
	for _, selector := range solver.Selectors() {
		pick, err := sc.Solution.pick(ctx, selector, sc.tuning.noise)
		if outside(err) {
			pick, err = Pick{By: selector, Missing: true, Choice: sc.pick.Choice}, nil
		}
		if err != nil {
			return nil, err
		}
		rule := Rule{Pick: pick, Heights: sc.heights(pick), HeldOutMSE: math.NaN()}
		held, err := sc.HeldOutMSE(ctx, pick.Gamma)
		if err != nil {
			return nil, err
		}
		if held != nil {
			rule.HeldOutMSE = held[0]
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// heights scales a selector's scores so that their shape around the minimum can be seen.
func (sc *scored) heights(pick Pick) []float64 {
	score := func(step solver.Step) float64 {
		switch pick.By {
		case solver.Discrepancy:
			return math.Abs(math.Log(step.TrainMSE / (sc.noise * sc.noise)))
		case solver.LCurve:
			return sc.Spectrum.Score(pick.By, step)
		default:
			return math.Log(sc.Spectrum.Score(pick.By, step))
		}
	}
	heights := make([]float64, len(sc.path))
	for i, step := range sc.path {
		heights[i] = score(step)
	}
	finite := slices.DeleteFunc(slices.Clone(heights), func(h float64) bool { return math.IsNaN(h) || math.IsInf(h, 0) })
	if len(finite) == 0 {
		return heights
	}
	slices.Sort(finite)
	lo, hi := finite[0], finite[len(finite)*4/5]
	switch {
	case pick.By.ComparesKernels():
		hi = max(heights[len(heights)-1], lo+0.1) // the score of a flat fit
	case pick.By == solver.LCurve:
		hi = finite[len(finite)-1]
	case !pick.Missing:
		lo = score(pick.Step)
	}
	for i, h := range heights {
		if heights[i] = math.Sqrt((h - lo) / (hi - lo)); heights[i] > 1.1 {
			heights[i] = math.NaN()
		}
	}
	return heights
}

const mostPaths = 8

// A CoefficientPath is one coefficient of the fit at each γ of the path.
type CoefficientPath struct {
	Name   string
	Values []float64
}

// coefficientPaths returns the paths of the modes with the largest coefficients, the largest first.
func (sc *scored) coefficientPaths(ctx context.Context) ([]CoefficientPath, error) {
	if sc.spec.kernel.String() == "linear" && len(sc.Data.design.features) <= rankingColumns {
		return sc.slopePaths(ctx)
	}
	coefficients := sc.Spectrum.Coefficients()
	modes := largest(coefficients, mostPaths)
	paths := make([]CoefficientPath, len(modes))
	for _, step := range sc.path {
		fit, err := sc.Spectrum.Fit(step.Gamma)
		if err != nil {
			return nil, err
		}
		factors := fit.Factors()
		for k, j := range modes {
			paths[k] = CoefficientPath{"mode " + strconv.Itoa(j+1), append(paths[k].Values, factors[j]*coefficients[j])}
		}
	}
	return paths, nil
}

// slopePaths returns the paths of a linear fit's steepest slopes, per scaled input.
func (sc *scored) slopePaths(ctx context.Context) ([]CoefficientPath, error) {
	features := sc.Data.design.features
	units := mat.NewDense(len(features)+1, len(features), nil) // the last row is the origin
	paths := make([]CoefficientPath, len(features))
	for j, f := range features {
		units.Set(j, j, 1)
		if paths[j].Name = sc.Data.Inputs[f.input].Name; !math.IsNaN(f.level) {
			paths[j].Name = sc.Data.Inputs[f.input].Levels[int(f.level)]
		}
	}
	probe, err := sc.Spectrum.Probe(ctx, units)
	if err != nil {
		return nil, err
	}
	for _, step := range sc.path {
		fit, err := sc.Spectrum.Fit(step.Gamma)
		if err != nil {
			return nil, err
		}
		values, _ := probe.Predict(fit)
		for j := range paths {
			paths[j].Values = append(paths[j].Values, values[j]-values[len(features)])
		}
	}
	slices.SortStableFunc(paths, func(a, b CoefficientPath) int { return cmp.Compare(math.Abs(b.Values[0]), math.Abs(a.Values[0])) })
	return paths[:min(len(paths), mostPaths)], nil
}

// comparison is what the path view shows.
type comparison struct {
	rules        []Rule
	coefficients []CoefficientPath
}

func (sc *scored) compare(ctx context.Context) (c comparison, err error) {
	if c.rules, err = sc.rules(ctx); err == nil {
		c.coefficients, err = sc.coefficientPaths(ctx)
	}
	return c, err
}
