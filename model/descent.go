package model

import (
	"math"
)

// A descent walks downhill on the ladder within a budget. After an error, or
// when the budget is spent, every new rung scores +Inf and so the walk ends.
type descent struct {
	evaluate func(rung) (float64, error)
	widest   rung
	// costly descents stop where little is left to gain.
	costly bool
	scores map[rung]float64
	err    error
}

func (d *descent) score(at rung) float64 {
	score, known := d.scores[at]
	if known {
		return score
	}
	if d.err != nil || len(d.scores) >= descentBudget || at > d.widest {
		return math.Inf(1)
	}
	if score, d.err = d.evaluate(at); d.err != nil {
		return math.Inf(1)
	}
	d.scores[at] = score
	return score
}

// from strides downhill two rungs at a time, and then tries the rung on the lower side.
func (d *descent) from(at rung) rung {
	worthwhile := 1 - 1e-4
	if d.costly {
		worthwhile = 1 - 2e-3
	}
	for _, stride := range [...]rung{-2, 2} {
		for d.score(at+stride) < worthwhile*d.score(at) {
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
