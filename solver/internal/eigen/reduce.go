package eigen

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

const (
	stripRows = simd.StripRows
	panelCols = simd.PanelCols

	// panelSteps is the number of reflections applied to the matrix at once. It
	// is a multiple of panelCols.
	panelSteps = 32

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
// All vectors are indexed by the matrix's columns.
type reduction struct {
	n       int
	a       dense.Matrix
	crew    *parallel.Crew
	t       tridiagonal
	tau     []float64
	panel   dense.Matrix // rows v, w, v, w and so on
	waiting int          // the rows of panel in use
	packed  []float64    // room for a packed copy of panel
	partial dense.Matrix // a row for each part of A·v
	row     []float64    // the next row of the matrix, with the panel subtracted
}

// reduce returns T and H such that a = H·T·Hᵀ. H takes a's storage.
func reduce(ctx context.Context, job *job, a dense.Matrix) (tridiagonal, reflectors, error) {
	n := a.Rows
	stride := roundUp(n, 2*panelCols) + panelCols // an odd number of cache lines
	r := &reduction{
		n: n, a: a,
		t:       tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n)},
		tau:     make([]float64, n),
		panel:   dense.New(2*min(panelSteps, n), stride),
		partial: dense.New(partsFor(n), stride),
		packed:  job.store.Data,
		row:     make([]float64, n),
	}
	job.team.WithCrew(func(crew *parallel.Crew) {
		r.crew = crew
		for k := 0; k < n && ctx.Err() == nil; k++ {
			if k%panelSteps == 0 {
				job.report(reducing, 1-math.Pow(float64(n-k)/float64(n), 3))
				r.subtractPanel(k)
				copy(r.row[k:], a.Row(k)[k:])
			}
			r.step(k)
		}
	})
	return r.t, reflectors{v: a, tau: r.tau}, ctx.Err()
}

// step clears row k beyond its second entry, and moves r.row on to row k+1.
func (r *reduction) step(k int) {
	r.t.diagonal[k] = r.row[k]
	if k == r.n-1 {
		return
	}
	from := (k + 1) &^ 3 // starting on a whole vector keeps the loads aligned
	v, w := r.panel.Row(r.waiting)[:r.n], r.panel.Row(r.waiting + 1)[:r.n]
	clear(v[from : k+1])
	copy(v[k+1:], r.row[k+1:])
	r.t.beside[k], r.tau[k] = householder(v[k+1:])
	copy(r.a.Row(k)[k+1:], v[k+1:])

	parts := partsFor(r.n - from)
	r.crew.For(parts, func(part int) {
		if r.tau[k] != 0 {
			r.multiply(v, from, part, parts)
		}
		r.advance(k+1, from, part, parts)
	})

	clear(w[from:])
	if tau := r.tau[k]; tau != 0 {
		var weights [maxParts]float64
		for part := range parts {
			weights[part] = tau
		}
		simd.Combine(w[from:], r.partial.Data[from:], r.partial.Stride, weights[:parts])
		clear(w[from : k+1])
		simd.Axpy(-tau/2*simd.Dot(w[from:], v[from:]), v[from:], w[from:])
		simd.Axpy(-w[k+1], v[from:], r.row[from:])
		simd.Axpy(-1, w[from:], r.row[from:])
	}
	r.waiting += 2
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
// (from, from) on with the panel subtracted. Each part takes an equal area of the
// triangle and an equal share of the panel.
func (r *reduction) multiply(v []float64, from, part, parts int) {
	y := r.partial.Row(part)[:r.n]
	clear(y[from:])
	boundary := func(part int) int {
		left := float64(r.n-from) * math.Sqrt(1-float64(part)/float64(parts))
		return min(r.n, roundUp(r.n-int(left), 4))
	}
	if i0, i1 := boundary(part), boundary(part+1); i0 < i1 {
		simd.SymmetricRows(y[i0:], r.a.Data[i0*r.a.Stride+i0:], r.a.Stride, v[i0:], i1-i0)
	}
	for l := 4 * part; l < r.waiting; l += 4 * parts {
		var buffer [4]float64
		weights := buffer[:min(4, r.waiting-l)]
		rows := r.panel.Data[l*r.panel.Stride+from:]
		simd.Dots(weights, rows, r.panel.Stride, v[from:])
		crossPairs(weights)
		simd.Combine(y[from:], rows, r.panel.Stride, weights)
	}
}

// advance sets one part of r.row to row i of the matrix with the panel subtracted.
func (r *reduction) advance(i, from, part, parts int) {
	width := roundUp(ceilDiv(r.n-from, parts), panelCols)
	j0, j1 := min(from+part*width, r.n), min(from+(part+1)*width, r.n)
	var buffer [2 * panelSteps]float64
	weights := buffer[:r.waiting]
	for l := range weights {
		weights[l] = r.panel.Data[l*r.panel.Stride+i]
	}
	crossPairs(weights)
	copy(r.row[j0:j1], r.a.Row(i)[j0:j1])
	simd.Combine(r.row[j0:j1], r.panel.Data[j0:], r.panel.Stride, weights)
}

// crossPairs turns the products of the panel's rows with some x into the weights
// of those rows in −Σ (v·wᵀ + w·vᵀ)·x.
func crossPairs(x []float64) {
	for l := 0; l+1 < len(x); l += 2 {
		x[l], x[l+1] = -x[l+1], -x[l]
	}
}

// subtractPanel subtracts the waiting pairs from the upper triangle from (k, k) on.
func (r *reduction) subtractPanel(k int) {
	const (
		band  = 8 * stripRows              // the rows of a chunk
		width = 1 << 15 / (2 * panelSteps) // the columns that fit the second-level cache
	)
	if r.waiting == 0 {
		return
	}
	m := r.n - k
	crossed := simd.PackedPanels(r.packed, r.waiting)
	r.crew.For(ceilDiv(m, width/2), func(chunk int) {
		j0, j1 := chunk*width/2, min((chunk+1)*width/2, m)
		for l := range r.waiting {
			crossed.From(0, j0).SetRow(l^1, r.panel.Row(l)[k+j0:k+j1])
		}
	})
	rest := simd.RowPanels(r.a.Data[k*r.a.Stride+k:], r.a.Stride)
	r.crew.For(ceilDiv(m, band), func(chunk int) {
		i := chunk * band
		update := simd.Product{
			Rows: min(band, m-i), Depth: r.waiting, Alpha: -1, Beta: 1,
			A: simd.Strips{Data: r.panel.Data[k+i:], Strip: stripRows, Row: 1, Col: r.panel.Stride},
		}
		for j := i; j < m; j += width {
			update.Cols, update.B, update.C = min(width, m-j), crossed.From(0, j), rest.From(i, j)
			update.ComputeUpper(i - j)
		}
	})
	r.waiting = 0
}
