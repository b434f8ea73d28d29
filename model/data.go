package model

import (
	"slices"
	"sync"

	"regpath/datasets"
)

// leastRows is the fewest rows that leave-one-out means anything on.
const leastRows = 2

// Data is the part of a table that is fitted. It is immutable.
type Data struct {
	Source   *Source
	Inputs   []Variable
	Response Variable
	// HeldOut holds the rows that are kept for testing, if any are. They are not among the rows used.
	HeldOut *Data
	// Dropped counts the rows that lack a usable value. Rows omitted on request are not among them.
	Dropped int
	// Notes say what was guessed or dropped.
	Notes []datasets.Note

	// rows holds the table row, from 0, of each row used; nil if all are.
	rows   []int
	design design
	// asGiven is whether the columns and their scaling are the defaults.
	asGiven bool
	classes func() [2]*Data
	// order lists the rows so that neighbours are next to each other, or is nil if they are.
	order   func() []int
	numbers func() Variable
	// matrix is whether the inputs are a precomputed kernel matrix.
	matrix bool
}

// Rows returns the number of rows used.
func (d *Data) Rows() int { return len(d.Response.Values) }

// RowNumber returns the number, from 1, that the i-th row used has in the table.
func (d *Data) RowNumber(i int) int {
	if d.rows == nil {
		return i + 1
	}
	return d.rows[i] + 1
}

// Index is the inverse of [Data.RowNumber]. It reports false for a row that is not used.
func (d *Data) Index(number int) (i int, used bool) {
	if d.rows == nil {
		return number - 1, 0 < number && number <= d.Rows()
	}
	return slices.BinarySearch(d.rows, number-1)
}

// InputNames returns the names of the inputs.
func (d *Data) InputNames() []string {
	names := make([]string, len(d.Inputs))
	for i, input := range d.Inputs {
		names[i] = input.Name
	}
	return names
}

// RowNumbers returns the number of each row used, as a variable to draw against.
func (d *Data) RowNumbers() Variable { return d.numbers() }

func (d *Data) countRows() Variable {
	v := Variable{Name: rowNumber, Column: NoColumn, Values: make([]float64, d.Rows())}
	for i := range v.Values {
		v.Values[i] = float64(d.RowNumber(i))
	}
	return v.summarized()
}

// deferred sets up what is worked out only if it is asked for.
func (d *Data) deferred() *Data {
	d.classes, d.order, d.numbers = sync.OnceValue(d.splitClasses), sync.OnceValue(d.neighbourOrder), sync.OnceValue(d.countRows)
	return d
}

// Classes returns the rows of each value of a two-valued response, the lower first.
func (d *Data) Classes() [2]*Data { return d.classes() }

func (d *Data) splitClasses() [2]*Data {
	var lower, upper []int
	for i, value := range d.Response.Values {
		if value == d.Response.Min {
			lower = append(lower, i)
		} else {
			upper = append(upper, i)
		}
	}
	return [2]*Data{d.subset(lower), d.subset(upper)}
}

// subset returns the data at some of its rows, scaled as the whole is.
func (d *Data) subset(rows []int) *Data {
	if len(rows) == d.Rows() {
		return d
	}
	part := *d
	part.Inputs = make([]Variable, len(d.Inputs))
	for i, input := range d.Inputs {
		part.Inputs[i] = input.keep(rows)
	}
	part.Response = d.Response.keep(rows)
	part.rows = make([]int, len(rows))
	for i, row := range rows {
		part.rows[i] = d.RowNumber(row) - 1
	}
	part.design = d.design.subset(rows, part.Response.Values)
	return part.deferred()
}

// thinned returns the data at no more than n rows, spread over all of it.
func (d *Data) thinned(n int) *Data { return d.subset(spreadRows(d.Rows(), n)) }
