package tune

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
)

// rehearsalShare is the part of a descent's time that its rehearsal usually takes.
const rehearsalShare = 0.3

// errStrained ends a rehearsal whose best fit has run into its cap.
var errStrained = errors.New("the fit needs a higher rank")

// rehearses reports whether decompositions are both exact and slow enough to be worth sparing.
func (s Search) rehearses() bool {
	return costlyRows < s.Data.Rows() && s.Data.Rows() <= exactRows && s.Rank == 0 && s.DF == 0
}

// rehearsed is [walk.descend] with few exact decompositions, and usually at most that of the rung it returns.
//
// It descends first with the rank capped at a quarter of the rows, which costs a sixth as much. If the best fit
// so far strains the cap, that says too little, and the descent goes on by estimates, which cost a third.
func (s Search) rehearsed(ctx context.Context, leads []Rung, progress func(float64)) (Rung, error) {
	e := newEstimator(s)
	full := s.walkBy(ctx, e.try, func(done float64) { progress(rehearsalShare + (1-rehearsalShare)*done) })

	s.Problem = s.Capped(s.Data.Rows() / 4)
	// The cap has room for what thinned rows show, but is not fair to a lead from the detail in a patch.
	best, fair := trial{score: math.Inf(1)}, len(leads) == 1 || len(s.Data.Design.Features) > patchInputs
	capped := s.walkBy(ctx, func(ctx context.Context, at Rung, progress func(float64)) (trial, error) {
		t, err := s.try(ctx, at, progress)
		if e.capped[at] = t; t.hidden == 0 {
			e.tried[at] = t
		}
		if t.score < best.score {
			best = t
		}
		_, widerIsWorse := e.capped[best.at+2]
		if err == nil && (!fair && t.hidden > 0 || best.strains(s.Rank, widerIsWorse && s.canEstimate())) {
			err = errStrained
		}
		return t, err
	}, func(done float64) { progress(rehearsalShare * done) })

	at := capped.descend(leads)
	if capped.err == nil {
		e.likely = []Rung{at}
		at = full.confirm(at, capped, leads[0])
	} else {
		at = full.descend(advanced(leads, best.at))
	}
	at = e.settle(full, at)
	return at, full.err
}

// advanced returns the leads with a rung in place of the one that is nearest to it.
func advanced(leads []Rung, to Rung) []Rung {
	apart := func(at Rung) Rung { return max(at-to, to-at) }
	from, moved := slices.MinFunc(leads, func(a, b Rung) int { return cmp.Compare(apart(a), apart(b)) }), slices.Clone(leads)
	moved[slices.Index(leads, from)] = to
	return moved
}

// strains reports whether a capped trial says too little. Slight harm is borne unless strict:
// it is less on the way to a wider kernel, and not worth a descent by decompositions.
func (t trial) strains(rank int, strict bool) bool {
	const mostOfCap, harmless = 0.75, 0.1
	return t.df > mostOfCap*float64(rank) || t.hidden > float64(rank) || strict && t.hidden > harmless*t.df
}

// confirm returns the rung that a capped walk picked, or a better one if its exact score shows that the cap mattered.
//
// A cap harms a narrow width more than a wide one, so the better one is looked for on that side. But it also hides
// any fit that a wide one makes at a tiny γ. So where the harm is plain, the first lead gets an exact trial too.
func (d *walk) confirm(at Rung, capped *walk, lead Rung) Rung {
	const alike, unlike = 0.99, 0.9

	share, widest := d.score(at)/capped.score(at), d.widest
	hidden := capped.score(at-2)*share*share*share < costlyGain*d.score(at) // two rungs about treble the harm
	if !(share < alike || hidden) {
		return at
	}
	if share >= unlike {
		d.widest = at
	}
	best := d.from(at)
	if d.widest = widest; share < alike && lead > at+2 && d.score(lead) < d.score(best) {
		return d.from(lead)
	}
	return best
}
