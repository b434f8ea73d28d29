package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Problem is the data and the kernel of a regression. The solver never changes
// X or Y, and keeps no reference to them.
type Problem struct {
	// X has a row for each observation and a column for each input. It is used
	// as it stands, so scale the inputs first.
	X *mat.Dense
	// Y is the response, one value for each row of X.
	Y      []float64
	Kernel Kernel
	// NoIntercept fixes the intercept at 0.
	NoIntercept bool
	// Weights, unless it is nil, multiplies each row's loss. They must be above 0, and are scaled to mean 1.
	// Mean squares are then weighted means, and the noise is that of a row of weight 1.
	Weights []float64
}

const minRows = 2

// validate checks what can be checked without reading the data.
func (p Problem) validate() error {
	if p.Kernel != nil && p.rows() != len(p.Y) {
		return mismatch(p.rows(), p.Y)
	}
	return p.validateInputs()
}

func mismatch(rows int, y []float64) error {
	return fmt.Errorf("the inputs have %d rows but the response has %d", rows, len(y))
}

func (p Problem) validateInputs() error {
	switch {
	case p.Kernel == nil:
		return errors.New("the problem has no kernel")
	case p.rows() < minRows:
		return fmt.Errorf("too few rows: a fit needs at least %d, and there are %d", minRows, p.rows())
	}
	return p.Kernel.inner().Validate()
}

func (p Problem) rows() int { return matrixOf(p.X).Rows }

// freedom is the greatest possible rank: the intercept takes one dimension.
func (p Problem) freedom() int {
	if p.NoIntercept {
		return p.rows()
	}
	return p.rows() - 1
}

// matrixOf shares the entries of x, which may be nil.
func matrixOf(x *mat.Dense) dense.Matrix {
	if x == nil || x.IsEmpty() {
		return dense.Matrix{}
	}
	raw := x.RawMatrix()
	return dense.Matrix{Rows: raw.Rows, Cols: raw.Cols, Stride: raw.Stride, Data: raw.Data}
}

// rowRange returns rows [lo, hi) of a, sharing their entries.
func rowRange(a dense.Matrix, lo, hi int) dense.Matrix { return a.Slice(lo, hi, 0, a.Cols) }

func setAll(dst []float64, v float64) {
	for i := range dst {
		dst[i] = v
	}
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// checkFinite names the first entry of x that is NaN or infinite, counting rows
// and columns from 1.
func checkFinite(ctx context.Context, team parallel.Team, name string, x dense.Matrix) error {
	layout := panel.Layout(x.Rows)
	faults := make([]error, layout.Groups())
	err := layout.Sweep(ctx, team, func(_ int, p panel.Panel) {
		if x.Stride == x.Cols && finite(simd.Sum(rowRange(x, p.Lo, p.Hi).Data)) {
			return
		}
		for i := p.Lo; i < p.Hi && faults[p.Group] == nil; i++ {
			if k := slices.IndexFunc(x.Row(i), func(v float64) bool { return !finite(v) }); k >= 0 {
				faults[p.Group] = fmt.Errorf("row %d, column %d of the %s is %g: every value must be finite", i+1, k+1, name, x.At(i, k))
			}
		}
	})
	return cmp.Or(cmp.Or(faults...), err)
}
