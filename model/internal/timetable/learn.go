package timetable

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// This file holds the one rule by which days and hours are both learned: the shortest description wins. A history says of
// each chance, such as a day, whether the series had a row. To describe it is to state a rule, and then to list its errors.

// A guess is a rule, and what it says of the latest stretch of a history.
type guess[Rule any] struct {
	rule Rule
	due  []bool
	// bits is what it takes to state the rule, and cycle the number of chances after which it repeats.
	bits  float64
	cycle int
}

// A tally compares what was due with what there was.
type tally struct{ chances, due, missed, extra int }

func tallyOf(had, due []bool) tally {
	t := tally{chances: len(had)}
	for i, was := range had {
		switch {
		case due[i] && was:
			t.due++
		case due[i]:
			t.due, t.missed = t.due+1, t.missed+1
		case was:
			t.extra++
		}
	}
	return t
}

func (t tally) errors() int { return t.missed + t.extra }

// bits returns what it takes to list the errors.
func (t tally) bits() float64 {
	return subsetBits(t.due, t.missed) + subsetBits(t.chances-t.due, t.extra)
}

// subsetBits returns what it takes to say how many of n things are meant, and which.
func subsetBits(n, k int) float64 {
	return numberBits(1+min(k, n-k)) + combin.LogGeneralizedBinomial(float64(n), float64(k))/math.Ln2
}

// numberBits is the length of a number above 0 in Elias' gamma code.
func numberBits(n int) float64 { return 1 + 2*math.Log2(float64(n)) }

// shortest returns the guess that describes a history in the fewest bits, the first of equals, and those bits.
func shortest[Rule any](had []bool, guesses []guess[Rule]) (best guess[Rule], bits float64) {
	bits = math.Inf(1)
	for _, g := range guesses {
		if b := g.bits + tallyOf(had, g.due).bits(); b < bits {
			best, bits = g, b
		}
	}
	return best, bits
}

// A holiday can look like a change of rule. So a new rule must have held for some rows and some cycles, and put right some errors.
const leastRows, leastCycles, leastErrors = 5, 3, 3

// learn returns the rule that a history has followed of late, and the chance from which it has.
// propose returns the guesses for the history from a chance on.
func learn[Rule any](had []bool, propose func(from int) []guess[Rule]) (_ guess[Rule], from int) {
	current, _ := shortest(had, propose(0))
	for {
		rest := had[from:]
		change, later, fewest := 0, current, tallyOf(rest, current.due).bits()
		for _, cut := range cuts(rest) {
			stale := tallyOf(rest[cut:], current.due[cut:]).errors()
			if stale < leastErrors {
				continue
			}
			proven := slices.DeleteFunc(propose(from+cut), func(g guess[Rule]) bool { return len(g.due) < leastCycles*g.cycle })
			g, bits := shortest(rest[cut:], proven)
			bits += tallyOf(rest[:cut], current.due).bits() + math.Log2(float64(len(rest)))
			if bits < fewest && leastErrors*tallyOf(rest[cut:], g.due).errors() <= stale {
				change, later, fewest = cut, g, bits
			}
		}
		if change == 0 {
			return current, from
		}
		current, from = later, from+change
	}
}

// cuts returns the places at which to look for a change. Each has a row, and they thin out towards the past.
func cuts(had []bool) (places []int) {
	rows, next := 0, leastRows
	for i := len(had) - 1; i > 0; i-- {
		if !had[i] {
			continue
		}
		if rows++; rows == next {
			places, next = append(places, i), next+next/leastRows
		}
	}
	return places
}

// A record counts the chances at one place in a cycle, and those of them that had a row.
type record struct{ chances, rows int }

func (r *record) add(had bool) {
	if r.chances++; had {
		r.rows++
	}
}

func (r record) rate() float64 { return float64(r.rows) / float64(max(r.chances, 1)) }

// usual returns which places have a row at least half as often as the best does, and that rate.
func usual(records []record) (places []bool, bar float64) {
	for _, r := range records {
		bar = max(bar, r.rate()/2)
	}
	for _, r := range records {
		places = append(places, r.rows > 0 && r.rate() >= bar)
	}
	return places, bar
}

func countTrue(values []bool) (n int) {
	for _, v := range values {
		if v {
			n++
		}
	}
	return n
}
