package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Descent asks for the best width that can be reached downhill from a search's leads.
type Descent struct {
	Search Search
	Leads  []Rung
}

// Run descends.
func (t Descent) Run(ctx context.Context, report jobs.Reporter) (float64, error) {
	s, leads := t.Search, t.Leads
	if s.Data.Response.Min == s.Data.Response.Max {
		return leads[0].Width(), nil
	}
	if s.rehearses() {
		best, err := s.rehearsed(ctx, leads, report.On(Searching))
		return best.Width(), cmp.Or(err, ctx.Err())
	}
	d := s.standIn(ctx).walk(ctx, report.On(Searching))
	best := d.descend(leads)
	if fine := slices.Min(leads); d.err == nil && fine < best-2 {
		if rung, score := s.inFull(ctx, fine); score < d.score(best) {
			best = rung
		}
	}
	return best.Width(), cmp.Or(d.err, ctx.Err())
}

// inFull gives a fair trial to a narrow width whose detail is beyond the stand-in's rank. If a patch of the rows shows
// that all of them could hold it, it returns the better of that rung and one a little wider, with its score. Otherwise that is +Inf.
func (s Search) inFull(ctx context.Context, fine Rung) (Rung, float64) {
	const patchRows, usualCap = 2 * SweepRows, 2000
	if s.Data.Rows() <= exactRows || len(s.Data.Design.Features) > patchInputs || s.Kernel.Traits().Markov {
		return fine, math.Inf(1)
	}
	spectrum, err := s.Machine.Spectrum(ctx, s.On(s.Data.Patch(patchRows)).At(fine.Width()), nil)
	if err != nil {
		return fine, math.Inf(1)
	}
	pick, err := spectrum.Pick(ctx, solver.LOO, 0)
	if df := pick.DF * float64(s.Data.Rows()) / patchRows; err != nil || df < standInRank/2 || df > 1.25*usualCap {
		return fine, math.Inf(1)
	}
	d := s.walk(ctx, func(float64) {})
	if d.score(fine+1) < d.score(fine) {
		fine++
	}
	return fine, d.score(fine)
}

// leftAfterAStep is for the progress bar. The number of steps is not known ahead, so each takes a share of what is left.
const leftAfterAStep = 0.72

func (s Search) walk(ctx context.Context, progress func(float64)) *walk {
	return s.walkBy(ctx, s.try, progress)
}

// A scorer is [Search.try], or something in its place.
type scorer func(ctx context.Context, at Rung, progress func(float64)) (trial, error)

func (s Search) walkBy(ctx context.Context, try scorer, progress func(float64)) *walk {
	d, steps := &walk{scores: map[Rung]float64{}, widest: Middle(s.Data) + 2*rungsPerDecade, costly: s.Data.Rows() > costlyRows}, 0
	d.evaluate = func(at Rung) (trial, error) {
		taken := float64(steps)
		steps++
		return try(ctx, at, func(done float64) { progress(1 - math.Pow(leftAfterAStep, taken+done)) })
	}
	return d
}

// A walk goes downhill on the ladder within a budget. After an error, or
// when the budget is spent, every new rung scores +Inf and so the walk ends.
type walk struct {
	evaluate func(Rung) (trial, error)
	widest   Rung
	// costly walks stop where little is left to gain.
	costly bool
	scores map[Rung]float64
	err    error
}

func (d *walk) score(at Rung) float64 {
	if score, known := d.scores[at]; known {
		return score
	}
	if d.err != nil || len(d.scores) >= descentBudget || at > d.widest {
		return math.Inf(1)
	}
	var t trial
	if t, d.err = d.evaluate(at); d.err != nil {
		return math.Inf(1)
	}
	d.scores[at] = t.score
	return t.score
}

// descend returns the best rung that is downhill from a lead. It passes over leads that are far behind.
func (d *walk) descend(leads []Rung) Rung {
	leads = slices.SortedStableFunc(slices.Values(leads), func(a, b Rung) int { return cmp.Compare(d.score(a), d.score(b)) })
	best := d.from(leads[0])
	for _, lead := range leads[1:] {
		if d.score(lead) < 1.25*d.score(leads[0]) {
			if other := d.from(lead); d.score(other) < d.score(best) {
				best = other
			}
		}
	}
	return best
}

// from strides downhill two rungs at a time, and then tries the rung on the lower side.
func (d *walk) from(at Rung) Rung {
	worthwhile := 1 - 1e-4
	if d.costly {
		worthwhile = costlyGain
	}
	for _, stride := range [...]Rung{-2, 2} {
		for worthwhile*d.score(at) > d.score(at+stride) { // in this order, since a trial guides the estimates beside it
			at += stride
		}
	}
	below, here, above := d.score(at-2), d.score(at), d.score(at+2)
	side := at - 1
	if above < below {
		side = at + 1
	}
	// A parabola through the three says what the rung in between would score.
	if expected := (3*min(below, above) + 6*here - max(below, above)) / 8; d.costly && expected > worthwhile*here {
		return at
	}
	if d.score(side) < d.score(at) {
		return side
	}
	return at
}
