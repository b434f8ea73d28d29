package eigen

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// band is a symmetric band matrix, with room for a bulge: row i runs from column
// i − bandwidth to i + 2·bandwidth. Rows and columns of zeros follow the matrix.
type band []float64

const bandStride = 3 * bandwidth

func bandSize(n int) int { return (n + bandwidth + 1) * (bandStride + 1) }

// bandOver returns a band of order n at the start of data, which must be zero.
func bandOver(n int, data []float64) band { return data[:bandSize(n)] }

// from returns the entries from (i, j) on. Those of the next row are bandStride further.
func (b band) from(i, j int) []float64 { return b[i*bandStride+j+bandwidth:] }

func (b band) set(i, j int, v float64) { b.from(i, j)[0], b.from(j, i)[0] = v, v }

// chase returns T such that b = G·T·Gᵀ, and writes G to the sweeps.
//
// Sweep s clears row s with one reflector. That makes a bulge beside the band, whose first
// row the sweep's next step clears, and so on down the band. A step can start once the
// sweep before is two steps further, so groups of sweeps follow each other in waves.
func (b band) chase(ctx context.Context, job *job, g sweeps) (tridiagonal, error) {
	const stretch = stripRows // steps of each sweep in a group, between two meetings of the workers
	n := job.n
	groups := ceilDiv(n-1, stripRows)
	stretches := func(group int) int { return ceilDiv(g.steps(group*stripRows)+stripRows-1, stretch) }
	job.team.WithCrew(func(crew *parallel.Crew) {
		for wave, first := 0, 0; first < groups && ctx.Err() == nil; wave++ {
			job.report(chasing, float64(first)/float64(groups))
			crew.Queue(min(wave/2+1, groups)-first, func(i int) {
				group := first + i
				for at := range stretch {
					for lag := range stripRows {
						b.step(g, group*stripRows+lag, (wave-2*group)*stretch+at-lag)
					}
				}
			})
			if wave+1-2*first >= stretches(first) {
				first++
			}
		}
	})
	t := tridiagonal{diagonal: make([]float64, n), beside: make([]float64, n)}
	for i := range n {
		t.diagonal[i], t.beside[i] = b.from(i, i)[0], b.from(i, i+1)[0]
	}
	return t, ctx.Err()
}

// step applies a reflector of a sweep, if it has that one, to its rows and columns. These
// are a square D on the diagonal and a square B beside it, whose first row gives the next reflector.
func (b band) step(g sweeps, sweep, step int) {
	if step < 0 || step >= g.steps(sweep) {
		return
	}
	var buffer [6 * bandwidth]float64
	vectors := dense.Over(6, bandwidth, buffer[:])
	q, v, w, z, next, cleared := vectors.Row(0), vectors.Row(1), vectors.Row(2), vectors.Row(3), vectors.Row(4), vectors.Row(5)
	first := sweep + 1 + step*bandwidth
	if step == 0 {
		copy(v, b.from(sweep, first))
		g.set(sweep, 0, v, clearRow(b.from(sweep, first), v))
	}
	tau := g.get(sweep, step, v)

	d, beside := b.from(first, first), b.from(first, first+bandwidth)
	for j := range bandwidth - 1 { // D's last row is new to it, and the sweeps before changed only its mirror image
		d[(bandwidth-1)*bandStride+j] = d[j*bandStride+bandwidth-1]
	}
	wz := buffer[2*bandwidth : 4*bandwidth]
	simd.Combine(wz, d, bandStride, v)
	simd.Scale(-tau, wz)
	simd.Axpy(-tau/2*simd.Dot(w, v), v, w)
	addTwo(d, vectors.Slice(1, 3, 0, bandwidth), w, v) // v·wᵀ + w·vᵀ

	copy(next, beside)
	simd.Axpy(1, z, next)
	tau = clearRow(cleared, next)
	g.set(sweep, step+1, next, tau)
	simd.Dots(q, beside, bandStride, next)
	simd.Axpy(simd.Dot(z, next), v, q)
	simd.Scale(-tau, q)
	addTwo(beside, vectors.Slice(0, 2, 0, bandwidth), next, z) // q·nextᵀ + v·zᵀ
	copy(beside, cleared)
}

// clearRow turns x into its reflector, and sets the start of row to what that leaves of x.
func clearRow(row, x []float64) (tau float64) {
	clear(row[:len(x)])
	row[0], tau = householder(x)
	return tau
}

// addTwo adds to a square of the band the outer products of two rows with x and y.
func addTwo(square []float64, rows dense.Matrix, x, y []float64) {
	var buffer [2 * bandwidth]float64
	p := simd.Product{
		Rows: bandwidth, Cols: bandwidth, Depth: 2, Alpha: 1, Beta: 1,
		A: simd.ColumnStrips(rows.Data, rows.Stride), B: simd.PackedPanels(buffer[:], 2), C: simd.RowPanels(square, bandStride),
	}
	p.B.SetRow(0, x)
	p.B.SetRow(1, y)
	p.Compute()
}
