package solver

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/kernel"
	"regpath/solver/internal/markov"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// A Recursion solves a problem of one input exactly, in time linear in the rows at any width, and with no modes.
// Its kernel is a sum of Laplace kernels, Matérn kernels of order 3/2 or 5/2, and terms of low rank such as linear and periodic ones.
// Each γ takes a pass over the rows, but 32 of them cost little more than one. It is immutable and safe for concurrent use.
type Recursion struct {
	chain     *markov.Chain
	processes []markov.Process
	kernel    kernel.Kernel
	// rest is the spectrum of the terms of low rank, or nil. Its modes, times roots, are the features after the intercept.
	rest  *Spectrum
	roots []float64
	// order holds the problem's row for each of the chain's.
	order    []int32
	distinct int
	diagonal float64
	units    units
	team     parallel.Team
}

// ErrNoRecursion says that a problem has several inputs, or a kernel that has no recursion.
var ErrNoRecursion = errors.New("a recursion needs one input, and a sum of laplace, matern(1.5), matern(2.5) and terms of low rank")

const (
	mostProcesses = 6
	mostRestRank  = 160
)

// split returns the problem's kernel, ready for its rows, and the parts of that.
func (p Problem) split() (k kernel.Kernel, processes []markov.Process, rest kernel.Kernel, err error) {
	if err := p.validate(); err != nil {
		return nil, nil, nil, err
	}
	if matrixOf(p.X).Cols != 1 {
		return nil, nil, nil, ErrNoRecursion
	}
	if k, err = kernel.Over(p.Kernel.inner(), matrixOf(p.X)); err != nil {
		return nil, nil, nil, err
	}
	if processes, rest = kernel.Split(k); processes == nil || len(processes) > mostProcesses {
		err = ErrNoRecursion
	}
	return k, processes, rest, err
}

// WantsRecursion reports, at once, whether a problem's kernel has a Markov term whose rank is beyond what the options let [Decompose] reach.
func WantsRecursion(p Problem, o Options) bool {
	_, processes, _, err := p.split()
	if err != nil {
		return false
	}
	pl, err := makePlan(p, o)
	if err == nil && pl.dense {
		return false
	}
	seen, x := map[float64]bool{}, matrixOf(p.X)
	lo, hi := math.Inf(1), math.Inf(-1)
	for i := range x.Rows {
		lo, hi = min(lo, x.At(i, 0)), max(hi, x.At(i, 0))
		if len(seen) <= pl.rank {
			seen[x.At(i, 0)] = true
		}
	}
	var missed, diagonal float64
	for _, process := range processes { // pivoting takes up to twice the rank that eigenvectors would
		missed, diagonal = missed+process.Beyond(math.Pi*float64(pl.rank/2)/(hi-lo)), diagonal+process.Weight
	}
	return len(seen) > pl.rank && missed > rounding(diagonal).null()
}

// NewRecursion sorts the rows, and factors any terms of low rank. The options' MaxRank is not read.
func NewRecursion(ctx context.Context, p Problem, o Options) (*Recursion, error) {
	r := &Recursion{team: parallel.Team(o.Workers)}
	k, processes, rest, err := p.split()
	if err = cmp.Or(err, o.validate()); err != nil {
		return nil, err
	}
	r.kernel, r.processes = k, processes
	if err := checkFinite(ctx, r.team, "inputs", matrixOf(p.X)); err != nil {
		return nil, err
	}
	if needed, allowed := 80*int64(p.rows()), cmp.Or(o.Memory, defaultMemory); needed > allowed {
		return nil, &MemoryError{needed, allowed}
	}
	v, units, err := workingResponse(ctx, r.team, p.Y, !p.NoIntercept)
	if err != nil {
		return nil, err
	}
	for _, process := range processes {
		r.diagonal += process.Weight
	}
	if rest != nil {
		if err := r.factorRest(ctx, p, rest, o); err != nil {
			return nil, err
		}
	}
	weights, err := newRowWeights(p.Weights, p.rows())
	if err != nil {
		return nil, err
	}
	rows := r.sortRows(p, v, weights)
	if !p.NoIntercept {
		rows.Free = 1
	}
	rows.Features, rows.Fill = rows.Free+len(r.roots), r.features
	r.chain, r.units = markov.New(processes, rows), units
	return r, rounding(r.diagonal).validate()
}

