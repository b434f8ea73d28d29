package analysis

import (
	"context"
	"time"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

const (
	// rest is how long the keys must have rested before every row is visited.
	rest = 120 * time.Millisecond
	// drawnRows is the most rows that a screen is given, apart from the worst.
	drawnRows = 100_000
)

// A pass visits every row of a fit.
type pass struct {
	path   *fit.Path
	scores *fit.Scores
	solved *fit.Fit
	drawn  bool
}

func (t pass) Run(ctx context.Context, report jobs.Reporter) (*fit.Details, error) {
	details, err := t.path.Details(ctx, Shot{Scene: Scene{Scores: t.scores}, Solved: t.solved}.State(nil).Fit, report)
	if err != nil || !t.drawn {
		return details, err
	}
	return details.Thinned(drawnRows), nil
}

// Complete fills in the errors that take a pass over the rows, and reports whether it has been made.
// It asks for the pass unless γ is being moved along the grid, where the scores have all but a tight bound.
func (s *State) Complete() bool {
	_, onGrid := s.Scores.At(s.Gamma)
	return s.takePass(s.Viewport == nil || s.Scores != nil && (!onGrid || !s.Asked.Gamma || s.Approximate))
}

func (s *State) takePass(wanted bool) bool {
	jobs.SlotFor[pass](&s.desk.ofScene, s.desk.Queue).Delay = rest
	details, ok := askOn(s, &s.desk.ofScene, wanted && s.desk.Current, pass{s.Path, s.Scores, s.Solved, s.Viewport != nil})
	if ok {
		s.details = details
		s.Learn(details.Step)
	}
	return ok
}

// Details returns the fit row by row: at every row once the keys have rested, and until then
// at a sample. It is nil meanwhile for a network.
func (s *State) Details() *fit.Details {
	if _, sample := s.Path.Data.Sample(); s.details == nil && s.desk != nil && (sample != s.Path.Data || s.Network != nil) {
		s.takePass(true)
	}
	if s.details == nil {
		s.details = s.Path.Sampled(s.Fit)
	}
	return s.details
}

// Correlation returns that of neighbouring residuals, or NaN until every row has been visited.
// If it is high, the notes then warn of it however γ was set.
func (s *State) Correlation() float64 {
	s.judged = true
	return s.Details().Correlation
}
