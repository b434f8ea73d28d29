package solver

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// pivotBlock is the pivots of one round: what it takes to compute the next few
// columns of the factor L at any point.
type pivotBlock struct {
	x        dense.Matrix // a pivot a row
	toAnchor []float64
	l        dense.Matrix // their rows of L, whose last columns are lower triangular
}

// columns returns the range of L's columns that b adds.
func (b pivotBlock) columns() (lo, hi int) { return b.l.Cols - b.l.Rows, b.l.Cols }

// extend fills b's rows of Lᵀ at x from the rows before them. lt holds the rows of each block, and ends with b's.
func (b pivotBlock) extend(ctx context.Context, w *dense.Workspace, k anchored, x batch, lt []dense.Matrix) {
	for i := range b.x.Rows {
		k.evaluate(lt[len(lt)-1].Row(i), b.x.Row(i), b.toAnchor[i], x)
	}
	b.eliminate(ctx, w, lt)
}

// eliminate is extend once b's rows hold the kernel at its pivots.
func (b pivotBlock) eliminate(ctx context.Context, w *dense.Workspace, lt []dense.Matrix) {
	fresh, lo := lt[len(lt)-1], 0
	for _, earlier := range lt[:len(lt)-1] {
		if ctx.Err() != nil {
			return
		}
		w.Mul(fresh, -1, b.l.Slice(0, b.l.Rows, lo, lo+earlier.Rows).View(), earlier.View(), 1)
		lo += earlier.Rows
	}
	triangle.SolveLower(w, b.l.Slice(0, b.l.Rows, lo, b.l.Cols), fresh)
}

// pivotExtension evaluates the eigenvectors at new points from the pivots alone, by
// the very steps that gave them at the rows.
type pivotExtension struct {
	anchored anchored
	blocks   []pivotBlock
	means    []float64 // of L's columns, or zeros without an intercept
	rotation *dense.Packed
}

// byBlock cuts Lᵀ into the rows of each block.
func (b *pivotExtension) byBlock(lt dense.Matrix) []dense.Matrix {
	pieces := make([]dense.Matrix, len(b.blocks))
	for i, block := range b.blocks {
		lo, hi := block.columns()
		pieces[i] = rowRange(lt, lo, hi)
	}
	return pieces
}

func (b *pivotExtension) evaluate(ctx context.Context, team parallel.Team, x, q dense.Matrix, prior []float64) error {
	scratch := newScratch(team, x, len(b.means))
	return panel.Layout(x.Rows).Sweep(ctx, team, func(worker int, p panel.Panel) {
		s, d := &scratch[worker], p.Of(prior)
		at, lt := b.anchored.load(rowRange(x, p.Lo, p.Hi), &s.points), s.in.matrix(len(b.means), p.Rows())
		for i, pieces := 0, b.byBlock(lt); i < len(pieces) && ctx.Err() == nil; i++ {
			b.blocks[i].extend(ctx, &s.Workspace, b.anchored, at, pieces[:i+1])
		}
		b.anchored.kernel.Diagonal(d, at.Points)
		b.anchored.anchorDiagonal(d, at)
		addColumnSquares(d, -1, lt)
		for j, mean := range b.means {
			simd.Offset(lt.Row(j), lt.Row(j), -mean)
		}
		addColumnSquares(d, 1, lt)
		s.MulPacked(ctx, rowRange(q, p.Lo, p.Hi), lt.T(), b.rotation)
	})
}

// rows returns the pivots, and then the anchor if there is one.
func (b *pivotExtension) rows() (coordinates []float64) {
	for _, block := range b.blocks {
		coordinates = append(coordinates, block.x.Data...)
	}
	return append(coordinates, b.anchored.anchor...)
}

func (b *pivotExtension) centres() kernel.Points {
	coordinates, n := b.rows(), len(b.means)+min(len(b.anchored.anchor), 1)
	return kernel.Transposed(dense.Over(n, len(coordinates)/max(n, 1), coordinates), make([]float64, len(coordinates)))
}

func (b *pivotExtension) project(ctx context.Context, _ parallel.Team, sums kernelSums, q dense.Matrix) error {
	var w dense.Workspace
	r := len(b.means)
	lt, toAnchor := dense.New(r, q.Rows), make([]float64, q.Rows)
	if b.anchored.anchor != nil {
		columnOf(toAnchor, sums.atCentres, r)
	}
	pieces := b.byBlock(lt)
	for i, block := range b.blocks {
		lo, hi := block.columns()
		for j := lo; j < hi; j++ {
			simd.Axpy(-1, toAnchor, columnOf(lt.Row(j), sums.atCentres, j))
			simd.Axpy(b.anchored.self-block.toAnchor[j-lo], sums.mass, lt.Row(j))
		}
		block.eliminate(ctx, &w, pieces[:i+1])
	}
	for i, mass := range sums.mass {
		sums.prior[i] += mass * (mass*b.anchored.self - 2*toAnchor[i])
	}
	addColumnSquares(sums.prior, -1, lt)
	for j, mean := range b.means {
		simd.Axpy(-mean, sums.mass, lt.Row(j))
	}
	addColumnSquares(sums.prior, 1, lt)
	w.MulPacked(ctx, q, lt.T(), b.rotation)
	return ctx.Err()
}

// expand puts the weights on the pivots, and then on the anchor if there is one.
func (b *pivotExtension) expand(coordinates []float64) Expansion {
	weights, row := make([]float64, len(b.means)), make([]float64, len(coordinates))
	for i := range weights {
		b.rotation.GetRow(i, row)
		weights[i] = simd.Dot(row, coordinates)
	}
	return b.expandColumns(weights)
}

// expandColumns is expand for weights of L's centred columns, which it overwrites.
func (b *pivotExtension) expandColumns(weights []float64) Expansion {
	e := Expansion{Kernel: sealed{b.anchored.kernel}, Intercept: -simd.Dot(b.means, weights)}
	centres := b.rows()
	for _, block := range slices.Backward(b.blocks) {
		lo, hi := block.columns()
		for j := hi - 1; j >= lo; j-- {
			l := block.l.Row(j - lo)
			weights[j] /= l[j]
			simd.Axpy(-weights[j], l[:j], weights)
			e.Intercept += weights[j] * (b.anchored.self - block.toAnchor[j-lo])
		}
	}
	if b.anchored.anchor != nil {
		weights = append(weights, -simd.Sum(weights))
	}
	e.Weights = weights
	if len(weights) > 0 {
		e.Centres = mat.NewDense(len(weights), len(centres)/len(weights), centres)
	}
	return e
}

func (b *pivotExtension) bytes() int64 {
	words := len(b.means) * (len(b.means) + 1)
	for _, block := range b.blocks {
		words += len(block.x.Data) + len(block.toAnchor) + len(block.l.Data)
	}
	return 8 * int64(words)
}
