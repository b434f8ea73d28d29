package solver

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/simd"
)

// anchored is the kernel that the low-rank route factors.
//
// With an intercept it is K(x, y) − K(x, a) − K(a, y) + K(a, a) for one row a, the
// anchor. That has the same centred matrix as K, but its functions all vanish at
// a, so none is nearly constant and centring leaves the factor well conditioned.
// Without an intercept there is no anchor, and it is K.
type anchored struct {
	kernel kernel.Kernel
	anchor []float64
	self   float64 // K(a, a)
}

// batch is a set of points, with what an anchored kernel needs to know of them.
type batch struct {
	kernel.Points
	toAnchor []float64 // K(a, xᵢ), or zeros
}

// newAnchored anchors j's kernel at a central row, where the values stay small.
func newAnchored(j job) anchored {
	k := anchored{kernel: j.kernel}
	if !j.intercept {
		return k
	}
	const sample = 128
	step := (j.x.Rows + sample - 1) / sample
	mean := make([]float64, j.x.Cols)
	count := float64((j.x.Rows + step - 1) / step)
	for i := 0; i < j.x.Rows; i += step {
		simd.Axpy(1/count, j.x.Row(i), mean)
	}
	nearest := j.x.Row(0)
	for i := 0; i < j.x.Rows; i += step {
		if floats.Distance(j.x.Row(i), mean, 2) < floats.Distance(nearest, mean, 2) {
			nearest = j.x.Row(i)
		}
	}
	k.anchor = slices.Clone(nearest)
	var self [1]float64
	k.kernel.Diagonal(self[:], kernel.Single(k.anchor))
	k.self = self[0]
	return k
}

// load lays the rows of x out in buf, which takes one coordinate more than x has.
func (k anchored) load(x dense.Matrix, buf *buffer) batch {
	room := buf.matrix(x.Cols+1, x.Rows)
	b := batch{kernel.Transposed(x, room.Data), room.Row(x.Cols)}
	if k.anchor == nil {
		clear(b.toAnchor)
	} else {
		k.kernel.Evaluate(b.toAnchor, k.anchor, b.Points)
	}
	return b
}

// evaluate sets dst[i] to the kernel between xᵢ and at, given K(a, at).
func (k anchored) evaluate(dst, at []float64, toAnchor float64, x batch) {
	k.kernel.Evaluate(dst, at, x.Points)
	if k.anchor != nil {
		simd.Axpy(-1, x.toAnchor, dst)
		simd.Offset(dst, dst, k.self-toAnchor)
	}
}

// anchorDiagonal turns K(xᵢ, xᵢ) into the anchored kernel's diagonal.
func (k anchored) anchorDiagonal(diagonal []float64, x batch) {
	for i, v := range x.toAnchor {
		diagonal[i] = (diagonal[i] - v) + (k.self - v)
	}
}
