// Package elastic minimizes a smooth loss of a linear fit under the elastic net's penalty:
//
//	½ Σ wᵢ V(vᵢ, b + xᵢ·β) + bound·‖β‖₁ + ½ ridge·‖β‖².
//
// With the signs of the coefficients in use fixed, that is smooth, and Newton's method solves it to rounding.
// So inputs that are nearly collinear, which stall coordinate descent, slow nothing down.
package elastic

import (
	"context"
	"math"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// A Loss is V.
type Loss interface {
	// Derivatives returns half of V's first and second by the fitted value g.
	Derivatives(v, g float64) (slope, curve float64)
}

// A Problem is all but the penalty. It is only read.
type Problem struct {
	// Inputs has a row for each input.
	Inputs dense.Matrix
	// A row of weight 0 is left out.
	Response, Weights []float64
	Loss              Loss
	Intercept         bool
}

// A Penalty weighs the coefficients' absolute values by Bound, which no input's correlation with the residual
// exceeds at the minimum, and their squares by Ridge.
type Penalty struct{ Bound, Ridge float64 }

// centre returns the level that the intercept takes out of a column, under some weights.
func (p Problem) centre(column, weights []float64, total float64) float64 {
	if !p.Intercept || total == 0 {
		return 0
	}
	return simd.Dot(column, weights) / total
}

// Compress returns a problem of the square loss as one with a row for each input and one more, and no intercept. It has
// the same coefficients and the same loss. The intercept is the last of the means, less the coefficients times the others.
func (p Problem) Compress(ctx context.Context) (small Problem, means []float64, err error) {
	inputs, total := p.Inputs.Rows, simd.Sum(p.Weights)
	columns := make([][]float64, 0, inputs+1)
	for j := range inputs {
		columns = append(columns, p.Inputs.Row(j))
	}
	columns = append(columns, p.Response)
	for _, column := range columns {
		means = append(means, p.centre(column, p.Weights, total))
	}
	r, err := covariance(ctx, columns, means, rootsOf(p.Weights))
	if err == nil {
		err = factorize(ctx, r, 0)
	}
	if err != nil {
		return small, nil, err
	}
	t := dense.New(inputs+1, inputs+1)
	dense.Transpose(t, r)
	return Problem{t.Slice(0, inputs, 0, inputs+1), t.Row(inputs), slices.Repeat([]float64{1}, inputs+1), p.Loss, false}, means, nil
}

// covariance returns ZᵀZ, where Z holds some columns less their means, with each row multiplied by its root.
func covariance(ctx context.Context, columns [][]float64, means, roots []float64) (dense.Matrix, error) {
	const height = 1024 // rows of Z at a time
	n := len(columns)
	sum, part, room := dense.New(n, n), dense.New(n, n), make([]float64, n*min(height, len(roots)))
	for lo := 0; lo < len(roots) && n > 0; lo += height {
		hi := min(lo+height, len(roots))
		z := dense.Over(n, hi-lo, room)
		for j, column := range columns {
			standardize(z.Row(j), column[lo:hi], means[j], roots[lo:hi])
		}
		if err := dense.Gram(ctx, 1, part, 1, z.T()); err != nil {
			return sum, err
		}
		simd.Axpy(1, part.Data, sum.Data)
	}
	return sum, nil
}

// standardize sets z to a column less its mean, times the roots.
func standardize(z, column []float64, mean float64, roots []float64) {
	for i, x := range column {
		z[i] = (x - mean) * roots[i]
	}
}

func rootsOf(weights []float64) []float64 {
	roots := make([]float64, len(weights))
	for i, w := range weights {
		roots[i] = math.Sqrt(w)
	}
	return roots
}

// factorize overwrites g with the upper triangular R for which RᵀR = g + ridge·I.
func factorize(ctx context.Context, g dense.Matrix, ridge float64) error {
	for i := range g.Rows {
		g.Set(i, i, max(g.At(i, i)+ridge, least))
	}
	return triangle.Cholesky(ctx, 1, g)
}

// least stands in for a diagonal entry of 0, which a column has if it is constant on the rows that count.
const least = 1e-200
