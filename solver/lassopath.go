package solver

import (
	"cmp"
	"context"
	"slices"

	"regpath/solver/internal/simd"
)

// This file holds what a [Lasso] does along many values of γ.

// Foot solves at each of some falling values of γ until nothing more is to be had, and returns how many of them are worth
// walking. They end where the fit is about to pass through every row, or else where its loss has all but stopped falling.
func (l *Lasso) Foot(ctx context.Context, gammas []float64, progress func(done float64)) (int, error) {
	const (
		deep  = 1e-4 // of the top, above which a level stretch may only be the wait for a weak input
		spare = 3    // values past the last change
	)
	var path []*Coefficients
	meter := wholeStage(progress)
	for n, gamma := range gammas {
		c, err := l.Solve(ctx, gamma)
		if err != nil {
			return 0, err
		}
		path = append(path, c)
		meter.reach(max(float64(n+1)/float64(len(gammas)), c.DF/float64(len(l.rows.Response))))
		complete := len(c.Inputs) == len(l.centres) || gamma < deep*gammas[0]
		if !c.Converged || l.saturated(path) || complete && levelFrom(path)+spare <= len(path)-spare {
			break
		}
	}
	return min(max(min(levelFrom(path)+spare, len(path)), 2), len(gammas)), nil
}

// saturated reports whether the last of some solutions is about to pass through every row.
func (l *Lasso) saturated(path []*Coefficients) bool {
	const (
		full   = 0.9  // of the rows, in degrees of freedom
		parted = 1e-3 // of the flat fit's deviance, under which a link's sums only run off to infinity
	)
	last := path[len(path)-1]
	left := last.Deviance / path[0].Deviance
	return last.DF >= full*float64(len(l.rows.Response)) && left < 1-full || l.loss.Noise() != Additive && left < parted
}

// levelFrom returns the index of the first of some solutions whose deviance is as good as the last one's.
func levelFrom(path []*Coefficients) int {
	const share = 1e-4 // of what is explained or of what is left, whichever is less
	last := path[len(path)-1].Deviance
	margin := share * max(min(last, path[0].Deviance-last), 0)
	return slices.IndexFunc(path, func(c *Coefficients) bool { return !(c.Deviance > last+margin) })
}

// LassoFolds is a [Lasso] without each of some parts of its rows in turn. It is safe for concurrent use.
type LassoFolds struct{ each []*Lasso }

// Folds prepares to leave out the rows of each fold. foldOf counts from 0, and must have two folds at least.
// The loss stays a mean, so γ is held.
func (l *Lasso) Folds(ctx context.Context, foldOf []int) (*LassoFolds, error) {
	f := &LassoFolds{make([]*Lasso, slices.Max(foldOf)+1)}
	faults := make([]error, len(f.each))
	err := l.team.For(ctx, len(f.each), func(_, fold int) {
		part := &Lasso{rows: l.rows, centres: l.centres, loss: l.loss, units: l.units, alpha: l.alpha, team: l.team, partial: true}
		weights := slices.Clone(l.rows.Weights)
		for i := range weights {
			if foldOf[i] == fold {
				weights[i] = 0
			}
		}
		simd.Scale(1/simd.Sum(weights), weights)
		part.rows.Weights = weights
		f.each[fold], faults[fold] = part, part.start(ctx)
	})
	return f, cmp.Or(err, cmp.Or(faults...))
}

// Solve returns the solution without each fold.
func (f *LassoFolds) Solve(ctx context.Context, gamma float64) ([]*Coefficients, error) {
	solutions, faults := make([]*Coefficients, len(f.each)), make([]error, len(f.each))
	err := f.each[0].team.For(ctx, len(f.each), func(_, fold int) { solutions[fold], faults[fold] = f.each[fold].Solve(ctx, gamma) })
	return solutions, cmp.Or(err, cmp.Or(faults...))
}
