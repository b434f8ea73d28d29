package analysis

import (
	"context"
	"time"

	"gonum.org/v1/gonum/floats"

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
	path   fit.Path
	scores *fit.Scores
	gamma  float64
	drawn  bool
	// fit is nil for one of several classes, whose fit is made afresh for each state.
	fit fit.Fit
}

func (t pass) Run(ctx context.Context, report jobs.Reporter) (details *fit.Details, err error) {
	if t.fit == nil {
		if t.fit, err = t.path.Fit(ctx, t.gamma); err != nil {
			return nil, err
		}
	}
	step := t.fit.Result().Step
	known, _ := t.scores.At(t.gamma)
	step.FillMissing(known)
	if details, err = fit.DetailsOf(ctx, t.path, t.fit, step, report); err != nil || !t.drawn {
		return details, err
	}
	return details.Thinned(drawnRows), nil
}

// Complete fills in the errors that take a pass over the rows, and reports whether it has been made.
// It asks for the pass unless γ is being moved along the grid, where the scores have all but a tight bound.
func (s *State) Complete() bool {
	_, onGrid := s.Scores.At(s.Gamma)
	return s.takePass(s.Viewport == nil || !s.Scores.Pending && (!onGrid || !s.Asked.Gamma || s.Approximate))
}

func (s *State) takePass(wanted bool) bool {
	task := pass{s.Path, s.Scores, s.Gamma, s.Viewport != nil, s.Fit}
	if s.whole != nil {
		task.fit = nil
	}
	jobs.SlotFor[pass](s.board, s.cache.Queue).Delay = rest
	details, ok := askOn(s, s.board, wanted && s.cache.Current, task)
	if ok {
		s.details = details
		s.FillMissing(details.Step)
	}
	return ok
}

// Details returns the fit row by row: at every row once the keys have rested, and until then at a sample.
func (s *State) Details() *fit.Details {
	if s.details == nil {
		s.details = fit.SampleOf(s.Path, s.Fit, s.Step)
		if !s.details.Whole || floats.HasNaN(s.details.Predicted) {
			s.takePass(true)
		}
	}
	return s.details
}

// Correlation returns that of neighbouring residuals, or NaN until every row has been visited.
// If it is high, the notes then warn of it however γ was set.
func (s *State) Correlation() float64 {
	s.judged = true
	return s.Details().Correlation
}

// MisleadsLOO reports whether the predictions for rows that are left out with their copies have another error than the fit's leave-one-out one.
func (s *State) MisleadsLOO() bool {
	const searchedRows = 50_000 // for copies, while somebody waits
	return fit.Converts(s.Data) || s.Data.Noise != nil && s.Data.Weights != nil || s.Data.Rows() <= searchedRows && s.Data.HasCopies()
}

// UnseenError returns that error, and the variance to set it against. If it takes a pass over the rows, they are NaN until then.
func (s *State) UnseenError() (mse, variance float64) {
	if !s.MisleadsLOO() {
		return s.LOOMSE, s.Data.Response.Variance
	}
	return s.Details().UnseenMSE, s.Details().Variance
}
