package analysis

import (
	"context"
	"math"
	"slices"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Rule is one selector's view of the path.
type Rule struct {
	fit.Pick
	// Heights holds what the selector minimizes at each γ of the path, scaled
	// to run from 0 at its pick to 1. Where it is higher or not finite, it is NaN.
	Heights []float64
	// HeldOutMSE is the error of its pick on the held-out rows, or NaN.
	HeldOutMSE float64
	// TrueError is that of the solution of an inverse problem at its pick, or NaN unless the truth is known.
	TrueError float64
}

// Rules returns the view of every selector, or nil until they are ready, or unless one spectrum holds at every γ.
func (s *State) Rules() []Rule {
	path, ok := s.Path.(fit.Spectral)
	if !ok {
		return nil
	}
	rules, _ := ask(s, comparing{path, path.Spectrum(), s.Scores, s.Viewport.unknown(), s.Asked.Noise})
	return rules
}

type comparing struct {
	path     fit.Path
	spectrum *fit.Spectrum
	scores   *fit.Scores
	unknown  *fit.Unknown
	noise    float64 // given, or 0
}

func (t comparing) Run(ctx context.Context, _ jobs.Reporter) ([]Rule, error) {
	var rules []Rule
	for _, selector := range solver.Selectors() {
		pick, err := t.spectrum.Pick(ctx, selector, t.noise)
		if fit.OutOfReach(err) {
			pick, err = fit.Pick{By: selector, Missing: true, Choice: t.scores.Pick.Choice}, nil
		}
		if err != nil {
			return nil, err
		}
		rule := Rule{Pick: pick, Heights: t.heights(pick), HeldOutMSE: math.NaN()}
		held, err := t.spectrum.HeldOutMSE(ctx, pick.Gamma)
		if err != nil {
			return nil, err
		}
		if held != nil {
			rule.HeldOutMSE = held[0]
		}
		if rule.TrueError, err = t.unknown.ErrorAt(ctx, t.path, pick.Gamma); err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// heights scales a selector's scores so that their shape around the minimum can be seen.
func (t comparing) heights(pick fit.Pick) []float64 {
	score := func(step solver.Step) float64 {
		switch pick.By {
		case solver.Discrepancy:
			return math.Abs(math.Log(step.TrainMSE / (t.scores.Noise * t.scores.Noise)))
		case solver.LCurve:
			return t.spectrum.Score(pick.By, step)
		default:
			return math.Log(t.spectrum.Score(pick.By, step))
		}
	}
	heights := make([]float64, len(t.scores.Steps))
	for i, step := range t.scores.Steps {
		heights[i] = score(step.Step)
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
