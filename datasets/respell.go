package datasets

import (
	"fmt"
	"slices"
	"strconv"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// Respell returns the table with the text of some columns spelled as their conventions' levels are. A value that is
// none of those is taken for the one level, if there is just one, that it equals but for letter case, width or a final stop, as a number, or as yes or no.
func (t *Table) Respell(conventions []Convention) *Table {
	respelled := *t
	respelled.Columns = slices.Clone(t.Columns)
	for _, known := range conventions {
		if i, err := t.findName(known.Name); err == nil && known.Levels != nil && t.Columns[i].Kind == Text {
			respelled.Columns[i].respell(known.Levels)
		}
	}
	return &respelled
}

func (c *Column) respell(known []string) {
	spell := speller(known)
	var levels []string
	var changed plain.Tally
	index, codes := map[string]int{}, make([]float64, len(c.Levels))
	for code, level := range c.Levels {
		spelled := spell(level)
		if spelled != level {
			changed.Add(code, plain.Quote(level)+" as "+plain.Quote(spelled))
		}
		if _, seen := index[spelled]; !seen {
			index[spelled], levels = len(levels), append(levels, spelled)
		}
		codes[code] = float64(index[spelled])
	}
	if changed.N == 0 {
		return
	}
	c.Levels, c.Values = levels, slices.Clone(c.Values)
	for row, v := range c.Values {
		if present(v) {
			c.Values[row] = codes[int(v)]
		}
	}
	text := fmt.Sprintf("read %s as the model has it, such as %s", plain.Count(changed.N, "spelling"), changed.Example)
	c.Notes = append(slices.Clip(c.Notes), Note{Text: text})
}

// speller returns the function that takes a value to the known level that it stands for, or else to itself.
func speller(known []string) func(string) string {
	keys := []func(string) string{func(s string) string { return s }, plain.Fold, numberKey}
	if answersYesOrNo(known) {
		keys = append(keys, truthKey)
	}
	matches := make([]map[string][]string, len(keys))
	for k, key := range keys {
		matches[k] = map[string][]string{}
		for _, level := range known {
			matches[k][key(level)] = append(matches[k][key(level)], level)
		}
	}
	return func(value string) string {
		for k, key := range keys {
			if found := matches[k][key(value)]; len(found) == 1 {
				return found[0]
			}
		}
		return value
	}
}

// numberKey is the same for 02134, 2134 and 2134.0.
func numberKey(s string) string {
	if v, n, _ := cell.Scan(s); n > 0 && n == len(s) {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return s
}

func truthKey(s string) string {
	if truth, ok := cell.ParseTruth(s); ok {
		return strconv.FormatBool(truth)
	}
	return s
}

// answersYesOrNo reports whether levels hold both answers, or nothing else. The F of M and F is no answer.
func answersYesOrNo(levels []string) bool {
	counts := map[string]int{}
	for _, level := range levels {
		counts[truthKey(level)]++
	}
	return counts["true"] > 0 && counts["false"] > 0 || counts["true"]+counts["false"] == len(levels)
}
