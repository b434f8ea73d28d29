// Package quadrature lets a few weighted nodes stand for many rows of one input.
//
// The rows are put in short cells, and each cell gets Gauss's rule for its own rows. A function that is smooth over
// a cell is then known at the rows from its values at the nodes, and so are its sums of squares.
package quadrature

import (
	"math"

	"regpath/solver/internal/dense"
)

const (
	// Order is the most nodes in a cell. What they miss of a function is what a polynomial of one degree less does.
	Order = 12
	// Height is the most rows in a cell, which then fits the second-level cache.
	Height = 2400

	bytesPerRow = 8*Order + 3*4 // its spread, and three indices
)

// Bins counts the rows in each of some equal stretches of the input.
type Bins struct {
	x            dense.Matrix
	least, scale float64
	counts       []int32
}

// Count bins the one column of x by stretches of some length. It declines inputs that are so many
// of those from 0 that rounding a node to a float64 would move it noticeably.
func Count(x dense.Matrix, length float64) (b Bins, ok bool) {
	const farthest = 1 << 15

	least, most := math.Inf(1), math.Inf(-1)
	for i := range x.Rows {
		v := x.Data[i*x.Stride]
		if v < least {
			least = v
		}
		if v > most {
			most = v
		}
	}
	b = Bins{x: x, least: least, scale: 1 / length}
	if !(max(-least, most)*b.scale <= farthest) || !(most-least <= math.MaxFloat64) || x.Rows > math.MaxInt32 {
		return Bins{}, false
	}
	b.counts = make([]int32, int((most-least)*b.scale)+1)
	for i := range x.Rows {
		b.counts[b.of(i)]++
	}
	return b, true
}

func (b Bins) of(row int) int { return int((b.x.Data[row*b.x.Stride] - b.least) * b.scale) }

// Size returns the number of stretches that hold a row, and the most nodes that a rule for them has.
func (b Bins) Size() (occupied, nodes int) {
	for _, count := range b.counts {
		occupied += min(int(count), 1)
		nodes += int(count)/Height*Order + min(int(count)%Height, Order)
	}
	return occupied, nodes
}

// Bytes bounds what b holds, and what so many workers allocate to make its rule.
func (b Bins) Bytes(workers int) int64 {
	const perNode, perWorker = 128, 8 * (Order + 4) * Height
	_, nodes := b.Size()
	return 8*int64(len(b.counts)) + bytesPerRow*int64(b.x.Rows) + perNode*int64(nodes) + perWorker*int64(workers)
}

// sort returns a rule whose cells have only their rows.
func (b Bins) sort() *Rule {
	_, nodes := b.Size()
	r := &Rule{
		Nodes: make([]float64, 0, nodes), Roots: make([]float64, 0, nodes),
		order: make([]int32, b.x.Rows), turns: make([]int32, b.x.Rows), cellOf: make([]int32, b.x.Rows),
	}
	next, first, cells := make([]int32, len(b.counts)), 0, 0
	for _, count := range b.counts {
		cells += (int(count) + Height - 1) / Height
	}
	r.Cells = make([]Cell, 0, cells)
	for bin, count := range b.counts {
		next[bin] = int32(first)
		for end := first + int(count); first < end; {
			c := Cell{Rows: r.order[first:min(first+Height, end)], firstTurn: first}
			for range c.Rows {
				r.cellOf[first] = int32(len(r.Cells))
				first++
			}
			r.Cells = append(r.Cells, c)
		}
	}
	for i := range b.x.Rows {
		turn := &next[b.of(i)]
		r.order[*turn], r.turns[i] = int32(i), *turn
		*turn++
	}
	return r
}
