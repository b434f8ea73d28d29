package solver

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/quadrature"
	"regpath/solver/internal/simd"
)

// This file is the route for many rows of one input under a smooth kernel. Nodes stand for the rows,
// to within rounding, and the low-rank route decomposes those as a small weighted problem.

const (
	// cellsPerWidth makes a cell so short that the product of any two functions in the kernel's space,
	// of norm 1, is within about ε of a polynomial that its nodes determine.
	cellsPerWidth = 6
	// A stretch of that length adds about so much to the rank.
	rankPerCell = 0.55
	// Fewer stretches than this have a rank so low that the rows are no more work than their cells.
	leastCells = 24
	// The route is taken only if a node stands for so many rows.
	leastRowsPerNode = 4
	// A row shares the rounding errors of its cell, which would swamp one much lighter than this.
	leastCondensedWeight = 1e-6
)

// condensation is a plan to decompose the nodes of some bins.
type condensation struct {
	bins quadrature.Bins
	plan
}

// condense returns the plan for a job's nodes, unless they would save little or are not likely to be exact.
func (pl plan) condense(j job) (c condensation, ok bool) {
	width := kernel.Smoothness(j.kernel)
	if j.x.Cols != 1 || j.x.Rows <= UncappedRows || width == 0 || j.weights.each != nil && floats.Min(j.weights.each) < leastCondensedWeight {
		return c, false
	}
	if c.bins, ok = quadrature.Count(j.x, width/cellsPerWidth); !ok {
		return c, false
	}
	occupied, nodes := c.bins.Size()
	if occupied < leastCells || nodes*leastRowsPerNode > j.x.Rows {
		return c, false
	}
	bytes := func(pl plan) int64 {
		const vectorsOfRows, vectorsOfNodes = 3, 1
		own := vectorsOfRows*j.x.Rows + (vectorsOfNodes+pl.rank)*nodes + int(pl.team)*(quadrature.Order+1)*quadrature.Height
		return c.bins.Bytes(int(pl.team)) + shape{nodes, 1, true}.bytes(pl) + j.weights.bytes() + 8*int64(own)
	}
	c.rank = pl.limits.rankWithin(min(pl.limits.rank, nodes), bytes)
	if float64(c.rank) < rankPerCell*float64(occupied) {
		return c, false
	}
	c.team = pl.limits.teamWithin(c.plan, bytes)
	return c, true
}

func (c condensation) modes(ctx context.Context, j job, progress stage) (modes, error) {
	j.team = c.team
	rule, err := c.bins.Rule(ctx, j.team, j.weights.roots, progress.part(0, 0.3).reach)
	if err != nil {
		return modes{}, err
	}
	q, n := &condensed{rule: rule, team: j.team}, len(rule.Nodes)
	shrink := math.Sqrt(float64(n) / float64(j.x.Rows))
	small := j
	small.x, small.weights.roots = dense.Over(n, 1, rule.Nodes), floats.ScaleTo(make([]float64, n), shrink, rule.Roots)
	small.weights.each = floats.MulTo(make([]float64, n), small.weights.roots, small.weights.roots)
	f, err := factorize(ctx, small, c.plan, progress.part(0.3, 0.5))
	if err != nil {
		return modes{}, err
	}
	var witnesses witnesses
	if !f.exact() {
		witnesses = witnessesFrom(rule, f.leftover, j)
	}
	out, err := f.modes(ctx, progress.part(0.5, 0.9))
	if err != nil {
		return modes{}, err
	}

	q.atNodes = dense.New(n, len(out.values))
	for a := range n {
		copy(q.atNodes.Row(a), out.q.row(q.atNodes.Row(a), a))
	}
	out.extension.(*pivotExtension).rotation.Scale(shrink)
	out.q, out.weights, out.constant, out.witnesses = q, j.weights, out.constant*shrink, witnesses
	out.outside, err = q.outside(ctx, j)
	return out, err
}

// witnessesFrom draws rows by the leftover diagonal at the nodes.
func witnessesFrom(rule *quadrature.Rule, atNodes []float64, j job) witnesses {
	leftover, room := make([]float64, j.x.Rows), make([]float64, quadrature.Height)
	weighted := floats.MulTo(make([]float64, len(atNodes)), atNodes, rule.Roots)
	var trace float64
	for _, c := range rule.Cells {
		own := room[:len(c.Rows)]
		clear(own)
		simd.Combine(own, c.Spread.Data, c.Spread.Stride, weighted[c.Lo:c.Hi])
		for at, i := range c.Rows {
			leftover[i] = own[at] / j.weights.root(int(i))
			trace += max(leftover[i], 0)
		}
	}
	return drawWitnesses(leftover, trace)
}
