package quadrature

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// negligible is the length of a vector that rounding alone may leave of one of length 1.
const negligible = 0x1p-48

// lanczos is one worker's room for finding a cell's rule, by the method of Golub and Welsch.
type lanczos struct {
	dense.Workspace
	room []float64

	// t is the cell's inputs, less the centre and over the radius.
	t              []float64
	centre, radius float64
	// Row k of polynomials is the orthonormal one of degree k at the rows, times the roots of their weights.
	polynomials dense.Matrix
	root        float64 // of the cell's weight

	diagonal, beside [Order]float64 // of the polynomials' recurrence
	vectors          [Order * Order]float64
	spare            [2 * Order]float64
}

// load takes up a cell.
func (l *lanczos) load(x dense.Matrix, roots []float64, rows []int32) {
	if l.room == nil {
		l.room = make([]float64, (Order+1)*Height)
	}
	n := len(rows)
	l.t, l.polynomials = l.room[:n], dense.Over(min(Order, n), n, l.room[n:])
	constant := l.polynomials.Row(0)
	for at, i := range rows {
		l.t[at], constant[at] = x.Data[int(i)*x.Stride], 1
		if roots != nil {
			constant[at] = roots[i]
		}
	}
	least := floats.Min(l.t)
	l.radius = (floats.Max(l.t) - least) / 2
	l.centre, l.root = least+l.radius, math.Sqrt(simd.Dot(constant, constant))
	simd.Offset(l.t, l.t, -l.centre)
	if l.radius < 0x1p-1000 {
		clear(l.t)
	} else {
		simd.Scale(1/l.radius, l.t)
	}
	simd.Scale(1/l.root, constant)
}

// recur finds the polynomials, and returns how many there are: no more than the cell has distinct inputs.
func (l *lanczos) recur() int {
	p := l.polynomials
	for k := 0; ; k++ {
		if k+1 == p.Rows {
			_, l.diagonal[k] = simd.Moments(p.Row(k), l.t, l.t)
			return k + 1
		}
		next := floats.MulTo(p.Row(k+1), l.t, p.Row(k))
		l.diagonal[k] = simd.Dot(next, p.Row(k))
		simd.Axpy(-l.diagonal[k], p.Row(k), next)
		if k > 0 {
			simd.Axpy(-l.beside[k-1], p.Row(k-1), next)
		}
		// Once a node has settled on a row that stands apart, the recurrence alone would find it again.
		overlaps := l.spare[:k+1]
		simd.Dots(overlaps, p.Data, p.Stride, next)
		simd.Eliminate(next, overlaps, p.Data, p.Stride, 1)
		if l.beside[k] = math.Sqrt(simd.Dot(next, next)); l.beside[k] < negligible {
			return k + 1
		}
		simd.Scale(1/l.beside[k], next)
	}
}

// solve writes the nodes, the roots of their weights and the spread, and returns the part of that which it used.
func (l *lanczos) solve(spread dense.Matrix, nodes, roots []float64) dense.Matrix {
	n := l.recur()
	s := dense.Over(n, n, l.vectors[:])
	if !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, l.diagonal[:n], l.beside[:n], s.Data, n, l.spare[:]) {
		panic("quadrature: the QL iteration failed on a small, finite matrix")
	}
	kept := 0
	for a := range n {
		share := s.At(0, a)
		if math.Abs(share) < negligible {
			continue
		}
		nodes[kept], roots[kept] = l.centre+l.radius*l.diagonal[a], l.root*math.Abs(share)
		for k := range n {
			s.Set(k, kept, math.Copysign(1, share)*s.At(k, a))
		}
		kept++
	}
	spread = spread.Slice(0, kept, 0, spread.Cols)
	l.Mul(spread, 1, s.Slice(0, n, 0, kept).T(), l.polynomials.Slice(0, n, 0, spread.Cols).View(), 0)
	return spread
}
