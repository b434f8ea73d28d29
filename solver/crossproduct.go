package solver

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
)

// gramTile is the most columns of L on either side of a tile of LᵀL.
const gramTile = 504

// tile is rows [i0, i1) and columns [j0, j1) of a matrix.
type tile struct{ i0, i1, j0, j1 int }

// upperTiles covers the upper triangle of an n×n matrix. Those on the diagonal come last.
func upperTiles(n, side int) []tile {
	var tiles []tile
	for apart := (n - 1) / side * side; apart >= 0; apart -= side {
		for i, j := 0, apart; j < n; i, j = i+side, j+side {
			tiles = append(tiles, tile{i, min(i+side, n), j, min(j+side, n)})
		}
	}
	return tiles
}

// gramGroups is the number of partial sums of LᵀL: enough to occupy many cores
// when there are few tiles.
func gramGroups(layout panel.Layout, rank int) int {
	const most, entries = 32, 3 << 20 // in all the sums together
	return max(1, min(most, entries/max(1, rank*rank), layout.Panels()/4))
}

// gram returns the upper triangle of LᵀL, with means taken from L's columns. Unless v is nil, it also returns Lᵀv.
func (f *factor) gram(ctx context.Context, means, v []float64, progress stage) (dense.Matrix, []float64, error) {
	r, tiles := f.rank, upperTiles(f.rank, gramTile)
	groups := gramGroups(f.l.Layout, r)
	partial, along := dense.New(groups, r*r), groupSums(groups, r)
	tasks := groups * len(tiles)
	err := f.team.For(ctx, tasks, func(worker, task int) {
		s, t, group := &f.scratch[worker], tiles[task/groups], task%groups
		sum := dense.Over(r, r, partial.Row(group)).Slice(t.i0, t.i1, t.j0, t.j1)
		f.l.Walk(ctx, group, groups, func(p panel.Panel) {
			left := f.centred(&s.in, p, means, t.i0, t.i1)
			if t.i0 != t.j0 {
				s.Mul(sum, 1, left.View(), f.centred(&s.out, p, means, t.j0, t.j1).T(), 1)
				return
			}
			s.AddOuter(sum, left)
			for j := 0; j < left.Rows && v != nil; j++ {
				along.Row(group)[t.i0+j] += simd.Dot(left.Row(j), p.Of(v))
			}
		})
		progress.reach(float64(task+1) / float64(tasks))
	})
	return dense.Over(r, r, addRows(partial)), addRows(along), err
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
