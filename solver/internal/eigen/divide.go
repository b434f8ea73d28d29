package eigen

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
)

// soloOrder is the largest range that one worker solves alone.
const soloOrder = 256

// tridiagonal is a symmetric matrix whose entry (i, i+1) is beside[i]. The last
// of beside is 0.
type tridiagonal struct {
	diagonal, beside []float64
}

// conquest solves a tridiagonal matrix by Cuppen's divide and conquer.
//
// Taking |β|·u·uᵀ from the matrix, where β is entry (i, i+1) and u = eᵢ ± eᵢ₊₁, tears
// it in two. It is torn at every i, which leaves a diagonal matrix, and the tears
// are then mended one by one, each joining two solved ranges of rows into one.
type conquest struct {
	job         *job
	interpolant *interpolant
	beside      []float64
	tolerance   float64      // the change to the matrix that one deflation may make
	values      []float64    // the eigenvalues of each solved range, in no order
	zt          dense.Matrix // row i is the eigenvector of values[i], zero outside its range
}

// span is the range of rows [lo, hi).
type span struct{ lo, hi int }

func (s span) size() int { return s.hi - s.lo }

func (s span) halves() (upper, lower span) {
	mid := (s.lo + s.hi) / 2
	return span{s.lo, mid}, span{mid, s.hi}
}

// split halves s until the pieces are no larger than limit. It returns the pieces,
// and the ranges that were halved, each after its own halves.
func (s span) split(limit int) (pieces, halved []span) {
	var visit func(s span)
	visit = func(s span) {
		if s.size() <= limit {
			pieces = append(pieces, s)
			return
		}
		upper, lower := s.halves()
		visit(upper)
		visit(lower)
		halved = append(halved, s)
	}
	visit(s)
	return pieces, halved
}

// solve returns the eigenvalues of t, in no order, and its eigenvectors as rows.
func (t tridiagonal) solve(ctx context.Context, job *job) ([]float64, dense.Matrix, error) {
	c := t.tear(job)
	pieces, halved := span{0, job.n}.split(min(soloOrder, max(1, job.n-job.n/2)))
	err := job.team.For(ctx, len(pieces), func(worker, i int) {
		for r := pieces[i].lo; r < pieces[i].hi; r++ {
			c.zt.Set(r, r, 1)
		}
		m := c.newMerger(1, worker, pieces[i].size())
		_, small := pieces[i].split(1)
		for _, s := range small {
			if m.merge(ctx, s) != nil {
				return // For reports the cancellation
			}
		}
	})
	m := c.newMerger(job.team, 0, job.n)
	for i := 0; i < len(halved) && err == nil; i++ {
		job.report(conquering, float64(i)/float64(2*len(halved))) // the last merge is half the work
		err = m.merge(ctx, halved[i])
	}
	return c.values, c.zt, err
}

func (t tridiagonal) tear(job *job) *conquest {
	c := &conquest{job: job, interpolant: newInterpolant(), beside: t.beside, values: make([]float64, job.n), zt: dense.New(job.n, job.n)}
	var before float64
	for i, v := range t.diagonal {
		after := math.Abs(t.beside[i])
		c.tolerance = max(c.tolerance, epsilon*math.Abs(v), epsilon*after)
		c.values[i], before = v-before-after, after
	}
	return c
}
