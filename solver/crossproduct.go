package solver

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
)

// gramTile is the most columns of L on either side of a tile of LᵀL.
const gramTile = 288

// tile is rows [i0, i1) and columns [j0, j1) of a matrix.
type tile struct{ i0, i1, j0, j1 int }

// upperTiles covers the upper triangle of an n×n matrix.
func upperTiles(n int) []tile {
	var tiles []tile
	for i := 0; i < n; i += gramTile {
		for j := i; j < n; j += gramTile {
			tiles = append(tiles, tile{i, min(i+gramTile, n), j, min(j+gramTile, n)})
		}
	}
	return tiles
}

// gramGroups is the number of partial sums of LᵀL: enough to occupy many cores
// when there are few tiles.
func gramGroups(layout panel.Layout, rank int) int {
	const tasks = 32
	across := max(1, (rank+gramTile-1)/gramTile)
	return max(1, min(tasks/(across*(across+1)/2), layout.Panels()/4))
}

// gram returns the upper triangle of LᵀL, with means taken from L's columns.
func (f *factor) gram(ctx context.Context, means []float64, progress stage) (dense.Matrix, error) {
	r, tiles := f.rank, upperTiles(f.rank)
	groups := gramGroups(f.l.Layout, r)
	partial := dense.New(groups, r*r)
	tasks := groups * len(tiles)
	err := f.team.For(ctx, tasks, func(worker, task int) {
		s, t, group := &f.scratch[worker], tiles[task%len(tiles)], task/len(tiles)
		sum := dense.Over(r, r, partial.Row(group)).Slice(t.i0, t.i1, t.j0, t.j1)
		f.l.Walk(ctx, group, groups, func(p panel.Panel) {
			left := f.centred(&s.in, p, means, t.i0, t.i1)
			if t.i0 == t.j0 {
				addUpperProduct(&s.Workspace, sum, left)
			} else {
				s.Mul(sum, 1, left.View(), f.centred(&s.out, p, means, t.j0, t.j1).T(), 1)
			}
		})
		progress.reach(float64(task+1) / float64(tasks))
	})
	return dense.Over(r, r, addRows(partial)), err
}

// addUpperProduct adds a·aᵀ to at least the upper triangle of sum.
func addUpperProduct(w *dense.Workspace, sum, a dense.Matrix) {
	const strip = 72
	n := a.Rows
	for lo := 0; lo < n; lo += strip {
		hi := min(lo+strip, n)
		w.Mul(sum.Slice(lo, hi, lo, n), 1, rowRange(a, lo, hi).View(), rowRange(a, lo, n).T(), 1)
	}
}

// centred returns, in buf, rows [lo, hi) of Lᵀ at a panel, less their means and times the roots of the weights.
func (f *factor) centred(buf *buffer, p panel.Panel, means []float64, lo, hi int) dense.Matrix {
	lt := buf.matrix(hi-lo, p.Rows())
	for j := lo; j < hi; j++ {
		simd.Offset(lt.Row(j-lo), f.l.Column(p, j), -means[j])
		f.weights.scale(lt.Row(j-lo), p.Lo)
	}
	return lt
}
