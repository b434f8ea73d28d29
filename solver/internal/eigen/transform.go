package eigen

import (
	"context"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

const (
	// batchCols is the number of eigenvectors that a worker transforms together.
	// It is a multiple of panelCols.
	batchCols = 96

	// batchRows is how much of a batch fits the second-level cache.
	batchRows = 256
)

// transformScratch has room for a batch and its products with a block's
// reflectors, or for filling a block.
func transformScratch(n int) int {
	count := min(n, blockReflectors)
	return max((n+count)*min(batchCols, roundUp(n, panelCols)), 2*count*count)
}

// transform sets the columns of q to the given ones multiplied by all the blocks.
// A batch of columns stays in the product kernel's own layout from the first block
// to the last, so nothing is packed along the way and the workers never meet.
func transform(ctx context.Context, job *job, q dense.Matrix, blocks []block, columns [][]float64) error {
	batches := ceilDiv(len(columns), batchCols)
	return job.team.For(ctx, batches, func(worker, i int) {
		if worker == 0 {
			job.report(transforming, float64(i)/float64(batches))
		}
		// The last batches are the slowest, so they go first.
		j0 := (batches - 1 - i) * batchCols
		j1 := min(j0+batchCols, len(columns))
		x := newBatch(columns[j0:j1], job.scratchFor(worker))
		for _, b := range slices.Backward(blocks) {
			if b.first < x.reach && ctx.Err() == nil {
				x.reflect(b)
			}
		}
		for r := range q.Rows {
			x.entries.GetRow(r, q.Row(r)[j0:j1])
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

func newBatch(columns [][]float64, scratch []float64) batch {
	n, cols := len(columns[0]), roundUp(len(columns), panelCols)
	x := batch{cols: cols, entries: simd.PackedPanels(scratch, n), spare: scratch[n*cols:]}
	for j := 0; j < cols; j += panelCols {
		x.entries.SetPanel(j, columns[j:min(j+panelCols, len(columns))])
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
func (x batch) reflect(b block) {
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