func (r *Recursion) factorRest(ctx context.Context, p Problem, rest kernel.Kernel, o Options) (err error) {
	o.MaxRank, p.Kernel, p.NoIntercept, p.Weights = mostRestRank, sealed{rest}, true, nil
	if r.rest, err = Decompose(ctx, p, o); err != nil {
		return err
	}
	if !r.rest.exact {
		return ErrNoRecursion
	}
	r.roots = r.rest.variances(p.rows())
	for j, variance := range r.roots {
		r.roots[j] = math.Sqrt(variance)
	}
	return nil
}

func (r *Recursion) sortRows(p Problem, v []float64, weights rowWeights) markov.Rows {
	type keyed struct {
		x   float64
		row int32
	}
	x, byX := matrixOf(p.X), func(a, b keyed) int {
		if a.x < b.x || a.x == b.x && a.row < b.row {
			return -1
		}
		return 1
	}
	all := make([]keyed, x.Rows)
	for i := range all {
		all[i] = keyed{x.At(i, 0), int32(i)}
	}
	slices.SortFunc(all, byX)
	rows := markov.Rows{X: make([]float64, len(all)), V: make([]float64, len(all))}
	r.order = make([]int32, len(all))
	for i, k := range all {
		rows.X[i], rows.V[i], r.order[i] = k.x, v[k.row], k.row
		if i == 0 || k.x > rows.X[i-1] {
			r.distinct++
		}
		if weights.each != nil {
			rows.Weights = append(rows.Weights, weights.each[k.row])
		}
	}
	return rows
}

func (r *Recursion) features(dst []float64, row int) {
	free := r.chain.Free
	setAll(dst[:free], 1)
	if len(r.roots) > 0 {
		floats.MulTo(dst[free:], r.rest.q.row(dst[free:], int(r.order[row])), r.roots)
	}
}

// Rank returns the number of distinct inputs.
func (r *Recursion) Rank() int { return r.distinct }

// Bytes returns the memory that r holds.
func (r *Recursion) Bytes() int64 {
	bytes := 20*int64(len(r.order)) + 8*int64(len(r.chain.Weights))
	if r.rest != nil {
		bytes += r.rest.Bytes()
	}
	return bytes
}

// LeastGamma returns the γ below which rounding would take over. A smaller one is solved as that.
func (r *Recursion) LeastGamma() float64 { return 1e-9 * r.diagonal / float64(len(r.order)) }

// span returns the range of the input, or 1 if it has none.
func (r *Recursion) span() float64 { return cmp.Or(r.chain.X[len(r.order)-1]-r.chain.X[0], 1) }

// Gammas returns the values of γ that are worth walking, rising: every other point of the standard grid, or every fourth
// at its top, from a flat fit down to as near interpolation as can be had. There are at most 62.
func (r *Recursion) Gammas() []float64 {
	const most = 2*markov.MostRidges - 2
	var top float64 // about the greatest eigenvalue
	for _, p := range r.processes {
		top += min(p.Transform(0)/r.span(), p.Weight) + p.Weight/float64(len(r.order))
	}
	last, bend := gridBelow(100*top)&^1+2, gridBelow(100*top)&^1+2
	if len(r.roots) > 0 {
		last = bend + max(gridBelow(100*r.rest.values[0])-bend+4, 0)&^3
	}
	var gammas []float64
	for i := last; len(gammas) < most && gridPoint(i) >= r.LeastGamma(); i -= 2 {
		gammas = append(gammas, gridPoint(i))
		if i > bend {
			i -= 2
		}
	}
	slices.Reverse(gammas)
	return gammas
}

// PassBand returns the share of a wave that the Markov terms let through at γ, for each of some frequencies.
// Those are in cycles for each unit of the problem's X. It takes the rows to be evenly spread.
func (r *Recursion) PassBand(gamma float64, frequencies []float64) []float64 {
	shares, parts := make([]float64, len(frequencies)), make([]float64, len(r.processes))
	for i, frequency := range frequencies {
		for k, p := range r.processes {
			parts[k] = p.Transform(2*math.Pi*frequency) / r.span()
		}
		shares[i] = simd.Sum(parts) / (simd.Sum(parts) + gamma)
	}
	return shares
}
