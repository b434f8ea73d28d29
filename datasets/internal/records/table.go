package records

import (
	"context"
	"errors"
	"strconv"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
)

// table gathers JSON values into columns.
type table struct {
	column.Draft
	ctx    context.Context
	layout grid.Options
	index  map[string]int // columns by name
	usage  []usage        // of each column
	cells  int            // that have been set
	arrays []grid.Record  // rows that are arrays, and may have a header among them
	held   int            // the cells and rows in arrays
	twice  plain.Tally    // keys that an object repeats
}

// usage counts a column's cells, and the rows up to its last.
type usage struct{ cells, rows int }

func newTable(ctx context.Context, layout grid.Options) *table {
	return &table{Draft: column.Draft{Epochs: true}, ctx: ctx, layout: layout, index: map[string]int{}}
}

// addRows takes each part of v as a row. The keys of an object become a first column.
func (t *table) addRows(v value) error {
	n := 0
	for key, part := range v.parts() {
		n++
		if err := t.addRow(n, key, part); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) addRow(line int, key string, v value) error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	if v == "null" && len(t.arrays) > 0 {
		v = "[]"
	}
	if v.isArray() {
		r := grid.Record{Line: line}
		for _, part := range v.parts() {
			r.Cells = append(r.Cells, cell.Trim(part.text()))
		}
		if r.IsBlank() {
			r.Empty = 1
		}
		t.arrays = append(t.arrays, r)
		if t.held += len(r.Cells) + 1; t.held > limit.HeldCells {
			return limit.Held("the JSON")
		}
		return nil
	}
	row := t.NewRow(line)
	if key != "" {
		t.label(row, key)
	}
	if v == "null" {
		return t.checkSize()
	}
	return t.flatten(row, "", v)
}

// flatten sets a row's cells from a value. Nested parts get names such as "position.x" and "point.2".
func (t *table) flatten(row int, name string, v value) error {
	const longestArray, longestName = 64, 1024
	if v.isScalar() || v.isArray() && v.length() > longestArray || len(name) > longestName {
		t.set(row, name, v)
		return t.checkSize()
	}
	n := 0
	for key, part := range v.parts() {
		n++
		if v.isArray() {
			key = strconv.Itoa(n)
		}
		if name != "" {
			key = name + "." + key
		}
		if err := t.flatten(row, key, part); err != nil {
			return err
		}
	}
	return nil
}

// claim returns the column in which to set a cell, or nil if that cell or a later one has been set.
func (t *table) claim(row int, name string) *column.Builder {
	i, ok := t.index[name]
	if !ok {
		i = len(t.Columns)
		t.index[name] = i
		t.addBuilder(name)
	}
	return t.claimAt(row, i)
}

func (t *table) addBuilder(name string) {
	b := column.Builder{Name: name, Verbatim: t.layout.Conventions.Of(name).Is(column.Text)}
	t.Columns, t.usage = append(t.Columns, b), append(t.usage, usage{})
}

func (t *table) claimAt(row, i int) *column.Builder {
	u := &t.usage[i]
	if row < u.rows {
		t.twice.Add(t.Lines.Of(row), t.Columns[i].Name)
		return nil
	}
	u.cells, u.rows, t.cells = u.cells+1, row+1, t.cells+1
	return &t.Columns[i]
}

// label puts a row's key in the index, which has no name.
func (t *table) label(row int, key string) {
	b := t.claim(row, "")
	if b == nil {
		return
	}
	b.Index = true
	if number, ok := value(key).number(); ok && (key[0] != '0' || number < 1) { // 007 keeps its spelling among words
		b.SetNumber(row, number)
	} else {
		b.Add(row, cell.Trim(key))
	}
}

func (t *table) set(row int, name string, v value) { set(t.claim(row, name), row, v) }

// set sets a cell of b, unless that is nil.
func set(b *column.Builder, row int, v value) {
	if b == nil {
		return
	}
	if number, ok := v.number(); ok {
		b.SetNumber(row, number)
	} else {
		b.Add(row, cell.Trim(v.text()))
	}
}

func (t *table) finish() (*column.Draft, error) {
	if len(t.arrays) == 0 {
		if t.twice.N > 0 {
			t.Notes.Warn("kept the first value where a key such as %s comes twice (%s)",
				plain.Quote(t.twice.Example), t.twice.Where("record", func(n int) int { return n }))
		}
		return &t.Draft, t.dropRareKeys()
	}
	if t.Rows > 0 {
		return nil, errors.New("the JSON mixes arrays with other values: its rows should all be objects, or all arrays")
	}
	d, err := grid.Read(t.arrays, t.layout)
	if err != nil {
		return nil, err
	}
	d.Format, d.Place, d.Epochs, d.Notes = t.Format, t.Place, t.Epochs, append(t.Notes, d.Notes...)
	return d, nil
}
