package grid

import (
	"fmt"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// above finds the header of the rows that include the given one, which fits.
func (l *Layout) above(records []Record, row int) top {
	const patience = 4 // lines that are neither header nor data
	t := top{-1, row}
	odd := 0
	for i := row - 1; i >= 0 && odd < patience && t.header < 0; i-- {
		r := &records[i]
		if r.IsFiller() {
			continue
		}
		switch values, words := l.judge(r); {
		case l.isHeading(records, i):
			t = l.bestHeading(records, i)
		case !l.isRow(r) && (words > 0 || values == 0):
			odd++
		case odd == 0 && (values > 0 || r.filled() == l.usual):
			t.data = i
		}
	}
	// Names that are numbers pass for a row of data, so the lines above them may be only a title.
	if (t.header < 0 || l.nameScore(records, t.header) < l.nameScore(records, row)) && l.isNumbered(records, row) {
		next, namesAll := row+1, records[row].Values() >= l.ValueColumns()
		if l.isHeading(records, next) && (!namesAll || !isUnits(&records[next])) && l.nameScore(records, next) > l.nameScore(records, row) {
			row = next // the numbers are only the titles of groups
		}
		return top{row, row + 1}
	}
	if t.header < 0 {
		t.header = l.lastResort(records, t.data)
	}
	if t.header < 0 && l.standsOut(records, t.data) {
		return top{t.data, t.data + 1}
	}
	return t
}

// isHeading reports whether a record is wide enough to be a header, and has words where the rows have values.
func (l *Layout) isHeading(records []Record, i int) bool {
	r := &records[i]
	n, filled := len(r.Cells), r.filled()
	switch {
	case l.opt.Spaced && n != l.usual && n != l.usual-1, 2*filled < l.usual-l.emptyColumns(), r.isRule():
		return false
	case n == 1 && l.usual > 1 && !r.Quoted:
		return false
	}
	values, words := l.judge(r)
	return words > values && 2*(words+max(0, l.usual-n)) >= l.ValueColumns() && (i == 0 || !l.isRow(r)) || !l.fits(r) && l.isNumbered(records, i)
}

func (l *Layout) emptyColumns() int {
	return plain.HowMany(len(l.classes), func(i int) bool { return l.classes[i] == cell.Gap })
}

// bestHeading picks the names out of a stack of headings that ends at the given one. The others are titles,
// groups, units or descriptions.
func (l *Layout) bestHeading(records []Record, last int) top {
	first := l.topHeading(records, last)
	// With nothing to choose between them, a wide line is the names over their descriptions, and a narrow one
	// is a key and its value in a preamble.
	upperWins := !l.opt.Spaced && (l.usual > 2 || l.usual == 2 && l.ValueColumns() == 1 && first == 0) ||
		l.usual == 1 && !strings.Contains(records[first].first(), " ")
	best := first
	for i := first + 1; i <= last; i++ {
		lead := l.nameScore(records, i) - l.nameScore(records, best)
		if (lead > 0 || lead == 0 && !upperWins) && l.isHeading(records, i) && !isUnits(&records[i]) {
			best = i
		}
	}
	t := top{best, best + 1}
	// A row would have its time, and a logger's header goes on around its units.
	logged := slices.Contains(l.classes, cell.Time) || slices.ContainsFunc(records[best+1:min(len(records), best+3)], func(r Record) bool { return isUnits(&r) })
	for t.data < len(records) && (l.isSubheading(&records[t.data]) || logged && records[t.data].isOneWord()) {
		t.data++
	}
	return t
}

// topHeading returns the start of the stack. In a wide table it may reach over rows that hold only words.
func (l *Layout) topHeading(records []Record, last int) int {
	const tallest, tallestWide = 4, 100
	first := last
	for i := last - 1; i >= 0 && records[i].Comment == records[last].Comment; i-- {
		wide := l.usual > 2 && !l.opt.Spaced && len(records[i].Cells) == l.usual && !records[i].IsFiller() && last-i < tallestWide
		if l.isHeading(records, i) && (wide || last-i < tallest) {
			first = i
		} else if !wide {
			break
		}
	}
	return first
}

// isSubheading reports whether a record under the header is still part of it.
func (l *Layout) isSubheading(r *Record) bool {
	values, words := l.judge(r)
	switch {
	case r.IsFiller():
		return true
	case words == 0, values > 0 && l.isRow(r), l.holdsLevel(r):
		return false
	}
	loneStray := l.ValueColumns() == 1 && r.filled() == l.usual
	return isUnits(r) || values == 0 && !loneStray && !l.isRow(r)
}

// nameScore is about the number of columns that a record would give distinct names.
func (l *Layout) nameScore(records []Record, i int) int {
	r := &records[i]
	if strings.HasSuffix(r.first(), ":") {
		return 0
	}
	distinct := map[string]bool{}
	for _, s := range r.Cells[:min(len(r.Cells), l.usual)] {
		distinct[s] = true
	}
	delete(distinct, "")
	score := len(distinct) - btoi(r.Extent() > l.usual)
	if !l.isNumbered(records, i) {
		score -= r.Values()
	}
	return score
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

// lastResort looks just above the data for a header that has some numbers in it, or that is inside a comment.
func (l *Layout) lastResort(records []Record, data int) int {
	const highest = 6
	for i := data - 1; i >= max(0, data-highest); i-- {
		r := &records[i]
		_, words := l.judge(r)
		switch {
		case r.Extent() == 0 || r.isRule():
		case !r.Comment && words > 0 && len(r.Cells) == l.usual && r.filled() >= l.usual-l.emptyColumns():
			return i
		case !r.Comment && r.Cells[0] == "" && r.filled() == l.usual-1 && r.Values() == 0 && l.ValueColumns() == 1:
			return i // the only numbers are the row names
		case !r.Comment:
			return -1
		case len(r.Cells) == l.usual && l.isHeading(records, i):
			return l.bestHeading(records, i).header
		}
	}
	return -1
}

// name fills in Names, and sizes Units.
func (l *Layout) name(records []Record, t top) error {
	var names []string
	if t.header >= 0 {
		h := &records[t.header]
		l.header, names = h.Cells, slices.Clone(h.Cells)
		l.borrowNames(names, records[t.header+1:t.data])
		if rows := records[t.data:]; len(names) == l.usual-1 && l.hasRowNames(rows) {
			names = slices.Insert(names, 0, "")
			l.Notes.Say("the header on line %d is one name short, so the first column is taken for row names", h.Line)
		} else if n := len(names); l.opt.Spaced && n == l.usual-1 && n > 0 && l.classes[n-1] == cell.Word && l.classes[n] == cell.Word {
			l.usual, l.classes = n, l.classes[:n] // the last column holds phrases
		} else if err := l.checkShortHeader(h, rows); err != nil {
			return err
		}
		for len(names) > l.usual && names[len(names)-1] == "" {
			names = names[:len(names)-1]
		}
	}
	l.Names = make([]string, max(l.usual, len(names)))
	copy(l.Names, names)
	l.Units = make([]string, len(l.Names))
	return nil
}

// borrowNames names the first column from a line under the header that holds nothing else, as pandas writes it.
func (l *Layout) borrowNames(names []string, below []Record) {
	for i := range below {
		if r := &below[i]; r.Extent() == 1 && len(r.Cells) == len(names) && len(names) > 1 && !r.IsFiller() && !isUnits(r) {
			names[0] = r.Cells[0]
		}
	}
}

// hasRowNames reports whether the first column holds labels, as R writes them, and the last one is in use.
func (l *Layout) hasRowNames(rows []Record) bool {
	seen := map[string]bool{}
	used, thousands := false, l.opt.Commas
	for i := range rows {
		r := &rows[i]
		if values, _ := l.judge(r); r.IsFiller() || values == 0 {
			continue
		}
		label := r.Cells[0]
		if len(r.Cells) != l.usual && l.opt.Commas || seen[label] ||
			!r.Quoted && r.Class(0) != cell.Word && (strings.Trim(label, "0123456789") != "" || l.opt.Commas) {
			return false
		}
		last := r.Cells[len(r.Cells)-1]
		seen[label], used, thousands = true, used || last != "", thousands && !r.Quoted && isThreeDigits(last)
	}
	return used && !thousands
}

func isThreeDigits(s string) bool {
	whole, _, _ := strings.Cut(s, ".")
	return len(whole) == 3 && strings.Trim(whole, "0123456789") == ""
}

// checkShortHeader refuses, or warns of, rows that have values past the end of the header.
func (l *Layout) checkShortHeader(h *Record, rows []Record) error {
	if len(h.Cells) >= l.usual || !slices.ContainsFunc(l.classes[len(h.Cells):], func(c cell.Class) bool { return c != cell.Gap }) {
		return nil
	}
	i := slices.IndexFunc(rows, func(r Record) bool { return r.Extent() > len(h.Cells) && !r.IsFiller() })
	if i < 0 {
		return nil
	}
	mismatch := fmt.Sprintf("the header on line %d has %s but line %d has %d fields",
		h.Line, plain.Count(len(h.Cells), "name"), rows[i].Line, rows[i].Extent())
	if l.opt.Commas && l.classes[len(h.Cells)] == cell.Number {
		return fmt.Errorf("%s: quote numbers that hold commas, or give --skip %d to read the fields without names", mismatch, h.Line)
	}
	l.Notes.Warn("%s; the names were given out from the left", mismatch)
	return nil
}
