package tune

import (
	"cmp"
	"context"
	"math"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file settles on all the rows of a table what a sample of them leaves open: γ, or the rank.

// onAllRows returns what was learned, with either of those.
func (t Learning) onAllRows(ctx context.Context, learned Learned) (Learned, error) {
	if learned.Simple && !learned.Noise || learned.series || t.Gamma > 0 || t.Rank > 0 || t.Data.Rows() <= mostRows {
		return learned, nil
	}
	t.Objective = cmp.Or(learned.Objective, t.Objective)
	p, err := t.problemOf(learned)
	switch {
	case err != nil || p.Data.HasCopies():
	case p.Data.Rows() > solver.UncappedRows:
		if learned.Rank = t.rankOf(ctx, p); learned.Rank > 0 {
			learned.Notes = append(learned.Notes, data.Note("capped the rank at %d, since more would gain next to nothing", learned.Rank)...)
		}
	case !learned.Simple && learned.Gamma > 0 && t.Objective == nil && !t.Data.Response.ManyClasses():
		learned.Gamma = t.gammaOf(ctx, p, learned.Gamma)
	}
	return learned, ctx.Err() // the fit itself will say what else is amiss
}

// gammaOf returns the γ of greatest evidence, by a parabola through a first guess and its half and double, or 0 if that fails.
func (t Learning) gammaOf(ctx context.Context, p fit.Problem, guess float64) float64 {
	const reach = 2.5 // in doublings
	doublings := [3]float64{-1, 0, 1}
	var scores [3]float64
	for i, k := range doublings {
		score, err := t.Machine.Evidence(ctx, p, guess*math.Exp2(k))
		if err != nil {
			return 0
		}
		scores[i] = score
	}
	if at, _, ok := solver.Vertex(doublings, scores); ok && math.Abs(at) <= reach {
		return fit.Round(guess*math.Exp2(at), digits)
	}
	return 0
}

// rankOf returns a rank beyond which more would gain next to nothing, or 0 if the usual cap is needed or is not reached.
// That is so once the fit uses under half of its modes, since the rest are damped away. A sample tells how many it uses:
// it has about the same eigenvalues as all the rows, and the same mγ.
func (t Learning) rankOf(ctx context.Context, p fit.Problem) int {
	const mostTried, saturated = 100_000, 0.75 // rows, and the share of the modes at which twice as many will not do either
	if p.Data.Rows() > mostTried {
		return 0
	}
	drawn := p.Data.Thinned(pilotRows)
	sample, err := Proxy{t.Machine, p.On(drawn), t.Objective}.Run(ctx, nil)
	if err != nil {
		return 0
	}
	for _, rank := range []int{500, 1000} {
		path, f, err := likeliestFit(ctx, t.Machine, p.On(sample).Capped(rank))
		if err == nil {
			f, err = path.Fit(ctx, f.Result().Gamma*float64(drawn.Rows())/float64(p.Data.Rows()))
		}
		if err != nil || f.Result().DF > saturated*float64(rank) {
			break
		}
		if traits := path.Traits(); traits.Exact || traits.Rank < rank-1 { // its last modes are lost in rounding, so it is all but exact
			break
		}
		if f.Result().DF < float64(rank)/2 {
			return rank
		}
	}
	return 0
}
