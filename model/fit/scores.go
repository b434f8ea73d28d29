package fit

import (
	"cmp"
	"context"
	"slices"

	"regpath/datasets"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Rule says how γ is found, unless it is given.
type Rule struct {
	Selector solver.Selector
	// Noise is the deviation that the discrepancy principle aims at, or 0 to estimate it.
	// DF, unless it is 0, sets γ by the degrees of freedom.
	Noise, DF float64
}

// Scores is a path's errors along its grid, and the γ that they lead to. It is immutable.
type Scores struct {
	Steps []Step
	// Pick is the selector's choice. By names what made it, and Doubts says what is amiss with it.
	Pick   Pick
	By     string
	Doubts []datasets.Note
	// Open is the step to show unless γ is given, and Picked whether that is the pick's.
	// If not, it has the degrees of freedom that were asked for.
	Open   Step
	Picked bool
	// Stops are the values of γ that the keys stop at.
	Stops []float64
	// Noise is the deviation of the noise, given or estimated, or NaN.
	Noise float64
}

// A Scoring asks for the [Scores] of a path.
type Scoring struct {
	Path *Path
	Rule Rule
}

// Run walks the grid.
func (s Scoring) Run(ctx context.Context, report jobs.Reporter) (*Scores, error) {
	return s.Path.route.scores(ctx, s.Path, s.Rule, report)
}

// At returns what is known of the step at γ, and whether that is on the grid. The scores may be nil.
func (s *Scores) At(gamma float64) (step Step, onGrid bool) {
	if s == nil {
		return blankStep(gamma), false
	}
	switch i, on := slices.BinarySearchFunc(s.Steps, gamma, compareGamma); {
	case on:
		return s.Steps[i], true
	case gamma == s.Open.Gamma:
		return s.Open, false
	case gamma == s.Pick.Gamma:
		return stepOf(s.Pick.Step), false
	default:
		return blankStep(gamma), false
	}
}

func compareGamma(s Step, gamma float64) int { return cmp.Compare(s.Gamma, gamma) }
