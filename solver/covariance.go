package solver

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// A Covariance is that of a problem's responses, A = K + ridge·W⁻¹, factored as RᵀR in the order of the rows.
// A constant of vague variance stands for the intercept.
type Covariance struct {
	r dense.Matrix
	// v is the response less its first value, if there is an intercept.
	v    []float64
	team parallel.Team
}

// NewCovariance takes time cubic in the rows. The ridge is mγ, and the problem's weights are not scaled.
func NewCovariance(ctx context.Context, p Problem, ridge float64, workers int) (*Covariance, error) {
	const vague = 100 // times the variance of any row
	if err := cmp.Or(p.validate(), checkGamma(ridge), checkWeights(p.Weights, p.rows())); err != nil {
		return nil, err
	}
	pairs, err := newPairing(ctx, p.Kernel, p.X, p.X)
	if err != nil {
		return nil, err
	}
	c := &Covariance{v: slices.Clone(p.Y), team: parallel.Team(workers)}
	pairs.team = c.team
	if c.r, err = pairs.upperGram(ctx); err != nil {
		return nil, err
	}
	var top float64
	for i := range c.v {
		c.r.Row(i)[i] += ridge / rowWeights{each: p.Weights}.at(i)
		top = max(top, c.r.At(i, i))
	}
	if !(top > 0 && allFinite(c.r.Data)) {
		return nil, ErrNoEvidence
	}
	if !p.NoIntercept {
		floats.AddConst(vague*top, c.r.Data)
		floats.AddConst(-p.Y[0], c.v)
	}
	return c, triangle.Cholesky(ctx, c.team, c.r)
}

// Precision returns P = A⁻¹ and Pv.
func (c *Covariance) Precision(ctx context.Context) (p *mat.Dense, pv []float64, err error) {
	m := len(c.v)
	inverse, pv := c.r.Clone(), make([]float64, m)
	err = triangle.Invert(ctx, c.team, inverse, dense.New(m, m))
	simd.Dots(pv, inverse.Data, m, c.v)
	return mat.NewDense(m, m, inverse.Data), pv, err
}

// innovations returns R⁻ᵀv, whose entries are independent.
func (c *Covariance) innovations() []float64 { return triangle.SolveTransposed(c.r, c.v) }

// Evidence returns n·log(vᵀA⁻¹v) + log det A, as in a [Verdict]. The first row stands for the intercept, and is not counted.
func (c *Covariance) Evidence() float64 {
	e, logDet := c.innovations()[1:], 0.0
	for i := range e {
		logDet += 2 * math.Log(c.r.At(i+1, i+1))
	}
	return float64(len(e))*math.Log(simd.Dot(e, e)) + logDet
}

// An Origin is the forecast of every later row from the first Known.
type Origin struct {
	Known int
	// Errors holds each later row's response less its forecast, and Variances the variance of that, in units of the kernel.
	Errors, Variances []float64
}

// Origins yields the forecasts from all but the last row, from all but the last two, and so on down to the first row alone.
// Each reuses the slices of the one before. All of them together take time quadratic in the rows.
func (c *Covariance) Origins() iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		m, innovations := len(c.v), c.innovations()
		errors, variances := make([]float64, m), make([]float64, m)
		for known := m - 1; known > 0; known-- {
			simd.Axpy(innovations[known], c.r.Row(known)[known:], errors[known:])
			simd.AddSquares(variances[known:], 1, c.r.Row(known)[known:])
			if !yield(Origin{known, errors[known:], variances[known:]}) {
				return
			}
		}
	}
}
