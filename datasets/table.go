// Package datasets reads tables as people have them, and holds the built-in data.
//
// [Read] recognizes a file by its content and [Builtin] makes a named set. Both give a [Table], whose
// [Table.Select] chooses the inputs and the response. Whatever was guessed or dropped is said in a [Note].
package datasets

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/plain"
	"regpath/internal/clock"
	"regpath/internal/expr"
)

// Kind is what a column's values mean.
type Kind uint8

// The kinds of column.
const (
	Number Kind = iota
	Time
	Text
)

// String returns "number", "time" or "text".
func (k Kind) String() string { return enumName(k, []string{"number", "time", "text"}) }

// Column is one variable of a table.
type Column struct {
	// Name is unique in its table, never empty, and free of control and bidirectional characters.
	Name string
	Kind Kind
	// Values has one entry a row, NaN where it is missing. A Time is in seconds since 1970 UTC, and a Text
	// is an index into Levels.
	Values []float64
	// Zone is the clock that a Time was written by.
	Zone clock.Zone
	// Levels holds the distinct values of a Text column in order of first appearance, cleaned like Name.
	Levels []string
	// Unit comes from a units line or a built-in, and is otherwise empty.
	Unit string
	// Notes say what was guessed or dropped in this column.
	Notes []Note
	// Err says why the column cannot be used, and names the flag that settles it. Values is then all NaN.
	Err error
	// Expression is what a column from [Table.Let] holds, and is otherwise empty.
	Expression string
	// Dropped is whether [Table.Drop] has barred the column from every guess.
	Dropped bool

	unnamed   bool      // the file gave no name
	refused   bool      // it was dropped by its own name, and not by a range or a pattern
	rowNames  bool      // it only labels the rows
	declared  bool      // the file declares it to be text, whatever its levels spell
	duration  bool      // its times are declared or spelled as lengths of time
	index     bool      // the file declares it to be the index
	counts    bool      // it counts the rows of a table that these are only some of
	from      []int     // the columns that its expression reads
	part      part      // a calendar part that the name does not show
	emptyRows int       // the rows in which the whole table is empty, or that were set aside, which say nothing of its role
	draft     []float64 // with Err, one of the possible readings: enough to tell the column's role

	convention Convention // how it was read from a file
	cleared    bool       // values that look like codes for a missing one have been made gaps
	isMerged   bool       // it is a date that was merged from other columns
}

// Numeric returns the column as numbers if the file declares it to be text, yet every level spells a number, as
// those of ARFF's {1,2,3} do. Such a column is categories as an input, and keeps its values as a response.
// Any other column is returned as it is.
func (c *Column) Numeric() Column {
	out := *c
	numbers := c.levelNumbers()
	if numbers == nil {
		return out
	}
	out.Kind, out.Levels, out.Values = Number, nil, slices.Clone(c.Values)
	for row, v := range c.Values {
		if present(v) {
			out.Values[row] = numbers[int(v)]
		}
	}
	return out
}

// levelNumbers returns the numbers that the levels of declared text spell, or nil.
func (c *Column) levelNumbers() (numbers []float64) {
	if !c.declared {
		return nil
	}
	for _, level := range c.Levels {
		v, n, _ := cell.Scan(level)
		if n < len(level) {
			return nil
		}
		numbers = append(numbers, v)
	}
	return numbers
}

// Note is one short sentence on how the data was read.
type Note struct {
	Warning bool // the result may be wrong unless the user acts
	Text    string
}

// Table is a set of columns of equal length. Its methods only read it, so they may run concurrently.
type Table struct {
	// Columns holds the file's columns in order, then derived ones, such as a merged date.
	Columns []Column
	// Format says how the file was read, such as "CSV, semicolons, decimal comma, Windows-1252".
	Format string
	// Notes concern the file as a whole. A clean file has none.
	Notes []Note
	// Credit names the source of a built-in set.
	Credit string
	// Truth is set for synthetic data only.
	Truth *Truth

	lines   column.Lines
	kept    []bool     // by row, or nil if all are
	opening *Selection // the default columns that a built-in or a file names itself
}

// Truth is the law that a synthetic set was drawn from.
type Truth struct {
	X []string
	Y string
	// Func is the regression function of Y, given the values of the columns X in that order.
	Func func(x []float64) float64
	// Noise is the standard deviation of Y about Func.
	Noise float64
	// Inverse is nil unless Func is an unknown function seen through an operator.
	Inverse *Inverse

	inputs inputLaw
}

// Rows returns the number of rows.
func (t *Table) Rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return len(t.Columns[0].Values)
}

// Line returns the line of the file on which a row (counted from 0) starts. Where the data has no lines,
// it returns the record's number, counted from 1.
func (t *Table) Line(row int) int { return t.lines.Of(row) }

// Find returns the index of the column that ref names: exactly, else loosely in case and spaces, else by
// position from 1.
func (t *Table) Find(ref string) (int, error) {
	if n, err := strconv.Atoi(strings.TrimSpace(ref)); err == nil && n >= 1 && n <= len(t.Columns) && t.named(ref) == nil {
		return n - 1, nil
	}
	return t.findName(ref)
}

// findName is [Table.Find] without positions.
func (t *Table) findName(ref string) (int, error) {
	switch found := t.named(ref); len(found) {
	case 0:
	case 1:
		return found[0], nil
	default:
		return 0, fmt.Errorf("%q could be any of the columns %s: give the exact name", ref, t.list(found))
	}
	names := make([]string, len(t.Columns))
	for i := range names {
		names[i] = t.Columns[i].Name
	}
	return 0, fmt.Errorf("no column %q%s: the columns are %s", ref, expr.Suggest(ref, names), t.list(t.where(func(*Column) bool { return true })))
}

// named returns the column called exactly name, or else all that match it loosely.
func (t *Table) named(name string) []int {
	for i := range t.Columns {
		if t.Columns[i].Name == name {
			return []int{i}
		}
	}
	key := loose(name)
	return t.where(func(c *Column) bool { return loose(c.Name) == key })
}

// loose folds case and drops spaces, underscores and the comment marker that may have started the header.
func loose(name string) string {
	name = strings.TrimLeft(plain.Clean(name), "#%")
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), " ", ""))
}

// where returns the indices of the columns that satisfy keep.
func (t *Table) where(keep func(*Column) bool) []int {
	var found []int
	for i := range t.Columns {
		if keep(&t.Columns[i]) {
			found = append(found, i)
		}
	}
	return found
}

// list names columns for a message, leaving out the middle of a long list.
func (t *Table) list(columns []int) string {
	const head, tail = 24, 4
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = t.Columns[c].Name
	}
	if n := len(names); n > head+tail+2 {
		return fmt.Sprintf("%s, ... %s (%d in all)", strings.Join(names[:head], ", "), strings.Join(names[n-tail:], ", "), n)
	}
	return strings.Join(names, ", ")
}
