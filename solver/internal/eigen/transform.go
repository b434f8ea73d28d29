package eigen

import (
	"context"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

const (
	// batchCols is the number of eigenvectors that a worker transforms together.
	// It is a multiple of the widest tile, which has four panels.
	batchCols = 8 * panelCols

	// batchRows is how much of a batch fits the second-level cache.
	batchRows = 256
)

// transformScratch has room for a batch and its products with a block's
// reflectors, or for filling a block.
func transformScratch(n int) int {
	return max((n+simd.StairRows+blockReflectors)*min(batchCols, roundUp(n, panelCols)), 2*blockReflectors*blockReflectors)
}

// eachBatch visits some columns in batches, with the index of each one's first. A batch stays in the
// kernels' own layout throughout its visit, so nothing is packed along the way and the workers never meet.
func eachBatch(ctx context.Context, job *job, s stage, columns [][]float64, visit func(x *batch, lo, hi int)) error {
	batches := ceilDiv(len(columns), batchCols)
	return job.team.For(ctx, batches, func(worker, i int) {
		if worker == 0 {
			job.report(s, float64(i)/float64(batches))
		}
		lo := (batches - 1 - i) * batchCols // the last batches are the slowest, so they go first
		hi := min(lo+batchCols, len(columns))
		visit(newBatch(columns[lo:hi], job.scratchFor(worker)), lo, hi)
	})
}

// transform sets the columns of q to the given ones multiplied by any G, and then by H. It may overwrite those.
// The store has room for only one of the two, and q is not written before H is there.
func (d *Decomposition) transform(ctx context.Context, job *job, q dense.Matrix, columns [][]float64) error {
	if job.banded {
		if err := (sweeps{d.h.v}).transform(ctx, job, columns); err != nil {
			return err
		}
	}
	blocks, err := d.h.blocks(ctx, job)
	if err != nil {
		return err
	}
	return eachBatch(ctx, job, applyingH, columns, func(x *batch, lo, hi int) {
		for _, b := range slices.Backward(blocks) {
			if b.first < x.reach && ctx.Err() == nil {
				x.reflect(b)
			}
		}
		for r := range q.Rows {
			x.entries.GetRow(r, q.Row(r)[lo:hi])
		}
	})
}

// transform multiplies the columns by G, in place.
func (g sweeps) transform(ctx context.Context, job *job, columns [][]float64) error {
	flights, err := g.flights(ctx, job)
	if err != nil {
		return err
	}
	return eachBatch(ctx, job, applyingG, columns, func(x *batch, lo, hi int) {
		for i := 0; i < len(flights) && ctx.Err() == nil; i++ {
			x.applyFlight(flights[i])
		}
		for j := lo; j < hi; j += panelCols {
			x.entries.GetPanel(j-lo, columns[j:min(j+panelCols, hi)])
		}
	})
}

// batch is a group of eigenvectors on their way from Z to Q.
type batch struct {
	cols    int // a multiple of panelCols
	reach   int // the rows from here on began as zero, to rounding
	entries simd.Panels
	spare   []float64
}

func newBatch(columns [][]float64, scratch []float64) *batch {
	n, cols := len(columns[0]), roundUp(len(columns), panelCols)
	padded := n + simd.StairRows // the lowest stairs reach beyond the matrix
	x := &batch{cols: cols, entries: simd.PackedPanels(scratch, padded), spare: scratch[padded*cols:]}
	for j := 0; j < cols; j += panelCols {
		x.entries.SetPanel(j, columns[j:min(j+panelCols, len(columns))])
		clear(x.entries.From(n, j).Data[:simd.StairRows*panelCols])
	}
	for _, column := range columns {
		x.reach = max(x.reach, reach(column))
	}
	return x
}

// reach returns the length of a unit vector without its tail of norm ε. Blocks
// that act only on the tail can be skipped. The leading eigenvectors of a Gram
// matrix have long tails, since the reduction finds them first, as Lanczos would.
func reach(x []float64) int {
	var tail float64
	for i, v := range slices.Backward(x) {
		if tail += v * v; tail > epsilon*epsilon {
			return i + 1
		}
	}
	return 0
}

// reflect adds u·(vt·x) to x.
func (x *batch) reflect(b block) {
	count, m := b.vt.Rows, b.vt.Cols
	y := simd.PackedPanels(x.spare, count)
	p := simd.Product{Rows: count, Cols: x.cols, Alpha: 1, C: y}
	for l := 0; l < m; l += batchRows {
		p.Depth = min(batchRows, m-l)
		p.A, p.B = simd.RowStrips(b.vt.Data[l:], b.vt.Stride), x.entries.From(b.first+l, 0)
		p.Compute()
		p.Beta = 1
	}
	p = simd.Product{
		Rows: m, Cols: x.cols, Depth: count, Alpha: 1, Beta: 1,
		A: simd.RowStrips(b.u.Data, b.u.Stride), B: y, C: x.entries.From(b.first, 0),
	}
	p.Compute()
}
