package eigen

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// mergeRows is the number of eigenvectors that a worker computes together. It is
// a multiple of stripRows.
const mergeRows = 48

// mergeScratch has room for such a group in the basis of the modes and in the
// standard one.
func mergeScratch(n int) int { return 2 * min(n, mergeRows) * n }

// merger mends tears, one at a time.
type merger struct {
	*conquest
	team   parallel.Team
	worker int // the team's worker 0, in the job's numbering

	live     []mode
	equation secular // by ascending value, like live

	// The modes are placed by side, so that those with entries in the upper half are
	// the first ones, and those with entries in the lower half the last.
	place        []int         // for each of live
	poles, z     []float64     // by place
	upper, lower *dense.Packed // the halves of their vectors, by place
	lowerFrom    int           // the first place in lower
	upperTo      int           // the first place that is not in upper
}

// newMerger returns a merger for ranges of up to n rows.
func (c *conquest) newMerger(team parallel.Team, worker, n int) *merger {
	return &merger{
		conquest: c, team: team, worker: worker,
		live: make([]mode, n), equation: newSecular(n),
		place: make([]int, n), poles: make([]float64, n), z: make([]float64, n),
	}
}

// merge solves s, given that its halves are solved.
func (m *merger) merge(ctx context.Context, s span) error {
	modes, rho := m.modes(m.live[:0], s)
	m.live = m.deflate(modes, s)
	m.equation.set(m.live, rho)
	m.arrange(s)

	// Each pass needs all of the one before.
	passes := [...]func(m *merger, s, group span, worker int){
		(*merger).findRoots, (*merger).gather, (*merger).combine,
	}
	for _, pass := range passes {
		err := m.team.For(ctx, ceilDiv(len(m.live), mergeRows), func(worker, i int) {
			pass(m, s, span{i * mergeRows, min((i+1)*mergeRows, len(m.live))}, m.worker+worker)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// arrange gives the modes their places, and finds room for their vectors in the
// rows of the store that belong to s. A mode with entries in both halves took the
// place of two, so the halves' vectors number no more than the rows of s.
func (m *merger) arrange(s span) {
	var count [3]int
	for _, mode := range m.live {
		count[mode.side]++
	}
	m.lowerFrom, m.upperTo = count[upperOnly], count[upperOnly]+count[bothHalves]
	next := [3]int{upperOnly: 0, bothHalves: m.lowerFrom, lowerOnly: m.upperTo}
	for i, mode := range m.live {
		m.place[i] = next[mode.side]
		next[mode.side]++
	}
	upper, lower := s.halves()
	free := m.job.store.Slice(s.lo, s.hi, 0, m.job.store.Cols).Data
	m.upper, free = dense.PackedOver(m.upperTo, upper.size(), free)
	m.lower, _ = dense.PackedOver(len(m.live)-m.lowerFrom, lower.size(), free)
}

func (m *merger) findRoots(_, group span, _ int) {
	for j := group.lo; j < group.hi; j++ {
		m.equation.solve(j)
	}
}

// gather copies a group of modes to their places, which frees their rows of zt.
func (m *merger) gather(s, group span, _ int) {
	upper, lower := s.halves()
	for i := group.lo; i < group.hi; i++ {
		mode, at := m.live[i], m.place[i]
		m.poles[at], m.z[at] = mode.value, math.Copysign(math.Sqrt(m.equation.impliedWeight(i)), mode.z)
		if mode.side != lowerOnly {
			m.upper.SetRow(at, m.zt.Row(mode.row)[upper.lo:])
		}
		if mode.side != upperOnly {
			m.lower.SetRow(at-m.lowerFrom, m.zt.Row(mode.row)[lower.lo:])
		}
	}
}

// combine computes the eigenpairs for a group of roots. In the basis of the modes,
// the eigenvector of the root x is proportional to zᵢ/(valueᵢ − x).
func (m *merger) combine(s, group span, worker int) {
	rows, k, scratch := group.size(), len(m.live), m.job.scratchFor(worker)
	u, vectors := dense.Over(rows, k, scratch), dense.Over(rows, s.size(), scratch[rows*k:])
	origins, offsets := m.equation.origins[group.lo:], m.equation.offsets[group.lo:]
	for r := range rows {
		terms := u.Row(r)
		simd.PoleTerms(terms, m.poles[:k], m.z, origins[r], offsets[r])
		simd.Scale(1/math.Sqrt(simd.Dot(terms, terms)), terms)
	}
	var w dense.Workspace
	upper, _ := s.halves()
	w.MulPacked(vectors.Slice(0, rows, 0, upper.size()), 1, u.Slice(0, rows, 0, m.upperTo).View(), m.upper, 0)
	w.MulPacked(vectors.Slice(0, rows, upper.size(), s.size()), 1, u.Slice(0, rows, m.lowerFrom, k).View(), m.lower, 0)
	for r, mode := range m.live[group.lo:group.hi] {
		m.values[mode.row] = origins[r] + offsets[r]
		copy(m.zt.Row(mode.row)[s.lo:], vectors.Row(r))
	}
}
