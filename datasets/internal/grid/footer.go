package grid

import (
	"slices"
	"strings"

	"regpath/datasets/internal/plain"
)

// TailSize is the number of records at the end of the data in which a footer is looked for.
const TailSize = 100

// footer returns the index at which the footer starts in the last records of the data: notes, totals and blanks.
func (l *Layout) footer(tail []Record) int {
	for i := 1; i < len(tail); i++ { // numbered notes can pass for rows
		if r := &tail[i]; tail[i-1].IsBlank() && !r.Comment && r.filled() == 1 && startsNotes(strings.TrimSuffix(r.first(), ":")) {
			tail = tail[:i]
		}
	}
	start := len(tail)
	for i := len(tail) - 1; i >= 0; i-- {
		r := &tail[i]
		switch {
		case r.IsBlank(): // a last paragraph with no clean row is a footer as a whole
			start = i
		case l.holdsLevel(r):
			return start
		case r.IsFiller(), l.isRemark(r), l.isSummary(tail, i):
			if start == i+1 {
				start = i
			}
		case l.fits(r) || l.isGappy(r):
			return start
		}
	}
	return start
}

// secondTable returns the index of a paragraph that starts with a header of its own, or len(tail).
func (l *Layout) secondTable(tail []Record) int {
	paragraph := -1
	for i := 0; i+1 < len(tail); i++ {
		r, next := &tail[i], &tail[i+1]
		switch {
		case r.IsBlank():
			paragraph = i
		case paragraph < 0 || r.IsFiller():
		case r.Values() > 0 || slices.Equal(r.Cells, l.header) || l.isRow(r):
			paragraph = -1
		case r.filled() > 1 && r.Extent() == next.Extent() && next.Values() > 0 && paragraph > 0:
			return paragraph
		}
	}
	return len(tail)
}

// isGappy reports whether a record is a row that merely lacks values.
func (l *Layout) isGappy(r *Record) bool {
	_, words := l.judge(r)
	return words == 0 && (len(r.Cells) >= l.usual || r.Values() > 1)
}

// isRemark reports whether a record is prose and not a row.
func (l *Layout) isRemark(r *Record) bool {
	values, words := l.judge(r)
	if text := r.text(); values == 0 && strings.HasPrefix(text, "(") && strings.Contains(text, " row") { // "(12 rows)"
		return true
	}
	if label, _, ok := strings.Cut(r.first(), ":"); ok && startsNotes(label) || strings.HasPrefix(r.first(), "©") {
		return true
	}
	if len(r.Cells) < l.usual {
		return words > 0 || values == 0
	}
	return values == 0 && (words > 0 && (r.filled() == 1 || words > 1) || r.filled() == 1 && l.usual > 2 && r.Cells[0] != "")
}

func startsNotes(label string) bool {
	return len(label) < 20 && plain.Listed(strings.Join(plain.Words(label), ""),
		"note notes footnotes source sources datasource quelle fuente key legend generated exported updated lastupdated")
}

// isSummary reports whether a record holds totals or statistics. Its label must not be a category of the rows
// before it. One that could be a name, such as "Max" or "SD", must stand apart or next to another such label.
func (l *Layout) isSummary(tail []Record, i int) bool {
	r := &tail[i]
	is, sure := summaryLabel(r.first())
	if !is || slices.ContainsFunc(tail[:i], func(other Record) bool { return other.first() == r.first() }) {
		return false
	}
	isLabel := func(k int) bool {
		is, _ := summaryLabel(tail[k].first())
		return is
	}
	return sure || !l.fits(r) || i > 0 && (tail[i-1].IsFiller() || isLabel(i-1)) || i+1 < len(tail) && isLabel(i+1)
}

func summaryLabel(label string) (is, sure bool) {
	if len(label) > 24 {
		return false, false
	}
	const totals = "total totals totale totaal subtotal grandtotal sum summe gesamt insgesamt somme suma"
	words := plain.Words(label)
	name := strings.Join(words, "")
	sure = plain.Listed(name, totals+" mean average avg median minimum maximum stdev stddev standarddeviation "+
		"variance overall mittelwert moyenne") ||
		len(words) > 1 && (plain.Listed(words[0], totals) || plain.Listed(words[len(words)-1], totals))
	return sure || plain.Listed(name, "min max sd std count all"), sure
}
