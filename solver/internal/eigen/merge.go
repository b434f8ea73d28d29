package eigen

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

const (
	// mergeRows is the number of eigenvectors that a worker computes together. It is a multiple of stripRows.
	mergeRows = 144

	// A product takes so many rows and columns of the modes' vectors at once, which the second-level cache holds.
	mergeDepth, mergeCols = 256, 16 * panelCols
)

// mergeScratch has room for the terms of a group and of the nodes, and for their sums over some columns.
func mergeScratch(n int) int { return (min(n, mergeRows) + nodes) * (n + nodes + mergeCols) }

// merger mends tears, one at a time.
type merger struct {
	*conquest
	team   parallel.Team
	worker int // the team's worker 0, in the job's numbering

	live     []mode
	equation secular // by ascending value, like live
	halves   [2]half
}

// half is the modes whose vectors have entries in one half of a range, by ascending value.
type half struct {
	span
	before   []int // how many of them come before each live mode, and at the end how many there are
	poles, z []float64
	vectors  simd.Panels
}

// newMerger returns a merger for ranges of up to n rows.
func (c *conquest) newMerger(team parallel.Team, worker, n int) *merger {
	m := &merger{conquest: c, team: team, worker: worker, live: make([]mode, n), equation: newSecular(n)}
	for i := range m.halves {
		m.halves[i] = half{before: make([]int, n+1), poles: make([]float64, n), z: make([]float64, n)}
	}
	return m
}

// merge solves s, given that its halves are solved.
func (m *merger) merge(ctx context.Context, s span) error {
	modes, rho := m.modes(m.live[:0], s)
	m.live = m.deflate(modes, s)
	m.equation.set(m.live, rho)
	m.arrange(s)

	// Each pass needs all of the one before.
	passes := [...]func(m *merger, group span, worker int){
		(*merger).findRoots, (*merger).gather, (*merger).combine,
	}
	for _, pass := range passes {
		err := m.team.For(ctx, ceilDiv(len(m.live), mergeRows), func(worker, i int) {
			pass(m, span{i * mergeRows, min((i+1)*mergeRows, len(m.live))}, m.worker+worker)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// arrange gives the modes their places in the halves, and finds room for their vectors in
// the rows of the store that belong to s. A mode with entries in both halves took the
// place of two, so the halves' vectors number no more than the rows of s.
func (m *merger) arrange(s span) {
	m.halves[0].span, m.halves[1].span = s.halves()
	free := room(m.job.store.Slice(s.lo, s.hi, 0, m.job.store.Cols).Data)
	for i, absent := range [...]side{lowerOnly, upperOnly} {
		h, count := &m.halves[i], 0
		for j, mode := range m.live {
			if mode.side != absent {
				count++
			}
			h.before[j+1] = count
		}
		h.vectors = simd.PackedPanels(free.take(count, roundUp(h.size(), panelCols)).Data, count)
	}
}

func (m *merger) findRoots(group span, _ int) {
	for j := group.lo; j < group.hi; j++ {
		m.equation.solve(j)
	}
}

// gather copies a group of modes to their places, which frees their rows of zt.
func (m *merger) gather(group span, _ int) {
	for j := group.lo; j < group.hi; j++ {
		mode := m.live[j]
		z := math.Copysign(math.Sqrt(m.equation.impliedWeight(j)), mode.z)
		for i := range m.halves {
			if h := &m.halves[i]; h.before[j] < h.before[j+1] {
				h.poles[h.before[j]], h.z[h.before[j]] = mode.value, z
				h.vectors.SetRow(h.before[j], m.zt.Row(mode.row)[h.lo:h.hi])
			}
		}
	}
}

// combine computes the eigenpairs for a group of roots. In the basis of the modes,
// the eigenvector of the root x is proportional to zᵢ/(valueᵢ − x).
func (m *merger) combine(group span, worker int) {
	near := m.equation.neighbourhoodOf(group)
	for i := range m.halves {
		m.combineHalf(&m.halves[i], group, near, m.job.scratchFor(worker))
	}
	for j := group.lo; j < group.hi; j++ {
		row := m.live[j].row
		vector := m.zt.Row(row)[m.halves[0].lo:m.halves[1].hi]
		simd.Scale(1/math.Sqrt(simd.Dot(vector, vector)), vector)
		m.values[row] = m.equation.origins[j] + m.equation.offsets[j]
	}
}

// combineHalf sets one half of a group's eigenvectors, up to their lengths.
func (m *merger) combineHalf(h *half, group span, near neighbourhood, free room) {
	count, from, to := h.before[len(m.live)], h.before[near.lo], h.before[near.hi]
	far := [...]span{{0, from}, {to, count}}
	terms, shares, atNodes := free.take(group.size(), to-from), free.take(group.size(), nodes), free.take(nodes, count)
	for r := range group.size() {
		origin, offset := m.equation.origins[group.lo+r], m.equation.offsets[group.lo+r]
		row, z := terms.Row(r), h.z[from:to]
		for i, pole := range h.poles[from:to] {
			row[i] = z[i] / (pole - origin - offset) // in this order, which keeps every digit near the origin
		}
		if to-from < count {
			m.interpolant.shares(shares.Row(r), near, origin, offset)
		}
	}
	for _, s := range far {
		for i := s.lo; i < s.hi; i++ {
			m.interpolant.terms(atNodes.Data[i:], count, near, h.poles[i], h.z[i])
		}
	}

	for j := 0; j < h.size(); j += mergeCols {
		cols, free := min(mergeCols, h.size()-j), free
		sums := free.take(group.size(), cols)
		clear(sums.Data)
		addProduct(simd.RowPanels(sums.Data, cols), terms, h.vectors, from, j, cols)
		if to-from < count {
			farSums := simd.PackedPanels(free.take(nodes, mergeCols).Data, nodes)
			clear(farSums.Data)
			for _, s := range far {
				addProduct(farSums, atNodes.Slice(0, nodes, s.lo, s.hi), h.vectors, s.lo, j, cols)
			}
			addProduct(simd.RowPanels(sums.Data, cols), shares, farSums, 0, 0, cols)
		}
		for r, mode := range m.live[group.lo:group.hi] {
			copy(m.zt.Row(mode.row)[h.lo+j:], sums.Row(r))
		}
	}
}

// addProduct adds to c the product of a and so many columns of b from (i, j) on.
func addProduct(c simd.Panels, a dense.Matrix, b simd.Panels, i, j, cols int) {
	p := simd.Product{Rows: a.Rows, Cols: cols, Alpha: 1, Beta: 1, C: c}
	for l := 0; l < a.Cols; l += mergeDepth {
		p.Depth, p.A, p.B = min(mergeDepth, a.Cols-l), simd.RowStrips(a.Data[l:], a.Stride), b.From(i+l, j)
		p.Compute()
	}
}
