package column

import (
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// readText numbers the distinct cells in order of first appearance.
func (r *reader) readText(c census) {
	r.dropCodes()
	index := map[string]float64{}
	level := func(s string) float64 {
		if i, seen := index[s]; seen {
			return i
		}
		clean := plain.Clean(s)
		i, seen := index[clean]
		if r.isGap(clean) {
			i = math.NaN()
		} else if !seen {
			i = float64(len(r.Levels))
			r.Levels = append(r.Levels, strings.Clone(clean))
		}
		index[s], index[clean] = i, i
		return i
	}
	next := 0
	numbersUpTo := func(end int) {
		for ; next < end; next++ {
			if v := r.Values[next]; !math.IsNaN(v) {
				r.Values[next] = level(format(v))
			}
		}
	}
	for row, s := range r.cells() {
		numbersUpTo(row)
		r.Values[row], next = level(s), row+1
	}
	numbersUpTo(len(r.Values))

	if r.expected != nil {
		return // what follows doubts the guesses
	}
	if values := c.numbers + c.dates + c.clocks; 5*values >= c.words && !r.Type.isText() {
		r.Notes.Say("read as text, though %.0f%% of its cells are numbers or dates; --na names words that mean missing",
			100*values/(values+c.words))
	}
	r.warnOfTwins()
	if math.IsNaN(index["NA"]) && r.holdsInitials() {
		r.Notes.Warn(`read "NA" as missing among codes such as %s; --not-na NA makes it a value`, plain.Quote(r.Levels[0]))
	}
}

// isGap reports whether a cell of text is missing. A format that declares text has gaps of its own.
func (r *reader) isGap(s string) bool {
	if r.expected != nil && slices.Contains(r.expected.Levels, s) {
		return false
	}
	return s == "" || !r.Type.isText() && cell.IsMissingText(s) && !slices.Contains(r.notNA.texts, s)
}

// holdsInitials reports whether every level is two capitals, as the codes of countries and continents are.
func (r *reader) holdsInitials() bool {
	return len(r.Levels) > 1 && !slices.ContainsFunc(r.Levels, func(s string) bool { return len(s) != 2 || s[0]-'A' >= 26 || s[1]-'A' >= 26 })
}

// warnOfTwins warns when two categories differ only in case, width or a final stop.
func (r *reader) warnOfTwins() {
	const mostCategories = 100
	if len(r.Levels) > mostCategories {
		return
	}
	seen := map[string]string{}
	for _, level := range r.Levels {
		key := plain.Fold(level)
		if twin, ok := seen[key]; ok {
			r.Notes.Warn("%s and %s are kept as different values", plain.Quote(twin), plain.Quote(level))
			return
		}
		seen[key] = level
	}
}
