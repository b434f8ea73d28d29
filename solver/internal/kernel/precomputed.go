package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"regpath/internal/expr"
	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// PrecomputedName is the formula whose inputs are the kernel matrix.
const PrecomputedName = "precomputed"

var precomputedFamily = family{
	Family: Family{
		Name: PrecomputedName, Example: PrecomputedName, Definition: "the inputs are the kernel matrix",
		About: "Any kernel worked out elsewhere, on strings or graphs for instance: a column for each row.",
	},
	traits: Traits{Tied: true, Native: true},
	build:  func(scope, []*expr.Expr) (Kernel, error) { return Precomputed(), nil },
}

// Precomputed returns the kernel whose inputs are its matrix.
func Precomputed() Kernel { return &precomputed{} }

// IsPrecomputed reports whether k is that kernel.
func IsPrecomputed(k Kernel) bool {
	_, is := k.(*precomputed)
	return is
}

// precomputed takes a point to be its kernel values at the training rows. Between
// any point and a training row the kernel is then one of the point's coordinates,
// and the row is known by its values. Between two other points it is NaN.
type precomputed struct {
	rows map[uint64]int // by fingerprint; nil until the kernel has met its matrix
}

func (*precomputed) Validate() error { return nil }

func (p *precomputed) Evaluate(dst, at []float64, x Points) {
	switch row, known := p.rows[fingerprint(Single(at), 0)]; {
	case known:
		copy(dst, x.Row(row))
	case x.Cols == len(at): // x is the training rows
		copy(dst, at)
	default:
		setAll(dst, math.NaN())
	}
}

func (p *precomputed) Diagonal(dst []float64, x Points) {
	for i := range dst {
		dst[i] = math.NaN()
		if row, known := p.rows[fingerprint(x, i)]; known {
			dst[i] = x.At(row, i)
		}
	}
}

// fingerprint hashes the i-th point.
func fingerprint(x Points, i int) uint64 {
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
		k.rows[fingerprint(Single(centres.Row(i)), 0)] = i
	}
	return k, nil
}

// knows reports whether every row of x is a training row.
func (p *precomputed) knows(x dense.Matrix) bool {
	for i := range x.Rows {
		if _, known := p.rows[fingerprint(Single(x.Row(i)), 0)]; !known {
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
	if err := checkMatrix(ctx, team, k.Clone()); errors.Is(err, errIndefinite) {
		return fmt.Errorf("the precomputed kernel matrix %w: it must hold inner products, not distances, and to at least 9 digits", err)
	} else if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("the precomputed kernel matrix %w", err))
	}
	return nil
}
