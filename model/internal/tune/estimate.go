package tune

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"regpath/solver"
)

// An estimator scores rungs at full rank without decomposing them, where it can:
// each from a solve at one γ, which must be near its best.
type estimator struct {
	Search
	// capped are a rehearsal's trials, and tried those at full rank.
	capped, tried map[Rung]trial
	// setAside are estimates that may have found a lesser minimum over γ. They stand unless a new one is better.
	setAside map[Rung]trial
	// likely holds the rungs that will probably be the pick, whose decomposition is then not wasted.
	likely []Rung
}

func newEstimator(s Search) *estimator {
	return &estimator{Search: s, capped: map[Rung]trial{}, tried: map[Rung]trial{}, setAside: map[Rung]trial{}}
}

func (s Search) canEstimate() bool {
	return Judge(s.Selector) == solver.LOO && !s.Data.Response.ManyClasses()
}

func (e *estimator) try(ctx context.Context, at Rung, progress func(float64)) (t trial, err error) {
	t, known := e.tried[at]
	if known && !t.estimated {
		return t, nil
	}
	if t, known = e.estimate(ctx, at, progress); !known {
		t, err = e.Search.try(ctx, at, progress)
	}
	if before, ok := e.setAside[at]; ok && t.estimated && before.score+before.doubt < t.score-t.doubt {
		t = before
	}
	e.tried[at] = t
	return t, err
}

// estimate moves γ for as long as the best is beyond what one solve shows, and might beat the other rungs.
func (e *estimator) estimate(ctx context.Context, at Rung, progress func(float64)) (t trial, ok bool) {
	const (
		mostSolves = 3
		doubtful   = 0.1 // of what is gained by moving from the γ that was solved at
	)
	gamma, toBeat := cmp.Or(e.Gamma, e.guess(at)), math.Inf(1)
	if gamma == 0 || e.hasLowRank(at) || slices.Contains(e.likely, at) || !e.canEstimate() {
		return t, false
	}
	for _, other := range e.tried {
		toBeat = min(toBeat, other.score+other.doubt)
	}
	for range mostSolves {
		all, err := e.Machine.EstimateLOO(ctx, e.At(at.Width()), gamma, progress)
		if progress = nil; err != nil {
			break
		}
		apart := func(a solver.Estimate) float64 { return math.Abs(math.Log(a.Gamma / gamma)) }
		solved := slices.MinFunc(all, func(a, b solver.Estimate) int { return cmp.Compare(apart(a), apart(b)) })
		best := slices.MinFunc(all, func(a, b solver.Estimate) int { return cmp.Compare(a.LOOMSE, b.LOOMSE) })
		if e.Gamma > 0 {
			best = solved
		}
		gain := solved.LOOMSE - best.LOOMSE
		t = trial{at: at, score: best.LOOMSE, gamma: best.Gamma, estimated: true, doubt: doubtful * gain}
		if atEnd := best == all[0] || best == all[len(all)-1]; !atEnd || gain < 0.01*t.score || t.score-gain > toBeat {
			return t, !math.IsNaN(gain)
		}
		gamma = best.Gamma * math.Sqrt(best.Gamma/gamma)
	}
	return t, false
}

// hasLowRank reports whether some trial foretells so low a rank that decomposing is the cheaper way.
func (e *estimator) hasLowRank(at Rung) bool {
	const share = 0.4 // of the rows
	return slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Values(e.capped)), maps.Values(e.tried)), func(t trial) bool {
		return t.rank > 0 && t.rank*math.Pow(max(t.at.Width()/at.Width(), 1), e.dimensions()) < share*float64(e.Data.Rows())
	})
}

// steepestFall is about the most decades that the best γ falls by for each rung.
const steepestFall = 1.2

// guess returns a γ that should be near a rung's best, or 0. That falls with the width, and ever more steeply.
func (e *estimator) guess(at Rung) float64 {
	const (
		usualFall, steepening = 0.3, 0.05 // decades for each rung
		// What a cap hides acts as noise, and raises γ by about so much.
		raised = 5
	)
	known := nearest(e.tried, at)
	if len(known) == 0 {
		if known = nearest(e.capped, at); len(known) == 0 {
			return 0
		}
		known[0].gamma /= raised
		known = known[:1]
	}
	first, last, fall := known[0], known[min(1, len(known)-1)], usualFall
	if last.at != first.at {
		fall = math.Log10(last.gamma/first.gamma) / float64(first.at-last.at)
	}
	return first.gamma * math.Pow(10, min(max(fall+steepening*float64(at-last.at), 0), steepestFall)*float64(first.at-at))
}

// nearest returns the trials that have a γ and are within a few rungs of one, the nearest first.
func nearest(trials map[Rung]trial, at Rung) (near []trial) {
	for _, offset := range [...]Rung{0, -1, 1, -2, 2, -3, 3, -4, 4} {
		if t := trials[at+offset]; t.gamma > 0 {
			near = append(near, t)
		}
	}
	return near
}
