package datasets

import (
	"maps"
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/column"
	"regpath/datasets/internal/plain"
)

// This file tells what part a column plays in its table, from its name and its values.

func present(v float64) bool { return !math.IsNaN(v) }

func count(values []float64, keep func(float64) bool) int {
	n := 0
	for _, v := range values {
		if keep(v) {
			n++
		}
	}
	return n
}

// reading returns the values that the column's role is judged by.
func (c *Column) reading() []float64 {
	if c.draft != nil {
		return c.draft
	}
	return c.Values
}

// hasWord reports whether a word of the column's name is in a list.
func (c *Column) hasWord(list string) bool {
	return slices.ContainsFunc(plain.Words(c.Name), func(w string) bool { return plain.Listed(w, list) })
}

// bareWords returns the words of the column's name, without any unit in brackets.
func (c *Column) bareWords() []string {
	if i := strings.IndexAny(c.Name, "(["); i > 0 {
		return plain.Words(c.Name[:i])
	}
	return plain.Words(c.Name)
}

func (c *Column) isNumeric() bool {
	return c.Kind == Number && !c.rowNames && slices.ContainsFunc(c.reading(), present)
}

// isCoded reports whether the column is declared text whose levels are numbers.
func (c *Column) isCoded() bool { return c.levelNumbers() != nil }

func (c *Column) canRespond() bool { return c.isNumeric() || c.isCoded() || c.holdsClasses() }

// holdsClasses reports whether the column is text of two values, or of more that are not mostly in one row each, as names are.
func (c *Column) holdsClasses() bool {
	if c.Kind != Text || len(c.Levels) <= 2 {
		return c.Kind == Text && len(c.Levels) == 2
	}
	rows := make([]float64, len(c.Levels))
	for _, level := range c.Values {
		if present(level) {
			rows[int(level)]++
		}
	}
	return 2*count(rows, func(n float64) bool { return n == 1 }) <= len(rows)
}

func (c *Column) isMeasurement() bool {
	return c.Kind == Number && !c.isCounter() && !c.isIdentifier() && (c.calendarPart() == noPart || c.isDuration()) && c.varies()
}

// isAxis reports whether a column that is no measurement can still stand in for the row number.
func (c *Column) isAxis() bool {
	if c.Kind == Text || !c.varies() {
		return false
	}
	return c.Kind == Time || c.calendarPart() == year || c.index && !c.isCounter() ||
		!c.unnamed && !c.isIdentifier() && c.runsInOrder()
}

// varies reports whether the column is at least half full and no value fills over 95% of it.
func (c *Column) varies() bool {
	values := c.reading()
	// Boyer and Moore's vote finds the majority value, if there is one.
	leader, lead, filled := 0.0, 0, 0
	for _, v := range values {
		switch {
		case !present(v):
			continue
		case lead == 0:
			leader, lead = v, 1
		case column.AreTwins(leader, v):
			lead++
		default:
			lead--
		}
		filled++
	}
	if filled == 0 || 2*filled < len(values)-c.emptyRows {
		return false
	}
	return 2*lead < filled || 100*count(values, func(v float64) bool { return column.AreTwins(leader, v) }) <= 95*filled
}

// isCounter reports whether the values are consecutive integers from 0 or 1. They may or may not count the gaps.
func (c *Column) isCounter() bool {
	if c.counts {
		return true
	}
	next, gaps, slack, seen := 0.0, 0, 1.0, 0
	for _, v := range c.reading() {
		switch {
		case !present(v):
			gaps++
			slack++
		case v < next || v > next+slack || v != math.Trunc(v):
			return false
		default:
			next, slack = v+1, 0
			seen++
		}
	}
	return seen > max(1, 2*(gaps-c.emptyRows))
}

// isIdentifier reports whether the column holds whole numbers under a name such as "id" or "customer_no".
func (c *Column) isIdentifier() bool {
	w := plain.Words(c.Name)
	last := ""
	if len(w) > 0 {
		last = w[len(w)-1]
	}
	switch {
	case c.rowNames, c.Name == "#", c.Name == "No", c.Name == "No.":
	case plain.Listed(strings.Join(w, ""), "row rownames rowname rowid rownumber index idx unnamed0 obs observation "+
		"record serial serialnumber subject case key number nr station objectid fid uid pid qid"):
	case plain.Listed(last, "id uuid identifier code zip zipcode postcode fips isbn"):
	case len(w) > 1 && (w[0] == "id" || plain.Listed(last, "no nr")):
	default:
		return false
	}
	return c.within(math.Inf(-1), math.Inf(1), true)
}

