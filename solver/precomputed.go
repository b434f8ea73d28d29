package solver

import (
	"context"
	"errors"
	"fmt"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/expr"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/triangle"
)

const (
	precomputedName = "precomputed"
	// precomputedFloor is the least pivot, as a share of the mean diagonal, for
	// entries that were rounded to be written. A smaller one would amplify that.
	precomputedFloor = 1e-6
)

var precomputedFamily = family{
	Family: Family{
		Name: precomputedName, Example: precomputedName, Definition: "the inputs are the kernel matrix",
		About: "Any kernel worked out elsewhere, on strings or graphs for instance: a column for each row.",
	},
	build: func(scope, []*expr.Expr) (Kernel, error) { return &precomputed{}, nil },
}

// precomputed takes a point to be its kernel values at the training rows. Between
// any point and a training row the kernel is then one of the point's coordinates,
// and the row is known by its values. Between two other points it is NaN.
type precomputed struct {
	rows map[uint64]int // by fingerprint; nil until the kernel has met its matrix
}

func (*precomputed) String() string  { return precomputedName }
func (*precomputed) validate() error { return nil }

func (p *precomputed) evaluate(dst, at []float64, x points) {
	switch row, known := p.rows[fingerprint(single(at), 0)]; {
	case known:
		copy(dst, x.Row(row))
	case x.Cols == len(at): // x is the training rows
		copy(dst, at)
	default:
		setAll(dst, math.NaN())
	}
}

func (p *precomputed) diagonal(dst []float64, x points) {
	for i := range dst {
		dst[i] = math.NaN()
		if row, known := p.rows[fingerprint(x, i)]; known {
			dst[i] = x.At(row, i)
		}
	}
}

// fingerprint hashes the i-th point.
func fingerprint(x points, i int) uint64 {
	var hash uint64
	for k := range x.Rows {
		hash = (hash + 1 + math.Float64bits(x.At(k, i))) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return hash
}

func (p *precomputed) over(centres dense.Matrix) (Kernel, error) {
	if centres.Rows != centres.Cols {
		if p.knows(centres) {
			return p, nil
		}
		return nil, notSquare(centres)
	}
	k := &precomputed{rows: make(map[uint64]int, centres.Rows)}
	for i := range centres.Rows {
		k.rows[fingerprint(single(centres.Row(i)), 0)] = i
	}
	return k, nil
}

// knows reports whether every row of x is a training row.
func (p *precomputed) knows(x dense.Matrix) bool {
	for i := range x.Rows {
		if _, known := p.rows[fingerprint(single(x.Row(i)), 0)]; !known {
			return false
		}
	}
	return true
}

func notSquare(k dense.Matrix) error {
	return fmt.Errorf("a precomputed kernel matrix must be square, with an input for each row, and this one is %d × %d", k.Rows, k.Cols)
}

func (*precomputed) admit(ctx context.Context, team parallel.Team, k dense.Matrix) error {
	if k.Rows != k.Cols {
		return notSquare(k)
	}
	var size rounding
	for i := range k.Rows {
		size += rounding(math.Abs(k.At(i, i)) / float64(k.Rows))
	}
	for i := 0; i < k.Rows && ctx.Err() == nil; i++ {
		for j, v := range k.Row(i)[:i] {
			if math.Abs(v-k.At(j, i)) > -size.negative() {
				return fmt.Errorf("the precomputed kernel matrix is not symmetric: row %d, column %d is %g but row %d, column %d is %g",
					i+1, j+1, v, j+1, i+1, k.At(j, i))
			}
		}
	}
	return checkSemidefinite(ctx, team, k.Clone(), size)
}

// checkSemidefinite overwrites k, and reports an eigenvalue that is negative beyond
// rounding. Pivoting stops once the leftover diagonal is spent, and would miss one
// that lies off it. So this lifts k by that much and factors all of it.
func checkSemidefinite(ctx context.Context, team parallel.Team, k dense.Matrix, size rounding) error {
	const leastLift = 0x1p-900 // lets a zero matrix pass
	m := float64(k.Rows)
	wipedOut := make([]float64, k.Rows)
	for i := range k.Rows {
		k.Set(i, i, k.At(i, i)+max(-m*size.negative(), leastLift))
		wipedOut[i] = math.Sqrt(2 * m * epsilon * k.At(i, i))
	}
	if err := triangle.Cholesky(ctx, team, k); err != nil {
		return err
	}
	for i, least := range wipedOut {
		if !(k.At(i, i) > least) {
			return errors.New("the precomputed kernel matrix is not positive semidefinite: it must hold inner products, not distances, and to at least 9 digits")
		}
	}
	return nil
}
