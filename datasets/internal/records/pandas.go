package records

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/plain"
)

// declaredLayout returns the reader for those layouts of pandas that an object's keys give away, or nil.
func (t *table) declaredLayout(v value) func(value) error {
	if !v.isObject() {
		return nil
	}
	switch data := v.member("data"); {
	case data.first().isArray() && v.member("columns").isArray(), data.isArray() && data.first().isScalar() && isSplitSeries(v):
		return t.addSplit
	case data.first().isObject() && v.member("schema").member("fields").isArray():
		return t.addWithSchema
	case isSeries(v):
		return t.addSeries
	}
	return nil
}

func isSplitSeries(v value) bool {
	return v.member("index").isArray() && v.member("name").isScalar() && v.length() == 3 && v.firstKey() == "name"
}

// isSeries reports whether an object has several keys, all of them numbers or dates, and holds nothing nested.
func isSeries(v value) bool {
	n := 0
	for key, part := range v.parts() {
		n++
		if !part.isScalar() || !cell.Classify(key).IsValue() && key != "null" {
			return false
		}
	}
	return n > 1
}

// addSeries reads {"1704067200000": 1.5, "1704153600000": 2}.
func (t *table) addSeries(v value) error {
	for key, part := range v.parts() {
		row := t.NewRow(t.Rows + 1)
		t.label(row, key)
		t.set(row, "value", part)
		if err := errors.Join(t.ctx.Err(), t.checkSize()); err != nil {
			return err
		}
	}
	return nil
}

// addSplit reads {"columns": ["x", "y"], "index": [5, 7], "data": [[1, 2], [3, 4]]}, and a series, which has a
// name in place of columns.
func (t *table) addSplit(v value) error {
	if index := v.member("index"); index.isArray() && !countsRows(index) {
		if index.length() != v.member("data").length() {
			return errors.New("the JSON's index and its data differ in length")
		}
		if err := t.addArrays(index, make([]string, len(elements(index.first())))); err != nil {
			return err
		}
		for i := range t.Columns {
			t.Columns[i].Index = true
		}
	}
	names := []string{cmp.Or(v.member("name").text(), "value")}
	if columns := v.member("columns"); columns.isArray() {
		names = nil
		for _, name := range columns.parts() {
			names = append(names, nameOf(name))
		}
	}
	return t.addArrays(v.member("data"), names)
}

// countsRows reports whether an index is the default one, which says nothing.
func countsRows(index value) bool {
	row := 0.0
	for _, part := range index.parts() {
		if n, ok := part.number(); !ok || n != row {
			return false
		}
		row++
	}
	return true
}

// elements returns those of an array, or else the value itself.
func elements(v value) (all []value) {
	if !v.isArray() {
		return []value{v}
	}
	for _, part := range v.parts() {
		all = append(all, part)
	}
	return all
}

// nameOf reads a column's name, which may have several levels or be part of a description.
func nameOf(v value) string {
	if name := v.member("name"); name != "null" {
		return name.text()
	}
	var levels []string
	for _, level := range elements(v) {
		levels = append(levels, level.text())
	}
	return strings.Trim(strings.Join(levels, "."), ".")
}

// addArrays adds columns of the given names, whose rows are the elements of v.
func (t *table) addArrays(v value, names []string) error {
	first := len(t.Columns)
	for _, name := range names {
		t.addBuilder(name)
		if err := t.checkSize(); err != nil {
			return err
		}
	}
	var misfits plain.Tally
	row := 0
	for _, part := range v.parts() {
		cells := elements(part)
		if len(cells) != len(names) && part != "null" {
			misfits.Add(row+1, "")
		}
		for i := 0; i < len(cells) && len(cells) <= len(names); i++ {
			set(t.claimAt(row, first+i), row, cells[i])
		}
		row++
		t.Rows = max(t.Rows, row)
		if err := errors.Join(t.ctx.Err(), t.checkSize()); err != nil {
			return err
		}
	}
	if misfits.N > 0 {
		t.Notes.Warn("%s did not have %s (%s); short ones end in missing values, and long ones are read as missing",
			plain.Count(misfits.N, "row"), plain.Count(len(names), "value"), misfits.Where("record", func(n int) int { return n }))
	}
	return nil
}

// addWithSchema reads {"schema": {"fields": [{"name": "x", "type": "number"}], "primaryKey": ["x"]}, "data": [{"x": 1}]}.
func (t *table) addWithSchema(v value) error {
	schema := v.member("schema")
	keys := elements(schema.member("primaryKey"))
	for _, field := range schema.member("fields").parts() {
		name := nameOf(field)
		if _, known := t.index[name]; known || !field.isObject() {
			continue
		}
		t.index[name] = len(t.Columns)
		t.addBuilder(name)
		if err := t.checkSize(); err != nil {
			return err
		}
		b := &t.Columns[len(t.Columns)-1]
		b.Index = slices.Contains(keys[:min(len(keys), 16)], field.member("name"))
		switch kind := field.member("type").text(); {
		case field.member("constraints").member("enum").isArray():
			b.Type = column.Levels
		case kind == "string" && field.member("extDtype") != "null":
			b.Type = column.Strings
		case kind == "duration":
			b.Duration = true
		case kind == "datetime" && field.member("tz") != "null":
			b.SetZone(field.member("tz").text())
		}
	}
	return t.addRows(v.member("data"))
}
