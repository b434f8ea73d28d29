package solver

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// anchored is the kernel that the low-rank route factors.
//
// With an intercept it is K(x, y) − K(x, a) − K(a, y) + K(a, a) for one row a, the
// anchor. That has the same centred matrix as K, but its functions all vanish at
// a, so none is nearly constant and centring leaves the factor well conditioned.
// Without an intercept there is no anchor, and it is K.
type anchored struct {
	kernel Kernel
	anchor []float64
	self   float64 // K(a, a)
}

// batch is a set of points, with what an anchored kernel needs to know of them.
type batch struct {
	points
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
	k.kernel.diagonal(self[:], points{dense.Over(len(mean), 1, k.anchor)})
	k.self = self[0]
	return k
}

// load lays the rows of x out in buf, which must hold x.Rows·(x.Cols + 1) numbers.
func (k anchored) load(x dense.Matrix, buf []float64) batch {
	b := batch{transposed(x, buf[x.Rows:]), buf[:x.Rows]}
	if k.anchor == nil {
		clear(b.toAnchor)
	} else {
		k.kernel.evaluate(b.toAnchor, k.anchor, b.points)
	}
	return b
}

// evaluate sets dst[i] to the kernel between xᵢ and at, given K(a, at).
func (k anchored) evaluate(dst, at []float64, toAnchor float64, x batch) {
	k.kernel.evaluate(dst, at, x.points)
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

// pivotBlock is the pivots of one round: what it takes to compute the next few
// columns of the factor L at any point.
type pivotBlock struct {
	x        dense.Matrix // a pivot a row
	toAnchor []float64
	l        dense.Matrix // their rows of L, whose last columns are lower triangular
}

// columns returns the range of L's columns that b adds.
func (b pivotBlock) columns() (lo, hi int) { return b.l.Cols - b.l.Rows, b.l.Cols }

// extend fills b's rows of lt, which is Lᵀ at x, from the rows before them.
func (b pivotBlock) extend(ctx context.Context, w *dense.Workspace, k anchored, x batch, lt dense.Matrix) {
	const depth = 1024 // of a product, between looks at ctx

	lo, hi := b.columns()
	fresh := rowRange(lt, lo, hi)
	for i := range fresh.Rows {
		k.evaluate(fresh.Row(i), b.x.Row(i), b.toAnchor[i], x)
	}
	for from := 0; from < lo && ctx.Err() == nil; from += depth {
		to := min(from+depth, lo)
		w.Mul(fresh, -1, b.l.Slice(0, b.l.Rows, from, to).View(), rowRange(lt, from, to).View(), 1)
	}
	triangle.SolveLower(w, b.l.Slice(0, b.l.Rows, lo, hi), fresh)
}

// scratch is one worker's room for a panel of points and of L.
type scratch struct {
	dense.Workspace
	points, in, out []float64
}

// scratchPad hands each worker its scratch, made on first use.
type scratchPad struct {
	height, inputs, rank int
	workers              []*scratch
}

func newScratchPad(team parallel.Team, x dense.Matrix, rank int) scratchPad {
	return scratchPad{min(x.Rows, panel.Height), x.Cols, rank, make([]*scratch, team.Workers())}
}

func (p scratchPad) of(worker int) *scratch {
	if p.workers[worker] == nil {
		p.workers[worker] = &scratch{
			points: make([]float64, p.height*(p.inputs+1)),
			in:     make([]float64, p.height*p.rank),
			out:    make([]float64, p.height*p.rank),
		}
	}
	return p.workers[worker]
}
