package eigen

import (
	"context"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// sweeps is G, the product of a chase's reflectors in their order. That of sweep s at
// step t acts on the rows from s + 1 + t·bandwidth on. They lie under the diagonal of
// a matrix, a sweep to a row from the last up, each with its τ in place of its leading 1.
type sweeps struct{ dense.Matrix }

func (g sweeps) steps(sweep int) int { return ceilDiv(max(g.Rows-1-sweep, 0), bandwidth) }

// place returns where a reflector lies, as far as it is within the matrix.
func (g sweeps) place(sweep, step int) []float64 {
	if step >= g.steps(sweep) {
		return nil
	}
	length := g.Rows - 1 - sweep
	return g.Row(length)[step*bandwidth : min((step+1)*bandwidth, length)]
}

func (g sweeps) set(sweep, step int, v []float64, tau float64) {
	if place := g.place(sweep, step); copy(place, v) > 0 {
		place[0] = tau
	}
}

// get copies a reflector to v. One that there is not has τ = 0.
func (g sweeps) get(sweep, step int, v []float64) (tau float64) {
	clear(v[copy(v, g.place(sweep, step)):])
	tau, v[0] = v[0], 1
	return tau
}

// flightSweeps is the number of sweeps in a flight, whose rows of a batch the second-level cache holds.
const flightSweeps = 48 * stripRows

// A flight is one step of some neighbouring sweeps, as stairs from the last sweep to the first.
type flight struct {
	sweep, step int
	stairs      []float64
}

// first returns the topmost row that a flight acts on.
func (f flight) first() int { return f.sweep + 1 + f.step*bandwidth }

// flights returns G as flights in the order of their action, which lie in the job's store.
// Reflectors that share no row commute, and so each sweep's steps may go from the top down.
func (g sweeps) flights(ctx context.Context, job *job) ([]flight, error) {
	var flights []flight
	free := room(job.store.Data)
	for sweep := roundUp(job.n, flightSweeps); sweep >= 0; sweep -= flightSweeps {
		for step := range g.steps(sweep) {
			f := flight{sweep: sweep, step: step}
			f.stairs = free.take(ceilDiv(min(flightSweeps, job.n-f.first()), stripRows), simd.StairSize).Data
			flights = append(flights, f)
		}
	}
	return flights, job.team.For(ctx, len(flights), func(_, i int) {
		f := flights[i]
		for sweep, end := f.sweep, len(f.stairs); end > 0; sweep, end = sweep+stripRows, end-simd.StairSize {
			g.fill(f.stairs[end-simd.StairSize:end], sweep, f.step)
		}
	})
}

// fill makes a stair of one step in the sweeps from the given one on.
func (g sweeps) fill(stair []float64, sweep, step int) {
	var vs [stripRows * simd.StairRows]float64
	var products [stripRows * stripRows]float64
	var taus [stripRows]float64
	vt, gram := dense.Over(stripRows, simd.StairRows, vs[:]), dense.Over(stripRows, stripRows, products[:])
	for j := range stripRows {
		taus[j] = g.get(sweep+j, step, vt.Row(j)[j:j+bandwidth])
		simd.Dots(gram.Row(j)[:j], vt.Data[j:], vt.Stride, vt.Row(j)[j:j+bandwidth])
	}
	dense.Transpose(dense.Over(simd.StairRows, stripRows, stair), vt)
	couple(dense.Over(stripRows, stripRows, stair[len(vs):]), gram, taus[:])
}

// applyFlight multiplies the batch by a flight, less the sweeps that start beyond its reach.
func (x *batch) applyFlight(f flight) {
	skipped := max(len(f.stairs)-ceilDiv(max(x.reach-1-f.sweep, 0), stripRows)*simd.StairSize, 0)
	next := f.stairs[len(f.stairs):cap(f.stairs)] // the flights follow each other in the store
	simd.ApplyReflectors(f.stairs[skipped:], x.entries.From(f.first(), 0), x.cols/panelCols, next)
}
