package grid

import (
	"errors"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
)

// Options overrule the guesses, and say what kind of records they are.
type Options struct {
	// Header and NoHeader say whether there is a header, when that is known.
	Header, NoHeader bool
	// AtTop says that the table starts at the first record.
	AtTop bool
	// Spaced is set when spaces part the cells, so that an empty cell leaves no trace.
	Spaced bool
	// Commas is set when commas part the cells, so that a comma in a number cuts it in two.
	Commas bool
	// MaxCells is the caller's limit on the table, or 0.
	MaxCells int
	// Conventions tell of columns that are known from another file.
	Conventions column.Conventions
}

// Layout says where a table starts and what its columns are like.
type Layout struct {
	// Start is the index of the first record after the header.
	Start int
	// Names and Units have an entry, perhaps empty, for each column.
	Names, Units []string
	Notes        plain.Notes
	// Codes are the numbers on any line above the table that speaks of missing values.
	Codes []float64

	opt      Options
	classes  []cell.Class              // what most of each column's cells are
	kin      map[int]func(string) bool // for some columns, the test for cells of another class that fit too
	usual    int                       // the number of cells in most rows
	expected []*column.Convention      // for each column, or nil
	header   []string                  // as it stands in the file
}

// Find lays out the table that the records begin with.
func Find(records []Record, opt Options) (*Layout, error) {
	l := &Layout{opt: opt, usual: Width(records)}
	if l.usual == 0 {
		return nil, errors.New("there are no rows of data, only blank lines or comments")
	}
	if err := limit.Shape(0, l.usual); err != nil {
		return nil, err
	}
	l.learnClasses(records)
	known := l.knownHeader(records)
	if known >= 0 {
		l.expect(records[known].Cells)
	}
	start := l.locate(records)
	if known >= 0 && l.knownNames(records, start.header) < l.knownNames(records, known) {
		start = top{known, known + 1}
	}
	top := l.reachUp(records, start)
	l.Start = top.data
	if err := l.name(records, top); err != nil {
		return nil, err
	}
	l.reportTop(records, top)
	for len(l.classes) < len(l.Names) {
		l.classes = append(l.classes, cell.Gap)
	}
	l.expect(l.Names)
	return l, limit.Shape(0, len(l.Names))
}

// Width returns the number of cells in most rows.
func (l *Layout) Width() int { return l.usual }

// IsNumeric reports whether every column holds numbers.
func (l *Layout) IsNumeric() bool {
	return !slices.ContainsFunc(l.classes, func(c cell.Class) bool { return c != cell.Number })
}

// IsSteady reports whether the records end in a long run of rows, so that they are surely past any preamble.
func (l *Layout) IsSteady(records []Record) bool {
	rows := 0
	for i := len(records) / 3; i < len(records); i++ {
		if r := &records[i]; i >= l.Start && (r.IsBlank() || l.isRow(r)) {
			rows++
		}
	}
	return l.ValueColumns() > 0 && 10*rows >= 6*len(records)
}

// learnClasses finds the class of each column from the records of the usual width.
func (l *Layout) learnClasses(records []Record) {
	var rows []*Record
	var values []int
	for i := range records {
		if r := &records[i]; len(r.Cells) == l.usual && !r.IsFiller() {
			rows, values = append(rows, r), append(values, r.Values())
		}
	}
	l.classes, l.kin = make([]cell.Class, l.usual), map[int]func(string) bool{}
	hasPeriods := false
	for i := range l.classes {
		if l.classes[i] = vote(rows, values, i); l.classes[i] > cell.Word && isMixed(rows, i) {
			l.classes[i] = cell.Word
		} else if l.classes[i] == cell.Number && hasMultiples(rows[1:], i) {
			l.classes[i] = cell.Quantity
		}
		// 2020 goes with 2020 Q1, and 5h with 1d 5h. But months may well be the names of later columns.
		if l.classes[i] > cell.Word && mostly(rows, i, cell.IsDuration) {
			l.kin[i] = cell.IsDuration
		} else if l.classes[i] > cell.Word && !hasPeriods && mostly(rows, i, cell.IsPeriod) {
			l.kin[i], hasPeriods = cell.IsPeriod, true
		}
	}
}

