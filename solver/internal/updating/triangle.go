// Package updating holds factorizations that gain and lose a column at a time.
package updating

import (
	"math"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// Triangle is an upper triangular matrix R. The zero value has no columns.
type Triangle struct {
	columns   [][]float64 // down to the diagonal
	rotations []Rotation
}

// Append adds a last column: a copy of above, and then a diagonal entry that is not 0.
func (t *Triangle) Append(above []float64, diagonal float64) {
	column := make([]float64, len(above)+1)
	column[copy(column, above)] = diagonal
	t.columns = append(t.columns, column)
}

// Solve overwrites x with R⁻¹x.
func (t *Triangle) Solve(x []float64) {
	for j, column := range slices.Backward(t.columns) {
		x[j] /= column[j]
		simd.Axpy(-x[j], column[:j], x)
	}
}

// SolveTransposed overwrites x with R⁻ᵀx.
func (t *Triangle) SolveTransposed(x []float64) { t.SolveTransposedFrom(x, 0) }

// SolveTransposedFrom is SolveTransposed for an x whose first entries are solved already.
func (t *Triangle) SolveTransposedFrom(x []float64, solved int) {
	for j := solved; j < len(t.columns); j++ {
		column := t.columns[j]
		x[j] = (x[j] - simd.Dot(column[:j], x)) / column[j]
	}
}

// SolveRows is SolveTransposed for each row of x, in one pass over R.
func (t *Triangle) SolveRows(x dense.Matrix) {
	sums := make([]float64, x.Rows)
	for j, column := range t.columns {
		simd.Dots(sums, x.Data, x.Stride, column[:j])
		for n, sum := range sums {
			x.Set(n, j, (x.At(n, j)-sum)/column[j])
		}
	}
}

// Remove deletes column i and makes R triangular again. It returns the rotations
// that did so, valid until the next call: the n-th mixed rows i+n and i+n+1.
func (t *Triangle) Remove(i int) []Rotation {
	t.columns, t.rotations = slices.Delete(t.columns, i, i+1), t.rotations[:0]
	for j := i; j < len(t.columns); j++ {
		column := t.columns[j]
		Rotate(column[i:], t.rotations)
		length := math.Copysign(math.Hypot(column[j], column[j+1]), column[j])
		t.rotations = append(t.rotations, Rotation{column[j] / length, column[j+1] / length})
		column[j] = length
		t.columns[j] = column[:j+1]
	}
	return t.rotations
}

// Rotation maps (x, y) to (cos·x + sin·y, cos·y − sin·x). cos is never negative.
type Rotation struct{ cos, sin float64 }

// Rotate applies the n-th rotation to x[n] and x[n+1], for each n in turn.
func Rotate(x []float64, rotations []Rotation) {
	x = x[:len(rotations)+1]
	carried := x[0]
	for n, g := range rotations {
		x[n], carried = g.cos*carried+g.sin*x[n+1], g.cos*x[n+1]-g.sin*carried
	}
	x[len(rotations)] = carried
}

// mix rotates two vectors, by three shears.
func (g Rotation) mix(x, y []float64) {
	half := g.sin / (1 + g.cos)
	simd.Axpy(half, y, x)
	simd.Axpy(-g.sin, x, y)
	simd.Axpy(half, y, x)
}
