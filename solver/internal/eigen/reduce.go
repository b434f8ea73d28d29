package eigen

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

const (
	// panelSteps is the number of reflections applied to the matrix at once.
	panelSteps = 24

	// maxParts bounds the pieces of a matrix-vector product.
	maxParts = 16
)

// reduction turns a symmetric matrix into a tridiagonal one, a row at a step.
//
// Reflecting both sides of A in v subtracts v·wᵀ + w·vᵀ, where y = τ·A·v and
// w = y − ½τ(yᵀv)·v. The pairs (v, w) wait in a panel, to be subtracted in one
// matrix product. What remains is A·v, for which every step must read all the
// rest of the matrix: this is bound by the caches, so it is done in one pass over
// the upper triangle, and is the only point of a step where the workers meet.
//
// All vectors are indexed by the matrix's columns, and padded like it.
type reduction struct {
	a    triangle
	t    tridiagonal
	h    reflectors
	crew *parallel.Crew

	panel   dense.Matrix // rows v, w, v, w and so on
	waiting int          // the rows of panel in use
	spare   []float64    // room for a packed copy of panel
	partial dense.Matrix // a row for each part of A·v
	row     []float64    // the next row of the matrix, with the panel subtracted
}

// reduce returns T and H such that whole, once scaled, is H·T·Hᵀ. H is written over it.
func reduce(ctx context.Context, job *job, whole dense.Matrix, by scale) (tridiagonal, reflectors, error) {
	n, a := job.n, triangleOver(job.n, job.store.Data)
	if err := job.team.For(ctx, len(a.strips), func(_, s int) { a.load(s, whole, by) }); err != nil {
		return tridiagonal{}, reflectors{}, err
	}
	stride := roundUp(a.width, 2*panelCols) + panelCols // an odd number of cache lines
	r := &reduction{
		a:       a,
		t:       tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n)},
		h:       reflectors{v: whole, tau: make([]float64, n), offset: 1},
		panel:   dense.New(2*panelSteps, stride).Slice(0, 2*panelSteps, 0, a.width),
		spare:   make([]float64, 2*panelSteps*a.width),
		partial: dense.New(partsFor(a.width), a.width),
		row:     make([]float64, a.width),
	}
	job.team.WithCrew(func(crew *parallel.Crew) {
		r.crew = crew
		for k := 0; k < n && ctx.Err() == nil; k++ {
			if k%panelSteps == 0 {
				job.report(reducing, 1-math.Pow(float64(n-k)/float64(n), 3))
				r.subtractPanel(k / stripRows)
				a.getRow(r.row, k, firstCol(k/stripRows), a.width)
			}
			r.t.diagonal[k] = r.row[k]
			if k+1 < n {
				r.step(k)
			}
		}
	})
	return r.t, r.h, ctx.Err()
}

// step clears row k beyond its second entry, and moves r.row on to row k+1.
func (r *reduction) step(k int) {
	from := firstCol((k + 1) / stripRows)
	v, w := r.panel.Row(r.waiting), r.panel.Row(r.waiting+1)
	clear(v[from : k+1])
	copy(v[k+1:], r.row[k+1:])
	beta, tau := householder(v[k+1:])
	r.t.beside[k], r.h.tau[k] = beta, tau

	parts := partsFor(r.a.width - from)
	r.crew.For(parts, func(i int) {
		part := share{i, parts}
		if tau != 0 {
			r.multiply(v, k+1, part)
		}
		r.advance(k+1, part)
		j0, j1 := part.cut(k+1, r.h.v.Cols, 1)
		copy(r.h.v.Row(k)[j0:j1], v[j0:j1])
	})

	clear(w[from:])
	if tau != 0 {
		var weights [maxParts]float64
		for i := range parts {
			weights[i] = tau
		}
		simd.Combine(w[from:], r.partial.Data[from:], r.partial.Stride, weights[:parts])
		clear(w[from : k+1])
		simd.Axpy(-tau/2*simd.Dot(w[from:], v[from:]), v[from:], w[from:])
		simd.Axpy(-w[k+1], v[from:], r.row[from:])
		simd.Axpy(-1, w[from:], r.row[from:])
	}
	r.waiting += 2
}

// share is one of several equal pieces of a step's work.
type share struct{ index, of int }