// mostly reports whether over half of a column's cells pass a test.
func mostly(rows []*Record, column int, test func(string) bool) bool {
	return 2*plain.HowMany(len(rows), func(i int) bool { return test(rows[i].Cells[column]) }) > len(rows)
}

// vote returns the commonest class in a column. A row counts more if it has values in other columns, and if it
// comes late, being then surely past any preamble.
func vote(rows []*Record, values []int, column int) cell.Class {
	var votes [cell.Classes]int
	for k, r := range rows {
		class, others := r.Class(column), values[k]
		if class.IsValue() {
			others--
		}
		weight := 1 + others*others
		if 2*k >= len(rows)-1 && values[k] > 0 {
			weight *= 3
		}
		if class != cell.Gap && (k > 0 || class != cell.Word || len(rows) == 1) { // the first may be a header
			votes[class] += weight
		}
	}
	best := cell.Gap
	for class := range cell.Classes {
		if votes[class] > 0 && votes[class] >= votes[best] {
			best = class
		}
	}
	return best
}

// hasMultiples reports whether a column has numbers such as 1.2M, which then fit it as well as plain ones do.
func hasMultiples(rows []*Record, column int) bool {
	return slices.ContainsFunc(rows, func(r *Record) bool {
		if r.Class(column) != cell.Quantity {
			return false
		}
		num, _ := cell.ParseNumber(r.Cells[column])
		return cell.Power(num.Suffix) > 0
	})
}

// isMixed reports whether words so often follow values in a column that a word there says nothing about its row.
func isMixed(rows []*Record, column int) bool {
	switches, values := 0, 0
	for k, r := range rows {
		if r.Class(column).IsValue() {
			values++
		} else if k > 0 && r.Class(column) == cell.Word && rows[k-1].Class(column).IsValue() && rows[k-1].Line+1 == r.Line {
			switches++
		}
	}
	return switches >= 4 && 5*switches >= values
}

// ValueColumns counts the columns that hold numbers or times.
func (l *Layout) ValueColumns() int {
	return plain.HowMany(len(l.classes), func(i int) bool { return l.classes[i] > cell.Word })
}

// judge counts, over the columns that hold values, the record's cells that fit and those that do not.
func (l *Layout) judge(r *Record) (values, words int) {
	for i, want := range l.classes[:min(len(l.classes), len(r.Cells))] {
		switch got := r.Class(i); {
		case want <= cell.Word, got == cell.Gap:
		case got == want, want == cell.Quantity && got == cell.Number, l.kin[i] != nil && l.kin[i](r.Cells[i]):
			values++
		default:
			words++
		}
	}
	return values, words
}

// fits reports whether a record is a row of data without a doubt.
func (l *Layout) fits(r *Record) bool {
	if r.Comment || len(r.Cells) < l.usual || r.Extent() > len(l.classes) {
		return false
	}
	values, words := l.judge(r)
	return values > 0 && words == 0
}

// isRow reports whether a record is more like a row than like anything else: it has a value in the first column
// that should, or mostly values, or only gaps, or codes such as "ND" or "<0.5" throughout.
func (l *Layout) isRow(r *Record) bool {
	if r.Comment || len(r.Cells) < l.usual {
		return false
	}
	values, words := l.judge(r)
	if words == 0 || values > words || l.holdsLevel(r) {
		return true
	}
	var code string
	for i, want := range l.classes[:l.usual] {
		switch got := r.Class(i); {
		case want <= cell.Word, got == cell.Gap:
		case code == "":
			code = r.Cells[i]
			if got == want {
				return true
			}
		case r.Cells[i] != code && !isCensored(r.Cells[i]):
			return false
		}
	}
	return words > 1 && !isUnits(r)
}

func isCensored(s string) bool {
	bound := strings.TrimLeft(s, "<>=≤≥ ")
	return bound != s && cell.Classify(bound) == cell.Number
}

