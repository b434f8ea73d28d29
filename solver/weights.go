package solver

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// rowWeights are a problem's, scaled to mean 1, with their square roots. The zero value stands for equal ones.
//
// The eigenvectors are those of √W·K·√W, so row i of them is √wᵢ times the eigenfunctions there, and so is the working response.
type rowWeights struct{ each, roots []float64 }

// leastWeight is the least share of the mean at which a row's own fitted value keeps half of its digits.
const leastWeight = 1e-16

func checkWeights(weights []float64, rows int) error {
	if weights != nil && len(weights) != rows {
		return fmt.Errorf("there are %d rows but %d weights", rows, len(weights))
	}
	for i, w := range weights {
		if !(w > 0 && finite(w)) {
			return fmt.Errorf("the weight of row %d is %g: every weight must be finite and above 0", i+1, w)
		}
	}
	return nil
}

func newRowWeights(given []float64, rows int) (w rowWeights, err error) {
	if err := checkWeights(given, rows); err != nil || given == nil {
		return w, err
	}
	w.each, w.roots = make([]float64, rows), make([]float64, rows)
	greatest := floats.Max(given)
	for i, v := range given {
		w.each[i] = v / greatest
	}
	floats.Scale(float64(rows)/simd.Sum(w.each), w.each)
	for i, v := range w.each {
		w.roots[i] = math.Sqrt(v)
		if v < leastWeight {
			return w, fmt.Errorf("the weights are too unequal: one is %.2g of their mean, and the least that can be worked with is %g", v, leastWeight)
		}
	}
	return w, nil
}

func (w rowWeights) at(i int) float64 {
	if w.each == nil {
		return 1
	}
	return w.each[i]
}

func (w rowWeights) root(i int) float64 {
	if w.each == nil {
		return 1
	}
	return w.roots[i]
}

// sum returns the weighted sum of v, which starts at some row.
func (w rowWeights) sum(v []float64, first int) float64 {
	if w.each == nil {
		return simd.Sum(v)
	}
	return simd.Dot(v, w.each[first:])
}

// scale multiplies v, which starts at some row, by the roots.
func (w rowWeights) scale(v []float64, first int) {
	if w.each != nil {
		floats.Mul(v, w.roots[first:first+len(v)])
	}
}

// addOuter adds c times row i of √w·√wᵀ to v, which starts at some column.
func (w rowWeights) addOuter(v []float64, c float64, i, first int) {
	if w.each == nil {
		simd.Offset(v, v, c)
	} else {
		simd.Axpy(c*w.roots[i], w.roots[first:], v)
	}
}

// response is [workingResponse] for the weighted problem.
func (w rowWeights) response(ctx context.Context, team parallel.Team, y []float64, intercept bool) ([]float64, units, error) {
	v, u, err := workingResponse(ctx, team, y, intercept)
	if err != nil {
		return nil, u, err
	}
	if w.each != nil && intercept {
		mean := w.sum(v, 0) / float64(len(v))
		simd.Offset(v, v, -mean)
		u.mean += mean
	}
	w.scale(v, 0)
	return v, u, nil
}

func (w rowWeights) bytes() int64 { return 16 * int64(len(w.each)) }
