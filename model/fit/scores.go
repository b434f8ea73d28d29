package fit

import (
	"cmp"
	"context"
	"math"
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

// Likeliest is the rule that takes the γ of greatest evidence.
var Likeliest = Rule{Selector: solver.Evidence}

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
	// Simplest is the greatest γ whose score is within one standard error of the least, or 0 if that is not known.
	Simplest float64
	// Stops are the values of γ that the keys stop at.
	Stops []float64
	// Noise is the deviation of the noise, given or estimated, or NaN.
	Noise float64
	// Pending is whether they only stand in for scores that are on their way, or are not wanted. Their steps are then blank.
	Pending bool

	fitted jobs.Memo[struct{}, []float64]
}

func newScores(steps []Step, pick Pick, by string) *Scores {
	s := &Scores{Steps: steps, Pick: pick, By: by, Doubts: pick.notes(by), Open: stepOf(pick.Step), Picked: true, Noise: math.NaN()}
	s.fitted.Keep = 1
	for _, step := range steps {
		s.Stops = append(s.Stops, step.Gamma)
		if step.Gamma == pick.Gamma {
			s.Open = step
		}
	}
	return s
}

// Unscored returns scores that know nothing of a path but its grid, and open at some γ.
func Unscored(p Path, gamma float64) *Scores {
	steps := make([]Step, len(p.Gammas()))
	for i, gamma := range p.Gammas() {
		steps[i] = blankStep(gamma)
	}
	s := newScores(steps, Pick{Choice: solver.Choice{Step: blankStep(gamma).Step}}, "")
	s.Pending, s.Picked = true, false
	return s
}

// least chooses among the steps of a path's grid. Where no step has a score, it takes the flattest fit.
func least(p Path, selector solver.Selector, steps []Step) solver.Least {
	scores := make([]float64, len(steps))
	for i, step := range steps {
		scores[i] = p.Score(selector, step)
	}
	found, err := solver.Choose(p.Gammas(), scores)
	last := len(steps) - 1
	if err != nil {
		return solver.Least{Index: last, Edge: solver.HighEdge, Finer: steps[last].Gamma}
	}
	return found
}

// scoreGrid is [Path.Scores] for a path that has one rule, of some name, and picks a γ of its grid.
func scoreGrid(ctx context.Context, p Path, by string, report jobs.Reporter) (*Scores, error) {
	results, err := p.Scan(ctx, p.Gammas(), report)
	if err != nil {
		return nil, err
	}
	steps := make([]Step, len(results))
	for i, result := range results {
		steps[i] = result.Step
	}
	best := least(p, solver.LOO, steps)
	return newScores(steps, Pick{Choice: solver.Choice{Step: steps[best.Index].Step, Edge: best.Edge, Rival: best.Rival}}, by), nil
}

// Fitted returns the values at every row of the fit that is picked, and keeps them for the next caller.
func (s *Scores) Fitted(ctx context.Context, p Path) ([]float64, error) {
	return s.fitted.Get(ctx, struct{}{}, func() ([]float64, error) {
		f, err := p.Fit(ctx, s.Pick.Gamma)
		if err != nil {
			return nil, err
		}
		rows, err := f.Rows(ctx, new(f.Result().Step), nil)
		return slices.Clone(rows.Fitted), err
	})
}

// A Scoring asks for the [Scores] of a path.
type Scoring struct {
	Path Path
	Rule Rule
}

// Run walks the grid.
func (s Scoring) Run(ctx context.Context, report jobs.Reporter) (*Scores, error) {
	return s.Path.Scores(ctx, s.Rule, report)
}

// At returns what is known of the step at γ, and whether that is on the grid.
func (s *Scores) At(gamma float64) (step Step, onGrid bool) {
	switch i, on := slices.BinarySearchFunc(s.Steps, gamma, compareGamma); {
	case on:
		return s.Steps[i], !s.Pending
	case gamma == s.Open.Gamma:
		return s.Open, false
	case gamma == s.Pick.Gamma:
		return stepOf(s.Pick.Step), false
	default:
		return blankStep(gamma), false
	}
}

func compareGamma(s Step, gamma float64) int { return cmp.Compare(s.Gamma, gamma) }
