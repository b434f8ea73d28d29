package kernel

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
)

// Function returns a caller's own kernel.
func Function(name string, at func(a, b []float64) float64) Kernel { return &function{name, at} }

type function struct {
	name string
	at   func(a, b []float64) float64
}

func (f *function) Validate() error {
	if f.at == nil {
		return errors.New("the kernel has no function")
	}
	return nil
}

func (f *function) Evaluate(dst, at []float64, x Points) {
	each(dst, x, func(point []float64) float64 { return f.at(at, point) })
}

func (f *function) Diagonal(dst []float64, x Points) {
	each(dst, x, func(point []float64) float64 { return f.at(point, point) })
}

func each(dst []float64, x Points, value func(point []float64) float64) {
	point := make([]float64, x.Rows)
	for i := range dst {
		for k := range point {
			point[k] = x.At(k, i)
		}
		dst[i] = value(point)
	}
}

func (f *function) over(dense.Matrix) (Kernel, error) { return f, nil }

// admit tries the function on a sample of the rows.
func (f *function) admit(ctx context.Context, team parallel.Team, x dense.Matrix) error {
	const sample = 200
	n := min(x.Rows, sample)
	k := dense.New(n, n)
	for i := range n {
		for j := range n {
			a, b := i*x.Rows/n, j*x.Rows/n
			k.Set(i, j, f.at(x.Row(a), x.Row(b)))
			if !finite(k.At(i, j)) {
				return fmt.Errorf("the kernel %s is %g between rows %d and %d", f.name, k.At(i, j), a+1, b+1)
			}
		}
	}
	if err := checkMatrix(ctx, team, k); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("over %d of the rows, the matrix of the kernel %s %w", n, f.name, err))
	}
	return nil
}
