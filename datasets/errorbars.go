package datasets

import (
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/plain"
)

// bar says whether a column holds the uncertainty of another.
type bar uint8

const (
	noBar     bar = iota
	likelyBar     // "sigma"
	namedBar      // "flux_err" beside "flux"
)

const errorWords = "err errs error errors unc uncert uncertainty sd sdev std stdev stddev stderr se sem sigma ci ci95 moe"

// errorBars tells, for each column, whether it is an error bar.
func (t *Table) errorBars() []bar {
	names := map[string]bool{}
	others := 0
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Kind != Text {
			names[strings.Join(c.bareWords(), "")] = true
			if !c.hasWord(errorWords) && !c.rowNames {
				others++
			}
		}
	}
	bars := make([]bar, len(t.Columns))
	for i := range t.Columns {
		switch c := &t.Columns[i]; {
		case c.Kind != Number:
		case c.isBarOf(names):
			bars[i] = namedBar
		case others > 1 && (c.hasWord(errorWords) || strings.Contains(c.Name, "±") || strings.Contains(c.Name, "+/-") || c.Name == "+-"): // beside one input alone, it is the result
			bars[i] = likelyBar
		}
	}
	return bars
}

// isBarOf reports whether the column's name is one of the given names with a mark of uncertainty.
func (c *Column) isBarOf(names map[string]bool) bool {
	words := c.bareWords()
	whole := strings.Join(words, "")
	hasAffix := func(cut func(s, affix string) (string, bool), affixes ...string) bool {
		return slices.ContainsFunc(affixes, func(affix string) bool {
			rest, ok := cut(strings.TrimRight(whole, "12"), affix) // the two sides may be numbered
			if !ok || !names[rest] {
				rest, ok = cut(whole, affix)
			}
			return ok && rest != "" && names[rest]
		})
	}
	hasMark := func(marks string) bool {
		rest := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return plain.Listed(w, marks) })
		return len(rest) > 0 && len(rest) < len(words) && names[strings.Join(rest, "")]
	}
	if hasMark(errorWords+" lower upper lo hi lcl ucl plus minus") ||
		hasAffix(strings.CutSuffix, "err", "error", "unc", "sd", "std", "sigma") || hasAffix(strings.CutPrefix, "err", "sigma") {
		return true
	}
	// These also mark changes and other things, which may be negative.
	return (len(words) > 1 && plain.Listed(words[0], "e u") && hasMark(words[0]) || hasMark("sig var variance") ||
		hasAffix(strings.CutPrefix, "d", "δ", "σ", "sig")) && c.within(0, math.Inf(1), false)
}

// errorBarsBeside returns the error bars that are no inputs for the response y. One that is only likely to be
// an error bar must follow y, since a sigma elsewhere may well be a cause.
func (t *Table) errorBarsBeside(y int) (found []int) {
	follows := false
	for i, b := range t.errorBars() {
		if follows = i == y || follows && b != noBar; b == namedBar || b == likelyBar && follows {
			found = append(found, i)
		}
	}
	return found
}
