package svm

import (
	"cmp"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// seed fills an empty basis with the weights between their bounds, several times
// faster than driving each would. Those that are nearly dependent are left to be
// driven. Those nearest a bound come last, where leaving costs the least.
func (p *pivoter) seed() {
	const (
		block       = 24
		independent = 1e-7 // the least pivot, as a share of the diagonal
	)
	clearance := func(i int) float64 { return min(p.reach(i, 1), p.reach(i, -1)) }
	free := slices.DeleteFunc(slices.Clone(p.Rows), func(i int) bool { return clearance(i) == 0 })
	slices.SortFunc(free, func(i, j int) int { return cmp.Compare(clearance(j), clearance(i)) })
	free = free[:min(len(free), p.room)]

	columns := dense.New(block, len(free))
	for rows := range slices.Chunk(free, block) {
		if !p.k.Lasts() {
			break
		}
		solved := len(p.basis)
		for n, j := range rows {
			p.gather(columns.Row(n)[:0], j)
		}
		p.factor.SolveRows(columns.Slice(0, len(rows), 0, solved))
		p.k.Spend(len(rows) * solved * (solved/2 + 8))
		for n, j := range rows {
			u, own := p.gather(columns.Row(n)[:solved], j), p.k.Diagonal[j]+p.lift
			p.factor.SolveTransposedFrom(u, solved)
			if pivot := own - simd.Dot(u, u); pivot > independent*max(own, p.k.Scale) {
				p.join(j, u, pivot)
			}
		}
	}
	p.settle()
}

// gather completes u as column j of K + lift on the basis.
func (p *pivoter) gather(u []float64, j int) []float64 {
	column := p.k.Column(j)
	for _, i := range p.basis[len(u):] {
		u = append(u, column[i]+p.lift)
	}
	return u
}

// settle takes the basis to its minimum by Newton steps. Weights that meet a bound
// on the way leave it.
func (p *pivoter) settle() {
	var pull []float64 // beyond the level, in R's coordinates
	for _, i := range p.basis {
		pull = append(pull, p.pull[i]-p.level)
	}
	p.factor.SolveTransposed(pull)
	for len(p.basis) > 0 && p.k.Lasts() {
		if p.Intercept {
			rise := simd.Dot(p.ones, pull) / simd.Dot(p.ones, p.ones)
			simd.Axpy(-rise, p.ones, pull)
			p.level += rise
		}
		p.direction = append(p.direction[:0], pull...)
		p.factor.Solve(p.direction)
		p.k.Spend(len(pull) * len(pull))
		length, blocker := p.advance(1)
		if blocker < 0 {
			break
		}
		simd.Scale(1-length, pull)
		pull = p.leave(blocker, pull)
	}
	p.flush()
}
