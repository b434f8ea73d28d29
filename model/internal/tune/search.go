package tune

import (
	"context"
	"math"
	"slices"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// The width is found in rounds of rising fidelity, each among the few widths that survive the one before:
// on a sample of the rows, on a stand-in of limited rank, and on the whole problem.
const (
	// SweepRows is how many rows a sample has. Sweeping the ladder on them is quick enough for a first picture.
	SweepRows = 256
	// Up to cheapRows, a stand-in would save next to nothing.
	cheapRows = 1000
	// Up to exactRows, a descent on the whole problem is worth its wait.
	exactRows = 3000
	// A stand-in's limits make a dozen of its decompositions cost about one of a large table.
	standInRows, standInRank = 20_000, 500
	// mostTrials ends a descent that would creep along a flat valley.
	mostTrials = 12
	// The number of trials is not known ahead, so each takes a share of what is left of the progress bar.
	leftAfterATrial = 0.75
)

// Searching names the search in reports of progress.
const Searching = "choosing the width"

// A Search looks for the width with the least score: at the given γ or
// degrees of freedom if there is one, and otherwise at each width's own best.
// It always judges by Tikhonov's filter, for which leave-one-out is exact.
// As a task it is the first round, and gives the leads for a [Descent], the most promising first.
type Search struct {
	Machine fit.Machine
	fit.Problem
	Selector solver.Selector
	// Gamma and DF are 0 unless they are given.
	Gamma, DF float64
	// thinning is how many rows each of the data's stands for, if it is a stand-in. The whole will want γ
	// that much lower, and lower again to resolve more modes, so only values that leave room compete.
	thinning float64
}

// Run sweeps the ladder on rows from all over the table. Those cannot show detail finer than their
// spacing, so it also sweeps a patch of neighbouring rows, if they lie at least twice as close.
func (s Search) Run(ctx context.Context, report jobs.Reporter) ([]Rung, error) {
	const widestSwept = 14 // at 15 times the rows' spread, a kernel is little more than a polynomial
	const clearGain = 0.9  // on so few rows, chance alone lowers a score by some percent
	report.On(Searching)(0)
	s.Machine.Expect(ctx, s.Problem)
	if s.Data.Response.Min == s.Data.Response.Max {
		return []Rung{Middle(s.Data)}, nil
	}
	standIn := s.standIn(ctx)
	rows, sample := float64(standIn.Data.Rows()), standIn
	sample.Rank = s.Rank
	sample.Data = standIn.Data.Thinned(max(SweepRows, s.roomForDF()))
	spread, leads := sample.sweep(ctx, Middle(s.Data)+widestSwept)
	if spread.err != nil || s.DF > 0 || rows <= math.Ldexp(SweepRows, len(s.Data.Design.Features)) {
		return leads, spread.err
	}

	sample.Data = standIn.Data.Patch(SweepRows)
	wide := slices.Min(leads)
	patch, finer := sample.sweep(ctx, wide)
	if patch.score(finer[0]) >= clearGain*patch.score(wide) {
		return leads, patch.err
	}
	// A trial of such detail is slow on all the rows, so its descent is made on a larger patch.
	sample.Data = standIn.Data.Patch(2 * SweepRows)
	patch = sample.round(ctx, mostTrials, func(float64) {})
	fine := patch.descend(finer[0])
	wholeDF := patch.trials[fine].df * rows / float64(sample.Data.Rows())
	switch {
	case standIn.Rank > 0 && wholeDF > exactRows: // no decomposition would hold it
		return leads, patch.err
	case patch.score(fine) < spread.score(leads[0]):
		return slices.Insert(leads, 0, fine), patch.err
	default:
		return append(leads, fine), patch.err
	}
}

// A Descent is the later rounds of a search. It asks for the best width that lies downhill from the leads.
type Descent struct {
	Search Search
	Leads  []Rung
}

// Run descends on the stand-in, and goes on with the whole problem where the stand-in's rank has mattered.
func (t Descent) Run(ctx context.Context, report jobs.Reporter) (float64, error) {
	s, show := t.Search, report.On(Searching)
	if s.Data.Response.Min == s.Data.Response.Max {
		return t.Leads[0].Width(), nil
	}
	progress := func(trials float64) { show(1 - math.Pow(leftAfterATrial, trials)) }
	standIn := s.standIn(ctx).round(ctx, mostTrials, progress)
	best := standIn.winner(t.Leads)
	if standIn.err != nil || s.Data.Rows() <= cheapRows {
		return best.Width(), standIn.err
	}

	whole := s.round(ctx, mostTrials, func(trials float64) { progress(float64(len(standIn.trials)) + trials) })
	// A cap on the rank hides fine detail, so a lead cannot lose to a wider one under it.
	if fine := slices.Min(t.Leads); len(t.Leads) > 1 && fine < best-stride && standIn.trials[fine].capped {
		best = slices.MinFunc([]Rung{best, fine}, whole.compare)
	}
	// This test costs nothing if it fails, since the fit needs that decomposition.
	if s.Data.Rows() <= exactRows && whole.gains(whole.score(best), standIn.score(best)) {
		best = whole.descend(best)
	}
	return best.Width(), whole.err
}

// standIn returns the search on a problem that is cheap enough to solve a dozen times.
func (s Search) standIn(ctx context.Context) Search {
	const recursionRows = 100_000 // a recursion is linear in the rows, and needs them at their full density
	if s.Data.Rows() <= cheapRows {
		return s
	}
	long := s
	if len(s.Data.Design.Features) == 1 && s.Kernel.Traits().Markov {
		if s.DF == 0 && s.Gamma == 0 { // which would mean something else on a part
			long.Data = s.Data.Patch(recursionRows)
		}
		if r, _ := s.Machine.Recursion(ctx, long.At((Middle(s.Data) - 2*rungsPerDecade).Width())); r != nil {
			return long
		}
	}
	rank := min(s.Data.Rows()/4, standInRank) // a quarter of the full rank takes a sixth of the time
	s.thinning = max(float64(s.Data.Rows())/standInRows, 1)
	s.Problem = s.On(s.Data.Thinned(standInRows)).Capped(max(rank, s.roomForDF()))
	return s
}

// roomForDF returns the rows and the rank that leave room for the given degrees of freedom.
func (s Search) roomForDF() int { return int(min(2*s.DF, exactRows)) }
