package quadrature

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
)

// Rule is the nodes of every cell. It is only read.
type Rule struct {
	Nodes []float64
	// Roots are those of the nodes' weights, which add up to the rows'.
	Roots []float64
	Cells []Cell

	order, turns []int32 // the rows cell by cell, and the inverse of that
	cellOf       []int32 // by turn
}

// A Cell is some rows that lie close together.
type Cell struct {
	Rows []int32
	// Its nodes are those from Lo up to Hi.
	Lo, Hi int
	// Spread has a row for each node, and they are orthonormal. Its transpose takes a function
	// at the nodes to the same at the rows, where both are multiplied by the roots of their weights.
	Spread dense.Matrix

	firstTurn int
}

// Rule returns the rule for rows whose weights have these roots, or are all 1 if that is nil.
func (b Bins) Rule(ctx context.Context, team parallel.Team, roots []float64, progress func(done float64)) (*Rule, error) {
	room, err := panel.Allocate(ctx, Order*b.x.Rows)
	if err != nil {
		return nil, err
	}
	r := b.sort()
	_, most := b.Size()
	found := dense.New(2, most)
	for i, lo := 0, 0; i < len(r.Cells); i++ {
		c := &r.Cells[i]
		c.Lo, c.Spread = lo, dense.Over(min(Order, len(c.Rows)), len(c.Rows), room[Order*c.firstTurn:])
		lo += c.Spread.Rows
	}
	workers := make([]lanczos, team.Workers())
	err = r.Sweep(ctx, team, func(worker, _ int, c *Cell) {
		l := &workers[worker]
		l.load(b.x, roots, c.Rows)
		c.Spread = l.solve(c.Spread, found.Row(0)[c.Lo:], found.Row(1)[c.Lo:])
		progress(float64(c.firstTurn) / float64(b.x.Rows))
	})
	if err != nil {
		return nil, err
	}
	for i := range r.Cells { // a cell of few distinct inputs has fewer nodes than it had room for
		c, lo := &r.Cells[i], len(r.Nodes)
		r.Nodes, r.Roots = append(r.Nodes, found.Row(0)[c.Lo:][:c.Spread.Rows]...), append(r.Roots, found.Row(1)[c.Lo:][:c.Spread.Rows]...)
		c.Lo, c.Hi = lo, len(r.Nodes)
	}
	return r, nil
}

// Groups returns the number of groups in a sweep.
func (r *Rule) Groups() int { return min(len(r.Cells), panel.MaxGroups) }

// Sweep visits every cell. One worker takes a group of them, in order, so sums kept by group do not depend on the team.
func (r *Rule) Sweep(ctx context.Context, team parallel.Team, visit func(worker, group int, c *Cell)) error {
	groups := r.Groups()
	return team.For(ctx, groups, func(worker, group int) {
		for i := group * len(r.Cells) / groups; i < (group+1)*len(r.Cells)/groups && ctx.Err() == nil; i++ {
			visit(worker, group, &r.Cells[i])
		}
	})
}

// TurnOf returns the place of a row when they are taken cell by cell.
func (r *Rule) TurnOf(row int) int { return int(r.turns[row]) }

// Find returns the cell of the row that has some turn, and its place among the cell's rows.
func (r *Rule) Find(turn int) (c *Cell, at int) {
	c = &r.Cells[r.cellOf[turn]]
	return c, turn - c.firstTurn
}

// Bytes returns the memory that r holds.
func (r *Rule) Bytes() int64 {
	const perCell = 96
	return bytesPerRow*int64(len(r.order)) + 16*int64(cap(r.Nodes)) + perCell*int64(len(r.Cells))
}

// Gather copies the cell's entries of v to the start of room, and returns them.
func (c *Cell) Gather(room, v []float64) []float64 {
	room = room[:len(c.Rows)]
	for at, i := range c.Rows {
		room[at] = v[i]
	}
	return room
}

// Scatter is the inverse of Gather.
func (c *Cell) Scatter(v, own []float64) {
	for at, i := range c.Rows {
		v[i] = own[at]
	}
}