// top tells which records hold the header, or -1, and the first row of data.
type top struct{ header, data int }

func (l *Layout) locate(records []Record) top {
	t := l.guess(records)
	if l.opt.AtTop && (l.opt.Header || l.opt.NoHeader) {
		first := slices.IndexFunc(records, func(r Record) bool { return !r.IsBlank() })
		if t.header != first {
			t = top{first, first + 1}
		}
	}
	switch {
	case l.opt.NoHeader && t.header >= 0:
		return top{-1, t.header}
	case l.opt.Header && t.header < 0:
		return top{t.data, t.data + 1}
	}
	return t
}

// reachUp moves the start of the data up over rows that passed for filler: empty ones, and those with a marker.
func (l *Layout) reachUp(records []Record, t top) top {
	for i := min(t.data, len(records)) - 1; i > t.header && records[i].IsFiller(); i-- {
		_, isRow := l.asRow(&records[i])
		if isRow || records[i].Empty > 0 && (t.header >= 0 || l.opt.NoHeader) {
			t.data = i
		}
	}
	return t
}

func (l *Layout) guess(records []Record) top {
	first := l.nextFit(records, 0)
	if first == len(records) { // only words, or no clean row
		i := slices.IndexFunc(records, func(r Record) bool { return !r.IsFiller() && len(r.Cells) == l.usual })
		return top{i, i + 1}
	}
	t := l.above(records, first)
	// A few lines of a preamble can pass for rows. They give way to a longer table under a header of its own.
	const longestPreamble = 100
	for i := first + 1; i < min(len(records), first+longestPreamble); i++ {
		r := &records[i]
		if r.Comment || !l.isHeading(records, i) || t.header >= 0 && (slices.Equal(r.Cells, records[t.header].Cells) || !records[i-1].IsFiller()) {
			continue
		}
		if next := l.nextFit(records, i+1); l.countFits(records[next:]) > 2*l.countFits(records[t.data:i]) {
			t, i = l.above(records, next), next
		}
	}
	return t
}

func (l *Layout) nextFit(records []Record, i int) int {
	for i < len(records) && !l.fits(&records[i]) {
		i++
	}
	return i
}

func (l *Layout) countFits(records []Record) int {
	return plain.HowMany(len(records), func(i int) bool { return l.fits(&records[i]) })
}

// reportTop writes the notes on what lies above the data.
func (l *Layout) reportTop(records []Record, t top) {
	var above, below, units plain.Tally
	end := t.header
	if end < 0 {
		end = t.data
	}
	for i := range records[:t.data] {
		switch r := &records[i]; {
		case i == t.header, r.IsBlank() && (i < end || len(r.Cells) < 2), !r.Comment && r.isRule():
		case i < end:
			above.Add(r.Line, "")
			l.Codes = append(l.Codes, r.codes()...)
		case l.takeUnits(r):
			units.Add(r.Line, "")
		default:
			below.Add(r.Line, r.first())
		}
	}
	if rows := l.countFits(records[:end]); rows > 0 {
		l.Notes.Warn("skipped %s above the table (%s), of which %d could be data; --skip and --header say where it starts",
			plain.Count(above.N, "line"), above.Lines(), rows)
	} else if above.N > 0 {
		l.Notes.Say("skipped %s above the table (%s)", plain.Count(above.N, "line"), above.Lines())
	}
	if units.N > 0 {
		l.Notes.Say("took %s for units", units.Lines())
	}
	if below.N > 0 {
		l.Notes.Say("skipped %s with no data under the header (%s)", plain.Count(below.N, "line"), below.Lines())
	}
	switch {
	case l.opt.Header, l.opt.NoHeader:
	case t.header < 0:
		l.Notes.Say("found no header, so the columns are col1, col2 and so on; --header yes makes line %d one", records[t.data].Line)
	case records[t.header].Comment:
		l.Notes.Say("took the column names from the comment on line %d", records[t.header].Line)
	case records[t.header].Values() > 0:
		l.Notes.Say("took line %d as the header, though it holds numbers; --header no makes it data", records[t.header].Line)
	}
}
