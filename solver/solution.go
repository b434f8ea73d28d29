package solver

import (
	"context"
	"errors"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/simd"
)

var errNoOperator = errors.New("the problem has no operator, so its fit is its solution")

// A Quadrature is the grid on which an operator has been applied to a kernel.
type Quadrature struct {
	// Nodes are values of t that lie evenly over the domain, ends included. A matrix has one for each column.
	Nodes []float64
	// Error estimates how far the Gram matrix is from that of the true integrals, as a share of its greatest entry.
	Error float64
	// White is whether the kernel has white noise under an integral. f then has no deviation at a point, and what a probe gives is that of a cell.
	White bool
}

// Quadrature returns that of a problem under an operator, and reports false for any other.
func (s *Spectrum) Quadrature() (Quadrature, bool) {
	o, ok := s.kernel.(*observed)
	if !ok {
		return Quadrature{}, false
	}
	q, grid := Quadrature{Nodes: make([]float64, o.root.Rows), White: o.white}, o.forward.domain.grid(o.root.Rows-1)
	for j := range q.Nodes {
		q.Nodes[j] = grid.Node(j)
	}
	o.forward.mu.Lock()
	defer o.forward.mu.Unlock()
	q.Error = max(o.change, o.forward.inaccuracy)
	return q, true
}

// Solution is [Spectrum.Probe] for the unknown function f of a problem under an operator, at the nodes of its [Quadrature].
// Its modes are the right singular functions, each divided by its singular value.
func (s *Spectrum) Solution(ctx context.Context) (*Probe, error) {
	o, ok := s.kernel.(*observed)
	if !ok {
		return nil, errNoOperator
	}
	centres, n := s.extension.centres(), o.root.Rows
	sums := kernelSums{dense.New(n, centres.Cols), make([]float64, n), make([]float64, n)}
	features, err := o.featureMatrix(ctx, s, rowsOf(centres))
	if err == nil && centres.Cols > 0 {
		err = dense.Mul(ctx, s.team, sums.atCentres, 1, o.root.View(), features.T(), 0)
	}
	if err != nil {
		return nil, err
	}
	for j := range n {
		sums.prior[j] = simd.Dot(o.root.Row(j), o.root.Row(j))
	}
	p := &Probe{spectrum: s, q: dense.New(n, s.Rank()), unseen: sums.prior, mass: sums.mass}
	if err := s.extension.project(ctx, s.team, sums, p.q); err != nil {
		return nil, err
	}
	prior := newWeighting(s.variances(s.Rows()), s.z)
	for j := range n {
		_, explained := prior.apply(p.q.Row(j))
		p.unseen[j] = max(0, p.unseen[j]-explained)
	}
	return p, nil
}

// featureMatrix returns the features of some rows, in a matrix of its own.
func (o *observed) featureMatrix(ctx context.Context, s *Spectrum, x dense.Matrix) (dense.Matrix, error) {
	features, err := o.featuresOf(ctx, s.team, x)
	if err != nil {
		return dense.Matrix{}, err
	}
	return dense.Over(x.Rows, o.root.Cols, slices.Concat(features...)), nil
}

// rowsOf returns a copy of some points, with one a row.
func rowsOf(points kernel.Points) dense.Matrix {
	rows := dense.New(points.Cols, points.Rows)
	dense.Transpose(rows, points.Matrix)
	return rows
}
