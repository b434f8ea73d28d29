// Package kmatrix serves the columns of a kernel matrix: from memory when all of
// it is held, and otherwise from the kernel, through a cache.
package kmatrix

import (
	"cmp"
	"context"
	"errors"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Matrix is a positive semidefinite matrix K. Once set up it is only read.
type Matrix struct {
	// K is that of Kernel over the rows of X, which is the matrix's own copy.
	Kernel   kernel.Kernel
	X        dense.Matrix
	Diagonal []float64
	// Scale is the mean of the diagonal, to which rounding is relative, or 1 if
	// K is zero.
	Scale float64

	panels []kernel.Points
	whole  dense.Matrix
}

// New returns the matrix of a kernel over the rows of x. Of its entries it holds only the diagonal.
func New(ctx context.Context, team parallel.Team, of kernel.Kernel, x dense.Matrix) (*Matrix, error) {
	layout := panel.Layout(x.Rows)
	k := &Matrix{Kernel: of, X: x.Clone(), Diagonal: make([]float64, x.Rows), panels: make([]kernel.Points, layout.Panels())}
	err := layout.Sweep(ctx, team, func(_ int, p panel.Panel) {
		k.panels[p.Index()] = kernel.Transposed(x.Slice(p.Lo, p.Hi, 0, x.Cols), make([]float64, p.Rows()*x.Cols))
		of.Diagonal(p.Of(k.Diagonal), k.panels[p.Index()])
	})
	k.Scale = cmp.Or(simd.Sum(k.Diagonal)/float64(x.Rows), 1)
	if err == nil && !(k.Scale*k.Scale*float64(x.Rows) <= math.MaxFloat64) {
		err = errors.New("the kernel's values are too large on these inputs: scale the inputs")
	}
	return k, err
}

func (k *Matrix) computeColumn(dst []float64, j int) {
	for index, x := range k.panels {
		k.Kernel.Evaluate(panel.Layout(k.Rows()).Panel(index).Of(dst), k.X.Row(j), x)
	}
}

func (k *Matrix) computeEntry(i, j int) float64 {
	var entry [1]float64
	k.Kernel.Evaluate(entry[:], k.X.Row(j), kernel.Single(k.X.Row(i)))
	return entry[0]
}

// cost is the work that an entry of a column takes.
func (k *Matrix) cost() int { return 8 + k.X.Cols }

// Hold computes and keeps every entry.
func (k *Matrix) Hold(ctx context.Context, team parallel.Team) error {
	m := k.Rows()
	data, err := panel.Allocate(ctx, m*m)
	if err != nil {
		return err
	}
	k.whole = dense.Over(m, m, data)
	return team.For(ctx, m, func(_, j int) { k.computeColumn(k.whole.Row(j), j) })
}

// Rows returns the order of K.
func (k *Matrix) Rows() int { return len(k.Diagonal) }

// Words returns the number of values that k holds.
func (k *Matrix) Words() int { return len(k.Diagonal) + len(k.whole.Data) }

func (k *Matrix) held() bool { return k.whole.Rows > 0 }

// Spread estimates the mean diagonal of the doubly centred K, as half the mean
// squared distance between some pairs of rows in the kernel's space.
func (k *Matrix) Spread() float64 {
	const (
		pairs = 512
		prime = 7919
	)
	var sum float64
	for n := range pairs {
		i := n * k.Rows() / pairs
		j := (i + 1 + n*prime%(k.Rows()-1)) % k.Rows()
		sum += (k.Diagonal[i]+k.Diagonal[j])/2 - k.computeEntry(i, j)
	}
	return max(sum/pairs, 0)
}
