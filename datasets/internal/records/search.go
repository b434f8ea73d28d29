package records

import (
	"errors"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// search finds the table in a value, descending into the largest part of any wrapping.
func (t *table) search(v value, path string) error {
	if v == "" || v.isScalar() {
		return errors.New("the JSON has no rows: it should hold an array of objects")
	}
	var largest value
	var key string
	parts, alike, firstKey := 0, 0, v.first().firstKey()
	for k, part := range v.parts() {
		parts++
		if len(part) > len(largest) {
			largest, key = part, k
		}
		if part.isObject() && part.firstKey() == firstKey {
			alike++
		}
	}
	if parts == 0 {
		return errors.New("the JSON is empty: it has no rows")
	}
	read := t.declaredLayout(v)
	switch {
	case read != nil:
	case v.isArray() && (parts > 2 || !largest.isArray() || largest.first().isScalar()):
		read = t.addRows
	case v.isArray():
	case largest.isArray() && largest.first().isScalar(), largest.isObject() && largest.first().isScalar() && isIndexed(largest):
		read = t.addColumns
	case largest.isScalar():
		read = func(v value) error { return t.addRow(1, "", v) }
	case alike == parts && parts > 1 && (isIndexed(v) || holdsRows(v, parts >= largest.length())):
		read = t.addRows
	case alike == parts && largest.first().isScalar():
		read = t.addColumns
	case largest.isObject() && parts > 2 && 2*len(largest) < len(v):
		read = t.addRows
	}
	if read == nil {
		return t.search(largest, strings.Trim(path+"."+key, "."))
	}
	if path != "" {
		t.Notes.Say("read the table under %s", plain.Quote(path))
	}
	return read(v)
}

// isIndexed reports whether an object's keys are numbers or dates, which label rows.
func isIndexed(v value) bool { return cell.Classify(v.firstKey()).IsValue() }

// holdsRows tells whether the objects in v are rows or columns. A column is all numbers or all text, so one
// that is mixed is a row, and two that differ are columns. If all are alike, it returns the guess.
func holdsRows(v value, guess bool) bool {
	const numbers, text = 1, 2
	all := 0
	for _, part := range v.parts() {
		own := 0
		for _, c := range part.parts() {
			if _, ok := c.number(); ok {
				own |= numbers
			} else if c != "null" && cell.Classify(c.text()) != cell.Gap {
				own |= text
			}
		}
		all |= own
		if own == numbers|text {
			return true
		}
	}
	return guess && all != numbers|text
}
