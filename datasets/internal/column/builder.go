// Package column gathers the cells of a table, whatever its format, and then decides what each column holds.
package column

import (
	"math"
	"slices"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
	"regpath/internal/clock"
)

// Type is what a format declares a column to hold.
type Type uint8

// The types. Dates and times may be set as seconds, or added as text.
const (
	Undeclared Type = iota // the cells decide
	Numbers
	Dates
	Times
	Strings // text, unless it spells dates or times
	Levels  // text, whatever it spells
)

func (t Type) isText() bool { return t == Strings || t == Levels }

// Builder gathers one column. Plain numbers are parsed as they come. Other cells wait as text, since their
// reading depends on the rest of the column. Rows must come in rising order; those never set are missing.
type Builder struct {
	Name, Unit string
	// Verbatim makes every cell wait, which keeps the spelling of numbers among words.
	Verbatim bool
	// Type is what the format declares the column to hold.
	Type Type
	// Duration is set if the format declares that times are lengths of time, and not times of day.
	Duration bool
	// Zone is the clock that the format declares dates to go by.
	Zone clock.Zone
	// Index is set if the column labels the rows.
	Index bool
	// Notes and Err are handed on to the [Column].
	Notes plain.Notes
	Err   error

	values  []float64
	marks   [cell.Marks]int // how many of the parsed numbers had each mark
	waiting waiting
	strewn  []entry       // numbers far beyond the end of values
	stamps  []clock.Stamp // dates that were set with an offset
	monthly plain.Tally   // durations with months in them
}

type entry struct {
	row   int
	value float64
}

// Add sets a row from its trimmed text.
func (b *Builder) Add(row int, s string) {
	if s == "" {
		return
	}
	if !b.Verbatim && b.Type <= Numbers {
		if v, n, mark := cell.Scan(s); n == len(s) && IsSettled(v, mark) {
			b.Set(row, v, mark)
			return
		}
	}
	b.waiting.add(row, s)
}

// IsSettled reports whether a scanned number can do without its text. 1.234 can, since a fraction shows that
// it had a point which may yet turn out to group thousands; 1.000 cannot.
func IsSettled(v float64, mark cell.Mark) bool {
	return mark != cell.PointOrGroup || v != math.Trunc(v)
}

// Set sets a row to a number that [IsSettled].
func (b *Builder) Set(row int, v float64, mark cell.Mark) {
	if len(b.values) < row {
		b.pad(row)
	}
	b.values = append(b.values, v)
	b.marks[mark]++
}

// Reserve makes room for n rows in all.
func (b *Builder) Reserve(n int) {
	if n > cap(b.values) {
		b.values = append(make([]float64, 0, n), b.values...)
	}
}

// Expect makes room for the numbers to grow to the given multiple.
func (b *Builder) Expect(times float64) { b.Reserve(int(times * float64(len(b.values)))) }

// Append adds the rows of another builder, whose row 0 becomes the given row.
func (b *Builder) Append(row int, other *Builder) {
	if len(other.values) > 0 {
		b.pad(row)
		b.values = append(grow(b.values, len(other.values)), other.values...)
	}
	for mark, n := range other.marks {
		b.marks[mark] += n
	}
	b.waiting.take(row, &other.waiting)
}

// IsEmpty reports whether no row has been set.
func (b *Builder) IsEmpty() bool { return len(b.values)+len(b.strewn) == 0 && b.waiting.isEmpty() }

func (b *Builder) pad(rows int) {
	b.values = grow(b.values, rows-len(b.values))
	for len(b.values) < rows {
		b.values = append(b.values, math.NaN())
	}
}

// grow makes room for n more elements by doubling, which copies large slices less often than append does.
func grow[T any](s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	return slices.Grow(s, max(n, len(s)))
}

// Zeros returns a column of zeros, for a sparse format to fill in with [Builder.Replace].
func Zeros(name string, rows int) Builder {
	b := Builder{Name: name, values: make([]float64, rows)}
	b.marks[cell.Point] = rows
	return b
}

// Replace overwrites a row of a column that [Zeros] made.
func (b *Builder) Replace(row int, v float64) { b.values[row] = v }

// SetNumber sets a row to a number from a format that has numbers of its own, whose points are never in doubt.
// NaN leaves a gap. A column of few numbers takes little room until it is resolved, and must not be appended to another.
func (b *Builder) SetNumber(row int, v float64) {
	const near, sparse = 16, 8
	mark := cell.NoMark
	if isFraction(v) {
		mark = cell.Point
	}
	switch {
	case math.IsNaN(v):
	case math.IsInf(v, 0):
		b.waiting.add(row, "inf")
	case row > len(b.values) && row > near+sparse*(b.marks[cell.NoMark]+b.marks[cell.Point]):
		b.strewn = append(b.strewn, entry{row, v})
		b.marks[mark]++
	default:
		b.Set(row, v, mark)
	}
}

// SetDuration is like [Builder.SetNumber] for a length of time.
func (b *Builder) SetDuration(row int, d cell.Duration) {
	if d.Months != 0 {
		b.monthly.Add(row, "")
	}
	b.Duration = true
	b.SetNumber(row, d.Total())
}

// numbers returns the numbers with a NaN in every other row.
func (b *Builder) numbers(rows int) []float64 {
	b.Reserve(rows)
	b.pad(rows)
	for _, e := range b.strewn {
		b.values[e.row] = e.value
	}
	return b.values
}
