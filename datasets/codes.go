package datasets

import (
	"math"
	"slices"

	"regpath/datasets/internal/plain"
)

// This file tells numbers that were assigned from those that were measured, by how they are spread over the rows.

// mostCodes is the most values of a small code, which may be a class. More make an identifier.
const mostCodes = 12

// A tally counts the rows of each value of a column.
type tally struct {
	// values rise, and sizes has the rows of each.
	values []float64
	sizes  []int
	// rows have a value, and runs are the stretches of them that have the same one.
	rows, runs int
	// increments are the rows whose value is one more than the last.
	increments int
	sorted     bool
}

// tally counts the first rows, which are enough to tell a column's role.
func (c *Column) tally() tally {
	const mostRows = 100_000
	values := c.reading()
	values = values[:min(len(values), mostRows)]
	t, rising, last := tally{sorted: sorted(values)}, make([]float64, 0, len(values)), math.NaN()
	for _, v := range values {
		if !present(v) {
			continue
		}
		if v != last {
			t.runs++
		}
		if v == last+1 {
			t.increments++
		}
		rising, last = append(rising, v), v
	}
	slices.Sort(rising)
	t.rows, t.values, t.sizes = len(rising), rising[:0], make([]int, 0, len(rising))
	for i, v := range rising {
		if i == 0 || v != t.values[len(t.values)-1] {
			t.values, t.sizes = append(t.values, v), append(t.sizes, 0)
		}
		t.sizes[len(t.sizes)-1]++
	}
	return t
}

// span returns how many whole numbers lie from the least value to the greatest.
func (t tally) span() float64 { return t.values[len(t.values)-1] - t.values[0] + 1 }

// repeats reports whether values recur more than they would in a file with each row twice, or else are consecutive.
func (t tally) repeats() bool {
	k := len(t.values)
	return t.rows >= 3*k || t.rows >= 2*k && t.span() == float64(k)
}

// balanced reports whether every value has the same number of rows, as in a designed experiment.
func (t tally) balanced() bool { return t.repeats() && slices.Min(t.sizes) == slices.Max(t.sizes) }

// countsUp reports whether most rows have one more than the last, as when each group numbers its own.
func (t tally) countsUp() bool { return 3*t.increments >= 2*t.rows }

// namesRows reports whether no whole number repeats, although by chance many pairs would.
func (t tally) namesRows() bool {
	const leastPairs = 10
	n := float64(t.rows)
	return len(t.values) == t.rows && n*(n-1)/2 >= leastPairs*t.span()
}

// inBlocks reports whether the rows of nearly every value lie together.
// So do those of a measurement that the file is sorted by, but its highest values are rare.
func (t tally) inBlocks() bool {
	k := len(t.values)
	return 10*t.runs <= 11*k && k > 2 && t.repeats() && (!t.sorted || !t.thinsOut())
}

// thinsOut reports whether the highest quarter of the values has under half its share of the rows.
func (t tally) thinsOut() bool {
	top := t.sizes[3*len(t.sizes)/4:]
	rows := 0
	for _, size := range top {
		rows += size
	}
	return 2*rows*len(t.sizes) < t.rows*len(top)
}

// namesLots reports whether the values are nearly all of 1 to k, about equally often, in any order.
func (t tally) namesLots() bool {
	k := float64(len(t.values))
	mean := float64(t.rows) / k
	if t.values[0] != 0 && t.values[0] != 1 || k <= mostCodes || k < 0.9*t.span() || mean < 3 {
		return false
	}
	chiSquare := 0.0
	for _, size := range t.sizes {
		chiSquare += (float64(size) - mean) * (float64(size) - mean) / mean
	}
	return chiSquare < k+3*math.Sqrt(2*k) && !t.thinsOut()
}

// isNamedAsUnit reports whether the name is that of something that is observed, whose number the column may hold.
func (c *Column) isNamedAsUnit() bool {
	w := c.bareWords()
	if len(w) == 2 && plain.Listed(w[1], "number num") {
		w = w[:1]
	}
	return len(w) == 1 && plain.Listed(w[0], "subject subj participant patient person respondent student user customer household family "+
		"animal chick rat mouse cow tree plant plot block school hospital clinic firm store machine device sensor "+
		"sample specimen item trial replicate rep session track trip account order ticket")
}

// codeRank returns codeName for whole numbers that name the rows or groups of them, smallCode for other
// values that were assigned, and otherwise measured.
func (c *Column) codeRank() rank {
	const leastRows = 12 // for a pattern to be more than chance
	t, whole := c.tally(), c.within(math.Inf(-1), math.Inf(1), true)
	many := len(t.values) > mostCodes
	switch {
	case whole && c.isNamedAsUnit():
		return codeName
	case c.isSmallCode():
		return smallCode
	case t.rows < leastRows, c.hasWord(countWords), c.hasWord(ratingWords):
		return measured
	case whole && many && (t.namesRows() || t.namesLots() || t.inBlocks() || t.balanced() || t.countsUp()):
		return codeName
	case t.balanced() && (whole || t.sizes[0] >= len(t.values)): // a factor of an experiment
		return smallCode
	case t.inBlocks() && (whole || many && !t.sorted): // a property of a group
		return smallCode
	default:
		return measured
	}
}

// numbersThings reports whether a column with a name such as "label" or "class" numbers the rows, or too many groups to be classes.
func (c *Column) numbersThings() bool {
	const mostClasses = 50
	if c.Kind != Number || !c.hasWord("label class") || c.codeRank() != codeName {
		return false
	}
	t := c.tally()
	return len(t.values) == t.rows || len(t.values) > mostClasses
}
