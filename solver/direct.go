package solver

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"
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

// setRow takes a row's values in working units, and the root of its weight. It leaves the deviation to be multiplied by the noise's.
func (d *Direct) setRow(i int, u units, fitted, residual, leftOut, leverage, root float64) {
	d.Rows.Fitted[i], d.Rows.Residual[i], d.Rows.LOOResidual[i] = u.level(fitted), u.scale*residual, u.scale*leftOut
	d.Rows.Leverage[i], d.Rows.SD[i] = leverage, math.Sqrt(leverage)/root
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
