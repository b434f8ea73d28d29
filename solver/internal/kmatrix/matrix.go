// Package kmatrix serves the columns of a kernel matrix: from memory when all of
// it is held, and otherwise from the kernel, through a cache.
package kmatrix

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Source computes a symmetric matrix. It must be safe for concurrent use.
type Source interface {
	Column(dst []float64, j int)
	At(i, j int) float64
	// Cost is the work that an entry of a column takes.
	Cost() int
}

// Matrix is a positive semidefinite matrix K. Once set up it is only read.
type Matrix struct {
	Diagonal []float64
	// Scale is the mean of the diagonal, to which rounding is relative, or 1 if
	// K is zero.
	Scale float64

	source Source
	whole  dense.Matrix
}

// New returns a matrix that holds only its diagonal.
func New(source Source, diagonal []float64) *Matrix {
	k := &Matrix{Diagonal: diagonal, Scale: simd.Sum(diagonal) / float64(len(diagonal)), source: source}
	if k.Scale == 0 {
		k.Scale = 1
	}
	return k
}

// Hold computes and keeps every entry.
func (k *Matrix) Hold(ctx context.Context, team parallel.Team) error {
	m := k.Rows()
	data, err := panel.Allocate(ctx, m*m)
	if err != nil {
		return err
	}
	k.whole = dense.Over(m, m, data)
	return team.For(ctx, m, func(_, j int) { k.source.Column(k.whole.Row(j), j) })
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
		sum += (k.Diagonal[i]+k.Diagonal[j])/2 - k.source.At(i, j)
	}
	return max(sum/pairs, 0)
}
