package grid

import (
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// This file tells a header that holds numbers from a row.

// isNumbered reports whether a record's numbers are names: years, or even steps such as 0, 1, 2 or 400, 410, 420,
// above columns that hold something else.
func (l *Layout) isNumbered(records []Record, i int) bool {
	r := &records[i]
	columns, names := numbers(r)
	if len(names) == 0 || len(r.Cells) < l.usual-1 || 2*len(names) < l.ValueColumns() {
		return false
	}
	below := surveyOf(l.rowsUnder(records, i), columns)
	labelled := columns[0] > 0 && r.Class(0) <= cell.Word
	switch {
	case below.cells == 0:
		return false
	case !slices.ContainsFunc(names, func(v float64) bool { return !cell.IsYear(v) }) && isMonotone(names):
		return len(names) > 1 && 5*below.years < below.cells || labelled && below.years == 0 && below.rows > 1
	case r.Cells[0] == "" && slices.Equal(names, []float64{0, 1}): // pandas' names for two columns
		return records[i+1].first() == "0"
	case !isEvenlySpaced(names) || 2*below.stepping >= below.rows:
		return false
	}
	counts := names[1]-names[0] == 1 && (names[0] == 0 || names[0] == 1)
	return len(names) > 5 || labelled && (len(names) > 3 || r.Cells[0] == "") || counts && 5*below.fractions > 4*below.cells
}

// standsOut reports whether the first record of a table is a header though it passes for a row. It takes two
// signs: something about it says so, and its numbers are unlike those under them.
func (l *Layout) standsOut(records []Record, i int) bool {
	const enough = 3
	r, rows := &records[i], l.rowsUnder(records, i)
	columns, names := numbers(r)
	if len(rows) < enough || len(names) == 0 || len(r.Cells) != l.usual {
		return false
	}
	unlike, years := true, true
	for k, column := range columns {
		unlike, years = unlike && isUnlike(r.Cells[column], names[k], rows, column), years && cell.IsYear(names[k])
	}
	values, words := l.judge(r)
	recurs := slices.ContainsFunc(rows, func(row *Record) bool { return row.Cells[0] == r.Cells[0] })
	switch {
	case words > 0:
		return (unlike || years || words >= values) && l.hasNames(r, records[i+1:min(len(records), i+reach)])
	case r.Cells[0] == "": // the corner over an index
		return !recurs && (unlike || names[0] == 0 && len(names) == 1 && l.usual == 2 && rows[0].Cells[0] == "0")
	case l.classes[0] == cell.Word && plain.Listed(strings.ToLower(r.Cells[0]), labelNames):
		return !recurs && (unlike || years)
	}
	return years && unlike && len(rows) > 2*enough && surveyOf(rows, columns).years == 0
}

// labelNames are common names for a column of labels.
const labelNames = "name id label key sample item subject group category type site station place location " +
	"country state region county city town entity product company species"

// hasNames reports whether the words that a record has in columns of values could be names, and not stray cells
// such as the records below have too.
func (l *Layout) hasNames(r *Record, below []Record) bool {
	for i, want := range l.classes {
		if got := r.Class(i); want <= cell.Word || got == cell.Gap || got == cell.Number || got == want {
			continue
		}
		isStray := func(b Record) bool { return b.Values() > 0 && l.isRow(&b) && b.Class(i) == cell.Word }
		if r.Class(i) != cell.Word || isCensored(r.Cells[i]) || slices.ContainsFunc(below, isStray) {
			return false
		}
	}
	return true
}

// isUnlike reports whether a number lies well outside those of a column, or has decimals that none of them has.
func isUnlike(s string, v float64, rows []*Record, column int) bool {
	lo, hi, fewest, most := math.Inf(1), math.Inf(-1), math.MaxInt, 0
	for _, r := range rows {
		if num, ok := cell.ParseNumber(r.Cells[column]); ok {
			n := decimals(r.Cells[column])
			lo, hi, fewest, most = min(lo, num.Value), max(hi, num.Value), min(fewest, n), max(most, n)
		}
	}
	n := decimals(s)
	padded := n > most && strings.HasSuffix(s, "00")
	return lo <= hi && (max(lo-v, v-hi) > hi-lo || padded || n == 0 && v != 0 && fewest > 0 && len(rows) > 10 && (v < lo || v > hi))
}

// decimals counts the characters after the last point or comma.
func decimals(s string) int {
	if i := strings.LastIndexAny(s, ".,"); i >= 0 {
		return len(s) - 1 - i
	}
	return 0
}

// reach is the number of records under a header by which it is judged.
const reach = 30

// rowsUnder returns the first clean rows under a record, without any totals or what follows a blank line.
func (l *Layout) rowsUnder(records []Record, i int) []*Record {
	var rows []*Record
	for k := i + 1; k < min(len(records), i+reach); k++ {
		r := &records[k]
		if r.IsBlank() && len(rows) > 1 {
			break
		}
		if isSummary, _ := summaryLabel(r.first()); l.fits(r) && !isSummary && !l.isRemark(r) {
			rows = append(rows, r)
		}
	}
	return rows
}

// survey counts what some rows hold: stepping rows are evenly spaced, and the cells are those in given columns.
type survey struct{ rows, stepping, cells, years, fractions int }

func surveyOf(rows []*Record, columns []int) survey {
	var s survey
	for _, r := range rows {
		at, values := numbers(r)
		s.rows++
		s.stepping += btoi(isEvenlySpaced(values))
		for j, v := range values {
			if _, named := slices.BinarySearch(columns, at[j]); named {
				s.cells++
				s.years += btoi(cell.IsYear(v))
				s.fractions += btoi(v != math.Trunc(v))
			}
		}
	}
	return s
}

// numbers returns the plain numbers in a record, and their columns.
func numbers(r *Record) (columns []int, values []float64) {
	for i, s := range r.Cells {
		if v, n, _ := cell.Scan(s); n > 0 && n == len(s) {
			columns, values = append(columns, i), append(values, v)
		}
	}
	return columns, values
}

func isMonotone(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if (values[i]-values[i-1])*(values[1]-values[0]) <= 0 {
			return false
		}
	}
	return true
}

func isEvenlySpaced(values []float64) bool {
	for i := 2; i < len(values); i++ {
		if step := values[1] - values[0]; step == 0 || math.Abs(values[i]-values[i-1]-step) > 1e-9*math.Abs(step) {
			return false
		}
	}
	return len(values) > 2
}
