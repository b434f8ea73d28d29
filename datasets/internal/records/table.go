package records

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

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
	return &table{ctx: ctx, layout: layout, index: map[string]int{}}
}

// search finds the table in a value, descending into the largest part of any wrapping.
func (t *table) search(v value, path string) error {
	if v == "" || v.isScalar() {
		return errors.New("the JSON has no rows: it should hold an array of objects")
	}
	var largest value
	var key string
	parts, alike, firstKey := 0, 0, v.first().firstKey()
	for k, part := range v.parts() {
		if parts++; len(part) > len(largest) {
			largest, key = part, k
		}
		if part.isObject() && part.firstKey() == firstKey {
			alike++
		}
	}
	var read func(value) error
	switch {
	case parts == 0:
		return errors.New("the JSON is empty: it has no rows")
	case v.isArray() && (parts > 2 || !largest.isArray() || largest.first().isScalar()):
		read = t.addRows
	case v.isArray():
	case v.member("columns").isArray() && v.member("data").first().isArray():
		read = t.addSplit
	case largest.isArray() && largest.first().isScalar(), largest.isObject() && largest.first().isScalar() && isIndexed(largest):
		read = t.addColumns
	case largest.isScalar():
		read = func(v value) error { return t.addRow(1, "", v) }
	case alike == parts && parts > 1 && (isIndexed(v) || parts >= largest.length()):
		read = t.addRows
	case alike == parts && largest.first().isScalar():
		read = t.addColumns
	case largest.isObject() && parts > 2 && 2*len(largest) < len(v):
		read = t.addRows
	}
	if read == nil {
		return t.search(largest, strings.Trim(path+"."+key, "."))
	}
	if path != "" {
		t.Notes.Say("read the table under %s", plain.Quote(path))
	}
	return read(v)
}

// isIndexed reports whether an object's keys are numbers or dates, which label rows.
func isIndexed(v value) bool { return cell.Classify(v.firstKey()).IsValue() }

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
	if v.isArray() {
		r := grid.Record{Line: line}
		for _, part := range v.parts() {
			r.Cells = append(r.Cells, cell.Trim(part.text()))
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
		if n++; v.isArray() {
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
	t.Columns, t.usage = append(t.Columns, column.Builder{Name: name}), append(t.usage, usage{})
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

// label puts a row's key in the column that has no name.
func (t *table) label(row int, key string) {
	if b := t.claim(row, ""); b != nil {
		b.Add(row, cell.Trim(key))
	}
}

func (t *table) set(row int, name string, v value) {
	b := t.claim(row, name)
	if b == nil {
		return
	}
	if number, n, _ := cell.Scan(string(v)); n == len(v) {
		b.SetNumber(row, number)
	} else {
		b.Add(row, cell.Trim(v.text()))
	}
}

// addColumns reads {"x": [1, 2]}, and pandas' {"x": {"0": 1, "1": 2}}, whose keys become a first column.
func (t *table) addColumns(v value) error {
	rows := map[string]int{}
	var uneven plain.Tally
	for name, values := range v.parts() {
		if values.isScalar() {
			continue
		}
		if err := errors.Join(t.ctx.Err(), t.addColumn(name, values, rows)); err != nil {
			return err
		}
		if i, ok := t.index[name]; ok && i > 0 && t.usage[i].rows != t.usage[i-1].rows {
			uneven.Add(0, name)
		}
	}
	if uneven.N > 0 {
		t.Notes.Warn("the columns differ in length, as at %s; the short ones end in gaps", plain.Quote(uneven.Example))
	}
	return nil
}

func (t *table) addColumn(name string, values value, rows map[string]int) error {
	type entry struct {
		row   int
		value value
	}
	var entries []entry
	for key, part := range values.parts() {
		row, known := rows[key]
		switch {
		case values.isArray():
			row = len(entries)
		case !known:
			row = t.Rows
			rows[key] = row
			t.label(row, key)
		}
		entries, t.Rows = append(entries, entry{row, part}), max(t.Rows, row+1)
		if err := t.checkSize(); err != nil {
			return err
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return a.row - b.row })
	for _, e := range entries {
		t.set(e.row, name, e.value)
	}
	return t.checkSize()
}

// addSplit reads {"columns": ["x", "y"], "data": [[1, 2], [3, 4]]}.
func (t *table) addSplit(v value) error {
	t.layout = grid.Options{Header: true, AtTop: true}
	if err := t.addRow(0, "", v.member("columns")); err != nil {
		return err
	}
	return t.addRows(v.member("data"))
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
	d.Format, d.Place, d.Notes = t.Format, t.Place, append(t.Notes, d.Notes...)
	return d, nil
}
