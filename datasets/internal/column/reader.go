package column

import (
	"iter"
	"math"
	"slices"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
)

// reader turns one builder into a column.
type reader struct {
	*Column
	table     *Draft
	opt       Options
	expected  *Convention // or nil
	sample    census
	na, notNA codes
	waiting   waiting
	marks     [cell.Marks]int
	zoning    zoning

	unsettled                []unsettled // waiting cells that may hold thousands
	decimalComma             bool
	multiples, multiplesSure bool // suffixes such as K are multiples; and that is beyond doubt
	multiplied               plain.Tally
	strays                   plain.Tally
	infinities               plain.Tally
	matched                  plain.Tally // cells that --na names
	monthly                  plain.Tally // durations with months in them
}

func newReader(d *Draft, c *Column, b *Builder, opt Options, na, notNA codes) reader {
	b.waiting.seal()
	c.Values, c.Type, c.Duration, c.Index = b.numbers(d.Rows), b.Type, b.Duration, b.Index
	c.Notes, c.Err = append(c.Notes, b.Notes...), b.Err
	r := reader{Column: c, table: d, opt: opt, na: na, notNA: notNA, waiting: b.waiting, marks: b.marks, monthly: b.monthly}
	c.Zone, r.zoning.stamps = b.Zone, b.stamps
	r.expected = opt.Conventions.Of(c.Name)
	*b = Builder{}
	return r
}

// read converts the waiting cells, as far as the column alone decides them.
func (r *reader) read() {
	c := r.census()
	if r.multiples, r.multiplesSure = r.judgeMultiples(&c); r.multiples {
		c.admitMultiples()
	}
	unit := c.unit()
	if r.expected != nil {
		unit, r.sample = r.expected.Suffix, c
	}
	switch r.Kind = r.kind(&c); r.Kind {
	case Number:
		r.readNumbers(unit)
	case Date:
		r.readDates()
	case Clock:
		r.readClocks()
	case Text:
		r.readText(c)
	}
	r.waiting = waiting{}
}

// kind believes a convention, then the format, and otherwise the cells. Declared dates and times have no cells to read otherwise.
func (r *reader) kind(c *census) Kind {
	if r.expected != nil && r.Type != Dates && r.Type != Times {
		return r.expectedKind(c)
	}
	guess := c.kind()
	switch r.Type {
	case Numbers:
		return Number
	case Dates:
		return Date
	case Times:
		return Clock
	case Levels:
		return Text
	default:
		if r.Type == Strings && (guess == Number || c.numbers+c.words > 0) {
			return Text
		}
		return guess
	}
}

// finish completes the column in the light of the whole file, and writes its notes.
func (r *reader) finish(file evidence) {
	if r.Kind == Date && r.Type == Dates {
		r.dropRemoteDates()
	}
	if r.Kind == Number {
		r.settleMarks(file)
		r.reportMultiples()
		r.dropCodes()
		r.checkForDates()
	}
	if r.Kind == Number && r.Err == nil {
		r.evenOut()
		r.warnOfCodes()
	}
	if r.expected != nil {
		r.checkKind(&r.sample)
	}
	r.record(file)
	if t := r.strays; t.N > 0 && r.Err == nil {
		wanted := [...]string{Number: "number", Date: "date", Clock: "time"}[r.Kind]
		r.Notes.Warn("read as missing: %s with no %s, such as %s (%s)",
			plain.Count(t.N, "cell"), wanted, plain.Quote(t.Example), r.table.where(t))
	}
	if t := r.infinities; t.N > 0 {
		r.Notes.Warn("read as missing: %s (%s)", plain.Count(t.N, "infinite value"), r.table.where(t))
	}
	if t := r.matched; t.N > 0 {
		r.Notes.Say("read as missing: %s matching --na (%s)", plain.Count(t.N, "cell"), r.table.where(t))
	}
}

// cells yields the waiting cells by row, but counts and passes over those that --na names.
func (r *reader) cells() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for row, s := range r.waiting.all() {
			if slices.Contains(r.na.texts, s) {
				r.matched.Add(row, s)
			} else if !yield(row, s) {
				return
			}
		}
	}
}

// reject accounts for a cell that is not of the column's kind.
func (r *reader) reject(row int, s string) {
	switch {
	case slices.Contains(r.notNA.texts, s):
		r.strays.Add(row, s)
	case cell.IsMissing(s):
	case cell.IsInfinite(s):
		r.infinities.Add(row, s)
	default:
		r.strays.Add(row, s)
	}
}

// rejectNumbers clears the plain numbers out of a column of dates or times.
func (r *reader) rejectNumbers() {
	if r.Type != Undeclared { // they are seconds
		return
	}
	r.dropCodes()
	for row, v := range r.Values {
		if !math.IsNaN(v) {
			r.strays.Add(row, format(v))
			r.Values[row] = math.NaN()
		}
	}
}
