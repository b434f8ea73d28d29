package eigen

import (
	"context"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// This file holds what can be had before Vectors is called, for a small part of its cost.

// Coordinates returns Qᵀ·x.
func (d *Decomposition) Coordinates(x []float64) []float64 {
	d.checkUnspent()
	n := len(x)
	x = append(slices.Clone(x), make([]float64, bandwidth)...)
	reflect := func(v, x []float64, tau float64) { simd.Axpy(-tau*simd.Dot(v, x), v, x) }
	for k := range n - d.h.offset {
		reflect(d.h.v.Row(k)[k+d.h.offset:], x[k+d.h.offset:], d.h.tau[k])
	}
	g, v := sweeps{d.h.v}, make([]float64, bandwidth)
	for sweep := 0; d.job.banded && sweep < n; sweep++ {
		for step := range g.steps(sweep) {
			reflect(v, x[sweep+1+step*bandwidth:], g.get(sweep, step, v))
		}
	}
	coordinates := make([]float64, n)
	for j, row := range d.order {
		coordinates[j] = simd.Dot(d.zt.Row(row), x)
	}
	return coordinates
}

// A Blend is a weighted sum, of length 1, of the columns of Q from one on.
type Blend struct {
	First   int
	Weights []float64
}

// Blends returns a new matrix with a column for each blend.
func (d *Decomposition) Blends(ctx context.Context, blends []Blend) (dense.Matrix, error) {
	d.checkUnspent()
	sums, columns := dense.New(len(blends), d.job.n), make([][]float64, len(blends))
	for j, b := range blends {
		columns[j] = sums.Row(j)
		for l, weight := range b.Weights {
			simd.Axpy(weight, d.zt.Row(d.order[b.First+l]), columns[j])
		}
	}
	quiet, q := *d.job, dense.New(d.job.n, len(blends))
	quiet.progress = nil
	return q, d.transform(ctx, &quiet, q, columns)
}
