package tune

import (
	"context"
	"errors"
	"math"
	"slices"
)

// rehearsalShare is the part of a descent's time that its rehearsal usually takes.
const rehearsalShare = 0.3

// errStrained ends a rehearsal whose best fit has run into its cap.
var errStrained = errors.New("the fit needs a higher rank")

// rehearses reports whether decompositions are both exact and slow enough to be worth sparing, and whether the
// cap would be fair to the leads. It has room for what thinned rows show, but not for the detail in a patch.
func (s Search) rehearses(leads []Rung) bool {
	fair := len(leads) == 1 || len(s.Data.Design.Features) > patchInputs
	return fair && costlyRows < s.Data.Rows() && s.Data.Rows() <= exactRows && s.Rank == 0 && s.DF == 0
}

// rehearsed is [walk.descend] with few exact decompositions, and usually just that of the rung it returns.
//
// It descends first with the rank capped at a quarter of the rows, which costs a sixth as much. If the best fit
// so far uses most of the cap, that says too little, and the descent goes on in full.
func (s Search) rehearsed(ctx context.Context, leads []Rung, progress func(float64)) (Rung, error) {
	const mostOfCap = 0.75

	exact := s.walk(ctx, func(done float64) { progress(rehearsalShare + (1-rehearsalShare)*done) })
	s.Problem = s.Capped(s.Data.Rows() / 4)
	capped, best := s.walk(ctx, func(done float64) { progress(rehearsalShare * done) }), trial{score: math.Inf(1)}
	evaluate := capped.evaluate
	capped.evaluate = func(at Rung) (trial, error) {
		t, err := evaluate(at)
		if err == nil && t.score < best.score {
			if best = t; t.df > mostOfCap*float64(s.Rank) {
				err = errStrained
			}
		}
		return t, err
	}

	at := capped.descend(leads)
	if capped.err != nil {
		if !slices.Contains(leads, best.at) {
			leads = []Rung{best.at}
		}
		at = exact.descend(leads)
		return at, exact.err
	}
	at = exact.confirm(at, capped, leads[0])
	return at, exact.err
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
