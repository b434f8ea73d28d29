package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"regpath/solver"
)

const (
	// A preview is a decomposition of so few rows, at so low a rank, that it comes at once.
	previewRows = 4000
	previewRank = 120
	// lastingWork is the rows × rank² that a preview may take if it is to last.
	lastingWork = 1e9
	// sampleRows is how many rows the per-row panels draw while γ is moving.
	sampleRows = 300
)

// scored is a solution with its scores along the grid of γ.
type scored struct {
	*Solution
	// data is the whole of what was asked for. A preview has solved a sample of it.
	data    *Data
	preview bool
	tuning  tuning

	grid []float64
	path []solver.Step
	// heldOut holds the error on the held-out rows at each step, if there are any.
	heldOut []float64
	pick    Pick
	// open is the step to show unless γ is given: the pick, or the one with the degrees of freedom asked for.
	open  solver.Step
	stops []float64
	// noise is the deviation of the noise, given or estimated.
	noise float64

	// sample is the data at sampled, the rows that are drawn while γ moves.
	sample  *Data
	sampled []int
}

// A scene is all that the picture needs which does not depend on γ.
type scene struct {
	*scored
	lens *lens
}

func (sc *scored) solves(p problem) bool { return sc != nil && problem{sc.Data, sc.spec} == p }

// gamma returns the γ that s asks for.
func (sc *scored) gamma(s Settings) float64 {
	if gamma, given := s.Gamma.Value(); given {
		return gamma
	}
	return sc.open.Gamma
}

// errorsAt looks up the leave-one-out and held-out errors, which are NaN if they are not known.
func (sc *scored) errorsAt(gamma float64) (loo, heldOut float64, onPath bool) {
	loo, heldOut = math.NaN(), math.NaN()
	i, onPath := slices.BinarySearch(sc.grid, gamma)
	switch {
	case onPath && sc.heldOut != nil:
		loo, heldOut = sc.path[i].LOOMSE, sc.heldOut[i]
	case onPath:
		loo = sc.path[i].LOOMSE
	case gamma == sc.open.Gamma:
		loo = sc.open.LOOMSE
	case gamma == sc.pick.Gamma:
		loo = sc.pick.LOOMSE
	}
	return loo, heldOut, onPath
}

// answer solves a question, unless one of the known solutions already does, and scores the path.
func (w World) answer(ctx context.Context, q question, report Reporter, known ...*scored) (*scored, error) {
	sc := &scored{data: q.data, tuning: q.tuning}
	if i := slices.IndexFunc(known, func(k *scored) bool { return k.solves(q.problem) }); i >= 0 {
		sc.Solution = known[i].Solution
	} else {
		var err error
		if sc.Solution, err = w.solve(ctx, q.data, q.spec, report.on(decomposing)); err != nil {
			return nil, err
		}
	}
	report.on(scoring)(1)
	return sc, sc.score(ctx)
}

// preview answers in full if the solution is cached, and otherwise from a quick approximation.
// One that will last through a search may take longer, so that a narrow kernel on one input shows its detail.
func (w World) preview(ctx context.Context, q question, lasting bool) (*scored, error) {
	if _, cached := w.Cache.get(q.data, q.spec); cached {
		return w.answer(ctx, q, nil)
	}
	sample := *q.data.thinned(previewRows)
	if sample.HeldOut != nil {
		sample.HeldOut = sample.HeldOut.thinned(previewRows)
	}
	rank := previewRank
	if lasting && len(sample.design.features) == 1 {
		rank = int(math.Sqrt(lastingWork / float64(sample.Rows())))
	}
	solution, err := w.solve(ctx, &sample, q.spec.capped(rank), nil)
	if err != nil {
		return nil, err
	}
	sc := &scored{Solution: solution, data: q.data, preview: true, tuning: q.tuning}
	if err = sc.score(ctx); outside(err) { // the full rank may yet reach the target
		sc.tuning.df, sc.tuning.noise = 0, 0
		err = sc.score(ctx)
	}
	return sc, err
}

// score fills in all that follows from the solution and the tuning.
func (sc *scored) score(ctx context.Context) (err error) {
	sc.Solution = sc.filtered(sc.tuning.filter)
	scan, err := sc.scan(ctx)
	if err != nil {
		return err
	}
	sc.path, sc.noise = scan.Steps(), cmp.Or(sc.tuning.noise, scan.Noise())
	if sc.pick, err = sc.Solution.pick(ctx, sc.tuning.selector, sc.tuning.noise); err != nil {
		return err
	}
	if sc.open = sc.pick.Step; sc.tuning.df > 0 {
		if sc.open, err = sc.forDF(ctx, sc.tuning.df); err != nil {
			return err
		}
	}
	sc.stops = gammaStops(sc.path, sc.pick.Gamma)
	sc.sampled = spreadRows(sc.Data.Rows(), sampleRows)
	sc.sample = sc.Data.subset(sc.sampled)

	sc.grid = make([]float64, len(sc.path))
	for i, step := range sc.path {
		sc.grid[i] = step.Gamma
	}
	sc.heldOut, err = sc.HeldOutMSE(ctx, sc.grid...)
	return err
}
