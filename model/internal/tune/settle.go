package tune

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// tolerated is the share of the score that is not worth another trial.
const tolerated = 0.005

// settle returns where a walk by estimates ends once they can be trusted to that end. It decomposes the rung that it returns.
func (e *estimator) settle(d *walk, at Rung) Rung {
	const mostRounds = 6

	for range mostRounds {
		again := e.setAsideStrays(at)
		if len(again) == 0 {
			again = e.mostDoubtful(at)
		}
		if len(again) == 0 && e.tried[at].estimated {
			e.likely, again = append(e.likely, at), []Rung{at}
		}
		if len(again) == 0 || d.err != nil {
			break
		}
		for _, rung := range again {
			delete(d.scores, rung)
		}
		best := slices.MinFunc(slices.Concat([]Rung{at}, again, slices.Sorted(maps.Keys(d.scores))), func(a, b Rung) int { return cmp.Compare(d.score(a), d.score(b)) })
		if d.score(best) < (1-tolerated)*d.score(at) {
			at = d.from(best)
		}
	}
	return at
}

// setAsideStrays returns the neighbours of a rung whose estimates are at a γ that is far from the trend through its own.
// The error can have two minima over γ, and an estimate sees only the one by which it starts.
func (e *estimator) setAsideStrays(at Rung) (strays []Rung) {
	const leeway = 0.7 // decades

	here := e.tried[at]
	for _, t := range nearest(e.tried, at) {
		fall, most := math.Log10(here.gamma/t.gamma), steepestFall*float64(t.at-at)
		if _, before := e.setAside[t.at]; t.estimated && !before && here.gamma > 0 && (fall < min(most, 0)-leeway || fall > max(most, 0)+leeway) {
			e.setAside[t.at], strays = t, append(strays, t.at)
			delete(e.tried, t.at)
		}
	}
	return strays
}

// mostDoubtful returns the least sure of the trials whose doubt could change a pick, if there is one.
func (e *estimator) mostDoubtful(at Rung) []Rung {
	here, worst := e.tried[at], trial{}
	for _, rung := range slices.Sorted(maps.Keys(e.tried)) {
		if t := e.tried[rung]; rung != at && t.score-t.doubt < here.score+here.doubt-tolerated*here.score {
			worst = slices.MaxFunc([]trial{worst, t, here}, func(a, b trial) int { return cmp.Compare(a.doubt, b.doubt) })
		}
	}
	if worst.doubt == 0 {
		return nil
	}
	return []Rung{worst.at}
}
