package solver

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// This file is the direct solve of a problem whose whole kernel matrix has room.

func solveWhole(ctx context.Context, p Problem, gamma float64, team parallel.Team) (*Direct, error) {
	m := p.rows()
	pairs, err := newPairing(ctx, p.Kernel, p.X, p.X)
	if err != nil {
		return nil, err
	}
	pairs.team = team
	weights, err := newRowWeights(p.Weights, m)
	if err != nil {
		return nil, err
	}
	diagonal := make([]float64, m)
	pairs.kernel.Diagonal(diagonal, kernel.Transposed(pairs.x, make([]float64, m*pairs.x.Cols)))
	if !(weights.sum(diagonal, 0) < worstCondition*float64(m)*gamma) {
		return nil, ErrNotDirect
	}
	g := process{pairing: pairs, noise: float64(m) * gamma, weights: weights, intercept: !p.NoIntercept}
	factor, err := g.factor(ctx)
	if err != nil {
		return nil, err
	}
	v, units, err := workingResponse(ctx, team, p.Y, !p.NoIntercept)
	if err != nil {
		return nil, err
	}
	d := &Direct{Rank: -1, Exact: true, Gap: Gap{Estimate: math.NaN()}, expansion: Expansion{Kernel: p.Kernel, Centres: mat.DenseCopyOf(p.X)}}
	d.Gamma = gamma
	d.posterior = func(context.Context) (*Posterior, error) {
		return &Posterior{Ridge: g.noise, FreeIntercept: g.intercept, Weights: slices.Clone(g.weights.each)}, nil
	}
	d.variances = func(ctx context.Context, dst []float64, points *mat.Dense) error {
		at := g
		at.x = matrixOf(points)
		err := at.variancesBy(ctx, factor, dst)
		floats.Scale(1/g.noise, dst)
		return err
	}
	return d, d.solve(ctx, g, factor, v, units)
}

// solve fills in the fit to a working response. With u = A⁻¹1, the intercept is uᵀv/uᵀ1, and taking it out leaves P = A⁻¹ − uuᵀ/uᵀ1.
func (d *Direct) solve(ctx context.Context, g process, factor dense.Matrix, v []float64, units units) error {
	m := len(v)
	both := dense.New(m, 2)
	for i := range m {
		copy(both.Row(i), []float64{v[i], 1})
	}
	triangle.SolveLower(new(dense.Workspace), factor, both)
	if err := triangle.SolveUpper(ctx, g.team, factor, both); err != nil {
		return err
	}
	slack, err := triangle.InverseDiagonal(ctx, g.team, factor)
	if err != nil {
		return err
	}
	solved := mat.NewDense(m, 2, both.Data)
	c, u, intercept := mat.Col(nil, 0, solved), mat.Col(nil, 1, solved), 0.0
	if g.intercept {
		intercept = simd.Sum(c) / simd.Sum(u)
		simd.Axpy(-intercept, u, c)
		simd.AddSquares(slack, -1/simd.Sum(u), u)
	}

	var rss, free, loo float64
	d.Rows = rowsOver(make([]float64, rowsFields*m))
	for i := range m {
		w := g.weights.at(i)
		residual, left, leverage := g.noise/w*c[i], c[i]/slack[i], min(max(1-g.noise/w*slack[i], 0), 1)
		rss, free, loo = rss+w*residual*residual, free+1-leverage, loo+w*left*left
		d.setRow(i, units, v[i]-residual, residual, left, leverage, g.weights.root(i))
	}
	d.Step = units.step(ridgeStep(d.Gamma, g.noise, float64(m), simd.Dot(c, v), rss, free, loo))
	floats.Scale(d.NoiseSD, d.Rows.SD)
	floats.Scale(units.scale, c)
	d.expansion.Weights, d.expansion.Intercept = c, units.level(intercept)
	return nil
}

// ridgeStep returns the step of a fit to m rows, given vᵀPv, the residuals' sum of squares, m − df, and the sum of squares of those left out.
func ridgeStep(gamma, ridge, m, misfit, rss, free, loo float64) Step {
	return Step{LOOMSE: loo / m, Summary: Summary{
		Gamma: gamma, DF: m - free, TrainMSE: rss / m, GCV: m * rss / (free * free), NoiseSD: math.Sqrt(rss / free),
		Norm: math.Sqrt(max(misfit-rss/ridge, 0)), Objective: ridge * misfit / m,
	}}
}
