package analysis

import (
	"context"
	"math"
	"slices"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// Support returns the rows that carry a weight and their weights, or nil unless the fit makes do with some.
func (s *State) Support() (rows *data.Data, weights []float64) {
	sparse, ok := s.Fit.(fit.Sparse)
	if !ok || len(sparse.Network().Active) == 0 {
		return nil, nil
	}
	return s.Path.Problem().Data.Subset(sparse.Network().Active), sparse.Network().Weights
}

// A Baseline is the best fit of the same kernel under the square loss, with every row as a unit.
type Baseline struct {
	Snapshot
	fit.Step
}

// Baseline returns the fit that a sparse one is compared with, or nil until it is ready.
func (s *State) Baseline() *Baseline {
	baseline, _ := ask(s, comparingDense{s.Path, s.Viewport})
	return baseline
}

type comparingDense struct {
	path     fit.Path
	viewport *Viewport
}

func (t comparingDense) Run(ctx context.Context, report jobs.Reporter) (b *Baseline, err error) {
	b, request := new(Baseline), t.path.Request()
	request.Method = fit.Usual(solver.Filter{})
	if b.Path, err = request.Run(ctx, report); err != nil {
		return nil, err
	}
	if b.Scores, err = b.Path.Scores(ctx, fit.Rule{}, report); err != nil {
		return nil, err
	}
	if b.Viewport, err = t.viewport.of(ctx, b.Path, b.Scores); err != nil {
		return nil, err
	}
	if b.Snapshot, err = b.snapshot(ctx, b.Scores.Pick.Gamma); err != nil {
		return nil, err
	}
	details, err := fit.DetailsOf(ctx, b.Path, b.Fit, b.Scores.Open, nil)
	if err != nil {
		return nil, err
	}
	b.Step = details.Step
	return b, nil
}

// Steps returns those of the path's scores, with the norms and the training errors once they are known.
func (s *State) Steps() []fit.Step {
	if s.Scores.Pending || !math.IsNaN(s.Scores.Open.Norm) {
		return s.Scores.Steps
	}
	if steps, ok := ask(s, walking{s.Path, s.Scores}); ok {
		return steps
	}
	return s.Scores.Steps
}

// A walking asks for the fit at each γ that has a score.
type walking struct {
	path   fit.Path
	scores *fit.Scores
}

func (t walking) Run(ctx context.Context, report jobs.Reporter) ([]fit.Step, error) {
	steps := slices.Clone(t.scores.Steps)
	for i, scored := range slices.Backward(steps) {
		if math.IsNaN(t.path.Score(solver.LOO, scored)) {
			continue
		}
		report.On(fit.Training)(1 - float64(i+1)/float64(len(steps)))
		f, err := t.path.Fit(ctx, scored.Gamma)
		if err != nil {
			return nil, err
		}
		steps[i] = f.Result().Step
		steps[i].FillMissing(scored)
	}
	return steps, nil
}
