package eigen

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// blockReflectors is the number of reflectors applied to the eigenvectors at
// once. It is a multiple of stripRows.
const blockReflectors = 48

// reflectors is the product H = H₀·H₁⋯, where Hₖ = I − tau[k]·vₖ·vₖᵀ. Row k of v
// holds vₖ from column k+offset on; before that vₖ is zero.
type reflectors struct {
	v      dense.Matrix
	tau    []float64
	offset int
}

// householder replaces x by the v with v[0] = 1 for which I − tau·v·vᵀ maps x to
// (beta, 0, …, 0). x comes from a scaled matrix.
func householder(x []float64) (beta, tau float64) {
	alpha, tail := x[0], x[1:]
	x[0] = 1
	square := simd.Dot(tail, tail)
	if square < negligible*negligible {
		clear(tail)
		return alpha, 0
	}
	beta = -math.Copysign(math.Sqrt(alpha*alpha+square), alpha)
	simd.Scale(1/(alpha-beta), tail)
	return beta, (beta - alpha) / beta
}

// block is a product of consecutive reflectors, written I + u·vt. It acts on the
// rows from first on.
type block struct {
	first int
	u, vt dense.Matrix
}

// blocks returns H as a product of blocks, which lie in the job's store.
func (h reflectors) blocks(ctx context.Context, job *job) ([]block, error) {
	var blocks []block
	free := room(job.store.Data)
	for first := h.offset; first < job.n; first += blockReflectors {
		m := job.n - first
		count := min(blockReflectors, m)
		blocks = append(blocks, block{first, free.take(m, count), free.take(count, m)})
	}
	spaces := make([]dense.Workspace, job.team.Workers())
	return blocks, job.team.For(ctx, len(blocks), func(worker, b int) {
		h.fill(blocks[b], &spaces[worker], job.scratchFor(worker))
	})
}

// fill computes a block.
func (h reflectors) fill(b block, w *dense.Workspace, free room) {
	count := b.vt.Rows
	for j := range count {
		clear(b.vt.Row(j)[:j])
		copy(b.vt.Row(j)[j:], h.v.Row(b.first - h.offset + j)[b.first+j:])
	}
	gram, t := free.take(count, count), free.take(count, count)
	w.Mul(gram, 1, b.vt.View(), b.vt.T(), 0)
	couple(t, gram, h.tau[b.first-h.offset:][:count])
	w.Mul(b.u, 1, b.vt.T(), t.View(), 0)
}

// couple sets t to the upper triangular T for which the product of some reflectors, the columns
// of V, is I + V·T·Vᵀ. Each of its columns follows from the earlier ones and the lower triangle of VᵀV.
func couple(t, gram dense.Matrix, taus []float64) {
	clear(t.Data)
	for j, tau := range taus {
		for i := range j {
			t.Set(i, j, -tau*simd.Dot(t.Row(i)[i:j], gram.Row(j)[i:j]))
		}
		t.Set(j, j, -tau)
	}
}
