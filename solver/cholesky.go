package solver

import (
	"cmp"
	"context"
	"errors"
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

// A Direct is Tikhonov's fit at one γ alone, by a Cholesky factor. That takes a sixth of the time of a decomposition of
// full rank, and two thirds of one whose rank is capped.
type Direct struct {
	Choice
	Rows Rows
	// Rank is −1 unless it was capped. Exact and Gap say what a cap has cost, as they do of a [Fit].
	Rank  int
	Exact bool
	Gap   Gap

	expansion Expansion
	posterior func(context.Context) (*Posterior, error)
	// variances gives those of the fit at some points, over that of the noise.
	variances func(ctx context.Context, dst []float64, points *mat.Dense) error
}

// ErrNotDirect says that a problem is too large, or too near to singular, for a direct solve.
var ErrNotDirect = errors.New("a direct solve needs room for the kernel matrix or its factor, and a γ that is well above its rounding")

// worstCondition is the most that the kernel's mean diagonal may be over γ in a direct solve.
const worstCondition = 1e11

// FitsWhole reports whether the options leave room to decompose a problem's whole kernel matrix.
func FitsWhole(p Problem, o Options) bool {
	return shapeOf(p).bytes(densePlan(p.rows())) <= cmp.Or(o.Memory, defaultMemory)
}

// SolveDirect fits a problem at γ. Where the options cap the rank, γ = 0 stands for the one that [Evidence] chooses.
func SolveDirect(ctx context.Context, p Problem, gamma float64, o Options) (*Direct, error) {
	if err := cmp.Or(p.validate(), checkGamma(gamma), o.validate()); err != nil {
		return nil, err
	}
	pl, err := makePlan(p, o)
	switch {
	case err != nil:
		return nil, ErrNotDirect
	case pl.dense:
		return solveWhole(ctx, p, gamma, pl.limits.team)
	}
	return solveCapped(ctx, p, gamma, pl, wholeStage(o.Progress))
}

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

// setRow takes a row's values in working units, and the root of its weight. It leaves the deviation to be multiplied by the noise's.
func (d *Direct) setRow(i int, u units, fitted, residual, leftOut, leverage, root float64) {
	d.Rows.Fitted[i], d.Rows.Residual[i], d.Rows.LOOResidual[i] = u.level(fitted), u.scale*residual, u.scale*leftOut
	d.Rows.Leverage[i], d.Rows.SD[i] = leverage, math.Sqrt(leverage)/root
}

// ridgeStep returns the step of a fit to m rows, given vᵀPv, the residuals' sum of squares, m − df, and the sum of squares of those left out.
func ridgeStep(gamma, ridge, m, misfit, rss, free, loo float64) Step {
	return Step{LOOMSE: loo / m, Summary: Summary{
		Gamma: gamma, DF: m - free, TrainMSE: rss / m, GCV: m * rss / (free * free), NoiseSD: math.Sqrt(rss / free),
		Norm: math.Sqrt(max(misfit-rss/ridge, 0)), Objective: ridge * misfit / m,
	}}
}

// Predictor returns the fit as plain data, which must not be changed.
func (d *Direct) Predictor(ctx context.Context) (*Predictor, error) {
	posterior, err := d.posterior(ctx)
	return &Predictor{d.expansion, d.NoiseSD, posterior}, err
}

// Expansion returns the fit without its posterior. It must not be changed.
func (d *Direct) Expansion() Expansion { return d.expansion }

// Read returns the fit's values at some points, and their posterior deviations. It gives a part no deviations, and has no slopes.
func (d *Direct) Read(ctx context.Context, r Reading) (mean, sd []float64, err error) {
	e := d.expansion
	if r.Step != 0 {
		return nil, nil, errors.New("a direct solve gives no slopes")
	}
	if r.Part != nil {
		e.Kernel, e.Intercept = r.Part, 0
	}
	if mean, err = e.Predict(ctx, r.Points); err != nil || r.Part != nil {
		return mean, nil, err
	}
	sd = make([]float64, len(mean))
	err = d.variances(ctx, sd, r.Points)
	for i, v := range sd {
		sd[i] = d.NoiseSD * math.Sqrt(max(v, 0))
	}
	return mean, sd, err
}
