package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A round compares widths at one fidelity, and tries each at most once. After an
// error, or once its budget is spent, every new rung scores +Inf, which ends a descent.
type round struct {
	try    func(at Rung, before int) (trial, error)
	trials map[Rung]trial
	budget int
	widest Rung
	// costly is whether a trial is slow enough to be spared where little is left to gain.
	costly bool
	err    error
}

// round returns a round on the search's problem. progress is told how many trials are done, in fractions.
func (s Search) round(ctx context.Context, budget int, progress func(trials float64)) *round {
	return &round{
		try: func(at Rung, before int) (trial, error) {
			return s.try(ctx, at, func(done float64) { progress(float64(before) + done) })
		},
		trials: map[Rung]trial{},
		budget: budget,
		widest: Middle(s.Data) + 2*rungsPerDecade,
		costly: s.Data.Rows() > cheapRows,
	}
}

func (r *round) score(at Rung) float64 {
	if t, known := r.trials[at]; known {
		return t.score
	}
	if r.err != nil || len(r.trials) >= r.budget || at > r.widest {
		return math.Inf(1)
	}
	r.trials[at], r.err = r.try(at, len(r.trials))
	return r.trials[at].score
}

func (r *round) compare(a, b Rung) int { return cmp.Compare(r.score(a), r.score(b)) }

// gains reports whether a score is enough below another to be worth further trials.
// Either share is far below the sampling error of a score.
func (r *round) gains(score, over float64) bool {
	if r.costly {
		return score < (1-2e-3)*over
	}
	return score < (1-1e-4)*over
}

// sweep scores the widths from a rung down to the spacing of the rows, each about half the last.
// It returns the round, and the survivors among its local minima.
func (s Search) sweep(ctx context.Context, widest Rung) (*round, []Rung) {
	const octave = 4
	r, minima := s.round(ctx, math.MaxInt, func(float64) {}), []Rung{}
	narrowest := max(Nearest(s.Data.Spacing()), widest-decadesDown*rungsPerDecade)
	last := widest - max(widest-narrowest+1, 0)/octave*octave
	for at := widest; at >= last; at -= octave {
		beside := min(r.score(min(at+octave, widest)), r.score(max(at-octave, last)))
		if score := r.score(at); score <= beside && !math.IsInf(score, 1) {
			minima = append(minima, at)
		}
	}
	if len(minima) == 0 { // degrees of freedom out of reach: the narrowest width comes nearest
		return r, []Rung{last}
	}
	return r, r.survivors(minima)
}

// survivors returns the best of some rungs, and then the second best unless that is far behind.
func (r *round) survivors(rungs []Rung) []Rung {
	const margin = 1.25 // about the most that a descent, or more rows, make up
	rungs = slices.SortedStableFunc(slices.Values(rungs), r.compare)
	if len(rungs) > 1 && r.score(rungs[1]) < margin*r.score(rungs[0]) {
		return rungs[:2]
	}
	return rungs[:1]
}

// winner returns the best rung that is downhill from the survivors among some leads.
func (r *round) winner(leads []Rung) Rung {
	ends := r.survivors(leads)
	for i, lead := range ends {
		ends[i] = r.descend(lead)
	}
	return slices.MinFunc(ends, r.compare)
}

// stride is the step of a descent. Adjacent rungs differ too little to show the slope.
const stride = 2

// descend strides downhill, and then tries the adjacent rung on the lower side.
func (r *round) descend(at Rung) Rung {
	for _, step := range [...]Rung{-stride, stride} {
		for r.gains(r.score(at+step), r.score(at)) {
			at += step
		}
	}
	below, here, above := r.score(at-stride), r.score(at), r.score(at+stride)
	side := at - 1
	if above < below {
		side = at + 1
	}
	interpolated := (3*min(below, above) + 6*here - max(below, above)) / 8 // at side, by a parabola
	if r.costly && !r.gains(interpolated, here) {
		return at
	}
	return slices.MinFunc([]Rung{at, side}, r.compare)
}
