package eigen

import (
	"context"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// bandwidth is how far from the diagonal the first of two stages leaves entries.
const bandwidth = simd.StairWidth

// narrowing turns a symmetric matrix into a band, a block of columns at a step.
//
// The reflectors that clear a block's columns are together I + U·Vᵀ. Reflecting both
// sides of A in that adds V·Wᵀ + W·Vᵀ, where Y = A·U and W = Y + ½V·UᵀY. So all but
// a little of the work is products of matrices, which do not wait for the memory.
//
// The matrix is padded with zeros to whole blocks, and the factors are indexed by its rows.
type narrowing struct {
	h    reflectors
	band band
	crew *parallel.Crew

	// columns holds the lower triangle. Each block of columns starts with its whole square on the diagonal.
	columns []dense.Matrix
	waiting dense.Matrix // V and W, side by side, until they are added
	u, vt   dense.Matrix
	y       dense.Matrix
	packed  simd.Panels // U again

	space   dense.Workspace
	scratch []float64
}

// narrowingSize is the room that a narrowing takes of the job's store.
func narrowingSize(n int) int {
	m := roundUp(n, bandwidth)
	return m*(m+bandwidth)/2 + 6*m*bandwidth + bandSize(n)
}

// narrow returns B and H such that a, once scaled, is H·B·Hᵀ. H is written over a's upper triangle.
func narrow(ctx context.Context, job *job, a dense.Matrix, by scale) (band, reflectors, error) {
	m, free := roundUp(job.n, bandwidth), room(job.store.Data)
	r := &narrowing{
		h: reflectors{v: a, tau: make([]float64, job.n), offset: bandwidth}, scratch: job.scratchFor(0),
		waiting: free.take(m, 2*bandwidth), u: free.take(m, bandwidth), vt: free.take(bandwidth, m), y: free.take(m, bandwidth),
		packed: simd.PackedPanels(free.take(m, bandwidth).Data, m),
	}
	for rows := m; rows > 0; rows -= bandwidth {
		r.columns = append(r.columns, free.take(rows, bandwidth))
	}
	r.band = bandOver(job.n, free)
	if err := job.team.For(ctx, len(r.columns), func(_, k int) { r.load(k, a, by) }); err != nil {
		return r.band, r.h, err
	}
	job.team.WithCrew(func(crew *parallel.Crew) {
		r.crew = crew
		for k := 0; k < len(r.columns) && ctx.Err() == nil; k++ {
			job.report(banding, 1-math.Pow(1-float64(k)/float64(len(r.columns)), 3))
			r.step(k)
		}
	})
	return r.band, r.h, ctx.Err()
}

// load fills block k of the columns from the same rows of a.
func (r *narrowing) load(k int, a dense.Matrix, by scale) {
	lo, column := k*bandwidth, r.columns[k]
	dense.Transpose(column, a.Slice(lo, min(lo+bandwidth, a.Rows), lo, a.Cols))
	mirror(column)
	by.apply(column.Data)
}

// step clears block k of the columns under the band. The other blocks meanwhile get what waits from the step before.
func (r *narrowing) step(k int) {
	rest := len(r.columns) - k - 1
	r.crew.Queue(rest+1, func(i int) {
		if k > 0 {
			r.update(k + i)
		}
		if i == 0 {
			r.clear(k)
		}
	})
	if rest == 0 {
		return
	}
	r.crew.Queue(rest, func(i int) { r.multiply(k+1, k+1+i) })

	from, m := (k+1)*bandwidth, r.y.Rows
	half := dense.Over(bandwidth, bandwidth, r.scratch)
	r.space.Mul(half, 0.5, r.u.Slice(from, m, 0, bandwidth).T(), r.y.Slice(from, m, 0, bandwidth).View(), 0)
	packed := simd.PackedPanels(r.scratch[len(half.Data):], bandwidth)
	for l := range bandwidth {
		packed.SetRow(l, half.Row(l))
	}
	r.crew.Queue(rest, func(i int) { r.await(from+i*bandwidth, packed) })
}

// update adds V·Wᵀ + W·Vᵀ to block k of the columns.
func (r *narrowing) update(k int) {
	var buffer [2 * bandwidth * bandwidth]float64
	lo, column := k*bandwidth, r.columns[k]
	crossed := simd.PackedPanels(buffer[:], 2*bandwidth)
	for j := 0; j < bandwidth; j += panelCols {
		var vs, ws [panelCols][]float64
		for c := range panelCols {
			vs[c], ws[c] = r.waiting.Row(lo + j + c)[:bandwidth], r.waiting.Row(lo + j + c)[bandwidth:]
		}
		crossed.SetPanel(j, ws[:])
		crossed.From(bandwidth, 0).SetPanel(j, vs[:])
	}
	p := simd.Product{
		Rows: column.Rows, Cols: bandwidth, Depth: 2 * bandwidth, Alpha: 1, Beta: 1,
		A: simd.RowStrips(r.waiting.Data[lo*r.waiting.Stride:], r.waiting.Stride), B: crossed, C: simd.RowPanels(column.Data, bandwidth),
	}
	p.Compute()
	mirror(column)
}

// clear moves block k of the columns to the band, and finds the reflectors that it takes, with their U and V.
func (r *narrowing) clear(k int) {
	lo, n, column := k*bandwidth, r.h.v.Rows, r.columns[k]
	from := min(lo+bandwidth, n)
	for i := lo; i < from; i++ {
		for j, v := range column.Row(i - lo)[i-lo : from-lo] {
			r.band.set(i, i+j, v)
		}
	}
	if from == n {
		return
	}
	rows := r.h.v.Slice(lo, from, from, n)
	dense.Transpose(rows, column.Slice(bandwidth, n-lo, 0, bandwidth))
	count := min(bandwidth, rows.Cols)
	for j := range bandwidth {
		for l, v := range rows.Row(j)[:min(j, count)] {
			r.band.set(lo+j, from+l, v)
		}
		if j < count {
			var beta float64
			beta, r.h.tau[lo+j] = reflectRows(rows.Slice(j, bandwidth, j, rows.Cols))
			r.band.set(lo+j, from+j, beta)
		}
	}

	u := r.u.Slice(from, r.u.Rows, 0, bandwidth)
	if count < bandwidth {
		clear(u.Data)
		clear(r.vt.Data)
	}
	r.h.fill(block{from, u.Slice(0, rows.Cols, 0, count), r.vt.Slice(0, count, from, n)}, &r.space, r.scratch)
	for i := range u.Rows {
		r.packed.SetRow(from+i, u.Row(i))
	}
}

// reflectRows turns the first row into the reflector that would clear it, and applies that to the others.
func reflectRows(rows dense.Matrix) (beta, tau float64) {
	v := rows.Row(0)
	beta, tau = householder(v)
	var products [4]float64
	for i := 1; i < rows.Rows; i += len(products) {
		some := products[:min(len(products), rows.Rows-i)]
		simd.Dots(some, rows.Data[i*rows.Stride:], rows.Stride, v)
		for l, product := range some {
			simd.Axpy(-tau*product, v, rows.Row(i+l))
		}
	}
	return beta, tau
}

// multiply sets block k of Y's rows, where A is the matrix from block first on.
func (r *narrowing) multiply(first, k int) {
	const depth = 2 * bandwidth
	lo, column := k*bandwidth, r.columns[k]
	p := simd.Product{Rows: bandwidth, Cols: bandwidth, Alpha: 1, C: simd.RowPanels(r.y.Data[lo*bandwidth:], bandwidth)}
	p.Ahead = depth * bandwidth // the matrix comes from the memory, so each product fetches the next one's part
	for l := 0; l < column.Rows; l += depth {
		p.Depth = min(depth, column.Rows-l)
		p.A, p.B = simd.ColumnStrips(column.Data[l*bandwidth:], bandwidth), r.packed.From(lo+l, 0)
		p.Compute()
		p.Beta = 1
	}
	p.Depth = bandwidth
	for j := first; j < k; j++ {
		p.A, p.B = simd.RowStrips(r.columns[j].Data[(k-j)*bandwidth*bandwidth:], bandwidth), r.packed.From(j*bandwidth, 0)
		p.Ahead = len(r.columns[j].Data) - bandwidth*bandwidth // the blocks of columns follow each other
		p.Compute()
	}
}

// await sets a block of the waiting rows, given ½UᵀY.
func (r *narrowing) await(lo int, half simd.Panels) {
	rows := r.waiting.Slice(lo, lo+bandwidth, 0, 2*bandwidth)
	dense.Transpose(rows, r.vt.Slice(0, bandwidth, lo, lo+bandwidth))
	for i := range bandwidth {
		copy(rows.Row(i)[bandwidth:], r.y.Row(lo+i))
	}
	p := simd.Product{
		Rows: bandwidth, Cols: bandwidth, Depth: bandwidth, Alpha: 1, Beta: 1,
		A: simd.RowStrips(rows.Data, rows.Stride), B: half, C: simd.RowPanels(rows.Data[bandwidth:], rows.Stride),
	}
	p.Compute()
}

// mirror copies the lower triangle of a's top square to its upper one.
func mirror(a dense.Matrix) {
	for i := range a.Cols {
		for j, v := range a.Row(i)[:i] {
			a.Data[j*a.Stride+i] = v
		}
	}
}
