package solver

import (
	"context"
	"errors"
	"math"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
)

// factor is a pivoted Cholesky factorization K ≈ LLᵀ of the anchored kernel
// matrix. It grows by rounds: pivots are found among a few candidate rows, and
// then one sweep of matrix products adds their columns for every row.
type factor struct {
	job
	anchored anchored
	rounding rounding
	coarse   float64   // the level at which pivoting must stop if it is above rounding, or 0
	scratch  []scratch // by worker

	rank   int
	blocks []pivotBlock
	l      panel.Store // by columns
	sums   []float64   // Lᵀ·w

	leftover []float64 // the diagonal of K − LLᵀ
	surveys  []survey  // of leftover, by panel
	total    survey
	history  decay
}

// survey sums up a stretch of the leftover diagonal.
type survey struct {
	trace       float64 // the sum of the positive entries
	live        float64 // the sum of those above the noise, which may be pivots
	least, most float64
}

func surveyOf(leftover []float64, noise float64) survey {
	var s survey
	for _, d := range leftover {
		s.trace += max(d, 0)
		s.live += liveWeight(d, noise)
		if d > s.most {
			s.most = d
		}
		if d < s.least {
			s.least = d
		}
	}
	return s
}

func liveWeight(d, noise float64) float64 {
	if d > noise {
		return d
	}
	return 0
}

func (s *survey) add(t survey) {
	s.trace += t.trace
	s.live += t.live
	s.least = min(s.least, t.least)
	s.most = max(s.most, t.most)
}

// factorize pivots until the factor is exact, reaches the plan's rank, or is
// clearly going to lose to the dense route.
func factorize(ctx context.Context, j job, pl plan, progress stage) (*factor, error) {
	// precomputedFloor is the least pivot, as a share of the mean diagonal, for
	// entries that were rounded to be written. A smaller one would amplify that.
	const precomputedFloor = 1e-6

	f, err := pivotDownTo(ctx, 0, j, pl, progress)
	if kernel.IsPrecomputed(j.kernel) && errors.Is(err, errIndefinite) {
		// The matrix was admitted, so the fault lies in the rounding of its entries.
		return pivotDownTo(ctx, precomputedFloor, j, pl, progress)
	}
	return f, err
}

// pivotDownTo takes no pivot under a share of the mean diagonal.
func pivotDownTo(ctx context.Context, share float64, j job, pl plan, progress stage) (*factor, error) {
	f, err := newFactor(ctx, j, pl.rank)
	if err != nil {
		return nil, err
	}
	f.coarse = share * float64(f.rounding)
	picker := newPicker(f, pl.rank)
	for {
		if err := f.takeStock(); err != nil {
			return nil, err
		}
		if f.exact() || f.rank == pl.rank || f.total.most <= f.coarse || pl.dense && f.history.hopeless(pl.rank) {
			return f, nil
		}
		block, err := picker.next(ctx, pl.rank-f.rank)
		if err != nil {
			return nil, err
		}
		lo, hi := block.columns()
		if err := f.extend(ctx, block, progress.part(f.history.share(lo, pl.rank), f.history.share(hi, pl.rank))); err != nil {
			return nil, err
		}
	}
}

// newFactor returns the factor of rank 0, whose leftover is the whole diagonal.
func newFactor(ctx context.Context, j job, maxRank int) (*factor, error) {
	layout := panel.Layout(j.x.Rows)
	leftover, err := panel.Allocate(ctx, j.x.Rows)
	if err != nil {
		return nil, err
	}
	f := &factor{
		job: j, anchored: newAnchored(j), scratch: newScratch(j.team, j.x, maxRank),
		l: panel.Store{Layout: layout}, leftover: leftover, surveys: make([]survey, layout.Panels()),
	}
	traces := make([]float64, layout.Groups())
	err = layout.Sweep(ctx, j.team, func(worker int, p panel.Panel) {
		x, d := f.load(&f.scratch[worker], p), p.Of(leftover)
		j.kernel.Diagonal(d, x.Points)
		traces[p.Group] += simd.Sum(d)
		f.anchored.anchorDiagonal(d, x)
	})
	if err != nil {
		return nil, err
	}
	f.rounding = rounding(simd.Sum(traces) / float64(j.x.Rows))
	if err := f.rounding.validate(); err != nil {
		return nil, err
	}
	return f, layout.Sweep(ctx, j.team, func(_ int, p panel.Panel) { f.survey(p) })
}

func (f *factor) load(s *scratch, p panel.Panel) batch {
	return f.anchored.load(rowRange(f.x, p.Lo, p.Hi), &s.points)
}

func (f *factor) survey(p panel.Panel) {
	f.surveys[p.Index()] = surveyOf(p.Of(f.leftover), f.rounding.noise(f.rank))
}

// takeStock adds up the panels' surveys.
func (f *factor) takeStock() error {
	f.total = survey{}
	for _, s := range f.surveys {
		f.total.add(s)
	}
	if f.total.least < min(f.rounding.negative(), -f.coarse) || math.IsNaN(f.total.trace) {
		return errIndefinite
	}
	// Anchoring can double τ, which the first pivots undo. That is no sign of decay.
	tau := min(f.tau(), float64(f.rounding))
	f.history = append(f.history, milestone{f.rank, math.Log(tau / f.rounding.null())})
	return nil
}

// tau returns trace(K − LLᵀ)/m, which bounds every eigenvalue that L misses.
func (f *factor) tau() float64 { return f.total.trace / float64(f.x.Rows) }

// exact reports whether what L misses is at the level of rounding.
func (f *factor) exact() bool { return f.tau() <= f.rounding.null() || f.total.live == 0 }

// extend adds a block's columns to L.
func (f *factor) extend(ctx context.Context, b pivotBlock, progress stage) error {
	lo, hi := b.columns()
	if err := f.l.Grow(ctx, hi-lo); err != nil {
		return err
	}
	f.rank, f.blocks = hi, append(f.blocks, b)

	sums := dense.New(f.l.Groups(), hi-lo)
	err := f.l.Sweep(ctx, f.team, func(worker int, p panel.Panel) {
		s := &f.scratch[worker]
		s.pieces = f.l.Pieces(s.pieces[:0], p)
		b.extend(ctx, &s.Workspace, f.anchored, f.load(s, p), s.pieces)
		for j := range hi - lo {
			column := s.pieces[len(s.pieces)-1].Row(j)
			simd.AddSquares(p.Of(f.leftover), -1, column)
			sums.Row(p.Group)[j] += f.weights.sum(column, p.Lo)
		}
		f.survey(p)
		progress.reach(f.l.Share(p))
	})
	f.sums = append(f.sums, addRows(sums)...)
	return err
}

// addRows adds the other rows of a to its first, in order, and returns it.
func addRows(a dense.Matrix) []float64 {
	for i := 1; i < a.Rows; i++ {
		simd.Axpy(1, a.Row(i), a.Row(0))
	}
	return a.Row(0)
}