// The words that name counts and ratings, which can look like codes.
const (
	countWords  = "count counts cnt cases deaths events visits"
	ratingWords = "score rating quality"
)

// isSmallCode reports whether the column repeats a few small whole numbers that are not counts or marks, or holds
// whole numbers under a name such as "soil_type" or "model_year".
func (c *Column) isSmallCode() bool {
	const largest, fewestSteps = 99, 5
	if w := c.bareWords(); len(w) > 0 && !c.hasWord("per") && (c.within(0, largest, true) || c.holdsYears()) &&
		plain.Listed(w[len(w)-1], "year yr month weekday type group category region district zone site batch") {
		return true
	}
	if !c.within(-largest, largest, true) {
		return false
	}
	rows, filled := map[float64]int{}, 0
	for _, v := range c.reading() {
		if present(v) {
			rows[v]++
			filled++
		}
		if len(rows) > mostCodes {
			return false
		}
	}
	levels := slices.Sorted(maps.Keys(rows))
	// Counts start at 0 and thin out.
	thinsOut := levels[0] == 0 && 3*len(levels)*rows[levels[len(levels)-1]] < filled
	isScale := len(levels) >= fewestSteps && (thinsOut || c.hasWord(ratingWords))
	return filled >= 2*len(levels) && !isScale && !c.hasWord(countWords)
}

// markRowNames marks a first column of whole numbers that alone has no name: the index that R and pandas write.
func (t *Table) markRowNames() {
	c := &t.Columns[0]
	c.rowNames = len(t.Columns) > 1 && c.unnamed && !t.Columns[1].unnamed && c.within(0, math.Inf(1), true)
}

// within reports whether the column has values, all from lo to hi and, if whole is set, all integers.
func (c *Column) within(lo, hi float64, whole bool) bool {
	values := c.reading()
	return slices.ContainsFunc(values, present) && !slices.ContainsFunc(values, func(v float64) bool {
		return v < lo || v > hi || whole && present(v) && v != math.Trunc(v)
	})
}

// timeAxis returns the column that makes the table a time series, or -1. Dates come before years and times of day.
func (t *Table) timeAxis() int {
	dates := t.where(func(c *Column) bool { return c.Kind == Time })
	years := t.where(func(c *Column) bool { return c.calendarPart() == year })
	clocks := t.where(func(c *Column) bool { return c.part == timeOfDay && !c.isDuration() })
	for _, i := range slices.Concat(dates, years, clocks) {
		if c := &t.Columns[i]; !c.Dropped && c.runsInOrder() {
			return i
		}
	}
	return -1
}

// Clocks returns the columns that tell when each row was observed, dropped or not, the likeliest first:
// dates, then years, then numbers under a name such as "time". Of each kind, those that run in order lead.
func (t *Table) Clocks() (clocks []int) {
	for _, kind := range []func(*Column) bool{
		func(c *Column) bool { return c.Kind == Time },
		func(c *Column) bool { return c.calendarPart() == year },
		func(c *Column) bool {
			return c.Kind == Number && plain.Listed(strings.Join(c.bareWords(), ""), "t time timestamp day week period")
		},
	} {
		found := t.where(func(c *Column) bool { return c.Err == nil && kind(c) && c.varies() })
		ordered := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return !t.Columns[i].runsInOrder() })
		clocks = slices.Concat(clocks, ordered, without(found, ordered...))
	}
	return clocks
}

func (c *Column) runsInOrder() bool { return runsInOrder(c.reading(), c.emptyRows) }

// runsInOrder reports whether values rise or fall with few repeats (a fifth) and steps back (a fiftieth),
// and are there in at least half of the rows that are not empty.
func runsInOrder(values []float64, emptyRows int) bool {
	up, down := steps(values)
	n := count(values, present) - 1
	return n > 0 && 2*n >= len(values)-emptyRows-1 && 5*max(up, down) >= 4*n && 50*min(up, down) <= n
}

func sorted(values []float64) bool {
	up, down := steps(values)
	return (up == 0) != (down == 0)
}

// steps counts the rises and falls from each value to the next that is present.
func steps(values []float64) (up, down int) {
	last := math.NaN()
	for _, v := range values {
		if v > last {
			up++
		} else if v < last {
			down++
		}
		if present(v) {
			last = v
		}
	}
	return up, down
}
