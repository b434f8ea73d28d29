package grid

import (
	"slices"
	"strings"

	"regpath/datasets/internal/plain"
)

// TailSize is the number of records at the end of the data in which a footer is looked for.
const TailSize = 100

// Footer returns the index at which the footer starts in the last records of the data: notes, totals and blanks.
func (l *Layout) Footer(tail []Record) int {
	start := len(tail)
	for i := len(tail) - 1; i >= 0; i-- {
		r := &tail[i]
		switch {
		case r.IsBlank(): // a last paragraph with no clean row is a footer as a whole
			start = i
		case r.IsFiller(), l.isRemark(r), isSummary(r) && !hasLabel(tail[:i], r.first()):
			if start == i+1 {
				start = i
			}
		case l.fits(r) || l.isGappy(r):
			return start
		}
	}
	return start
}

// isGappy reports whether a record is a row that merely lacks values.
func (l *Layout) isGappy(r *Record) bool {
	_, words := l.judge(r)
	return words == 0 && (len(r.Cells) >= l.usual || r.Values() > 1)
}

// isRemark reports whether a record is prose and not a row.
func (l *Layout) isRemark(r *Record) bool {
	values, words := l.judge(r)
	if len(r.Cells) < l.usual {
		return words > 0 || values == 0
	}
	return values == 0 && (words > 0 && (r.filled() == 1 || words > 1) || r.filled() == 1 && l.usual > 2 && r.Cells[0] != "")
}

// isSummary reports whether a record starts with a label such as "Total" or "Mean:".
func isSummary(r *Record) bool {
	label := r.first()
	if len(label) > 24 || label == "" || label[0] <= '9' && label[0] != '*' {
		return false
	}
	const totals = "total totals totale totaal subtotal grandtotal sum summe gesamt insgesamt somme suma"
	words := plain.Words(label)
	name := strings.Join(words, "")
	return plain.Listed(name, totals+" mean average avg median min max minimum maximum sd std stdev stddev "+
		"standarddeviation variance count all overall mittelwert moyenne") ||
		len(words) > 1 && (plain.Listed(words[0], totals) || plain.Listed(words[len(words)-1], totals))
}

// hasLabel reports whether some record starts with the label, which is then a category and no summary.
func hasLabel(records []Record, label string) bool {
	return slices.ContainsFunc(records, func(r Record) bool { return r.first() == label })
}