// cut returns the share's piece of the range [from, to), in whole units.
func (s share) cut(from, to, unit int) (start, end int) {
	units := (to - from) / unit
	return from + units*s.index/s.of*unit, from + units*(s.index+1)/s.of*unit
}

// partsFor returns the number of pieces for a product with a matrix of order m.
// The pieces affect the rounding, so their number cannot follow the workers'.
func partsFor(m int) int {
	if m < minShared {
		return 1
	}
	parts := 2
	for parts < maxParts && m >= 300*parts {
		parts *= 2
	}
	return parts
}

// multiply sets a row of r.partial to one part of A·v, where A is the matrix from
// (i, i) on with the panel subtracted. Each part takes an equal area of the
// triangle and an equal share of the panel.
func (r *reduction) multiply(v []float64, i int, part share) {
	first, end := i/stripRows, len(r.a.strips)
	from, y := firstCol(first), r.partial.Row(part.index)
	clear(y[from:])
	boundary := func(index int) int {
		return end - int(math.Round(float64(end-first)*math.Sqrt(1-float64(index)/float64(part.of))))
	}
	for s, stop := boundary(part.index), boundary(part.index+1); s < stop; s++ {
		r.a.addProduct(y, v, s)
	}
	for l := 4 * part.index; l < r.waiting; l += 4 * part.of {
		var buffer [4]float64
		weights, rows := buffer[:min(4, r.waiting-l)], r.panel.Data[l*r.panel.Stride+from:]
		simd.Dots(weights, rows, r.panel.Stride, v[from:])
		crossPairs(weights)
		simd.Combine(y[from:], rows, r.panel.Stride, weights)
	}
}

// advance sets one part of r.row to row i of the matrix with the panel subtracted.
func (r *reduction) advance(i int, part share) {
	j0, j1 := part.cut(firstCol(i/stripRows), r.a.width, panelCols)
	var buffer [2 * panelSteps]float64
	weights := buffer[:r.waiting]
	for l := range weights {
		weights[l] = r.panel.Data[l*r.panel.Stride+i]
	}
	crossPairs(weights)
	r.a.getRow(r.row, i, j0, j1)
	simd.Combine(r.row[j0:j1], r.panel.Data[j0:], r.panel.Stride, weights)
}

// crossPairs turns the products of the panel's rows with some x into the weights
// of those rows in −Σ (v·wᵀ + w·vᵀ)·x.
func crossPairs(x []float64) {
	for l := 0; l+1 < len(x); l += 2 {
		x[l], x[l+1] = -x[l+1], -x[l]
	}
}

// subtractPanel subtracts the waiting pairs from the strips from first on.
func (r *reduction) subtractPanel(first int) {
	const (
		band  = 8   // the strips of a chunk
		block = 256 // the columns that they cross together, which the second-level cache holds
	)
	if r.waiting == 0 {
		return
	}
	from, width, end := firstCol(first), r.a.width, len(r.a.strips)
	crossed := simd.PackedPanels(r.spare, r.waiting)
	r.crew.For(ceilDiv(width-from, block), func(chunk int) {
		j := from + chunk*block
		for l := range r.waiting {
			crossed.From(0, j).SetRow(l^1, r.panel.Row(l)[j:min(j+block, width)])
		}
	})
	r.crew.For(ceilDiv(end-first, band), func(chunk int) {
		s0, s1 := first+chunk*band, min(first+(chunk+1)*band, end)
		for s := s0; s < s1; s++ {
			r.a.open(s)
		}
		for j := firstCol(s0); j < width; j += block {
			for s := s0; s < s1; s++ {
				r.subtractFrom(s, max(j, firstCol(s)), min(j+block, width), crossed)
			}
		}
		for s := s0; s < s1; s++ {
			r.a.seal(s)
		}
	})
	r.waiting = 0
}

// subtractFrom subtracts the waiting pairs from columns [j0, j1) of strip s.
// crossed is the panel with each v and w exchanged.
func (r *reduction) subtractFrom(s, j0, j1 int, crossed simd.Panels) {
	update := simd.Product{
		Rows: stripRows, Cols: j1 - j0, Depth: r.waiting, Alpha: -1, Beta: 1,
		A: simd.Strips{Data: r.panel.Data[s*stripRows:], Row: 1, Col: r.panel.Stride},
		B: crossed.From(0, j0),
		C: r.a.tiles(s, j0),
	}
	update.Compute()
}
