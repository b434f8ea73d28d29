package records

import (
	"errors"
	"slices"

	"regpath/datasets/internal/plain"
)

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
		t.Notes.Warn("the columns differ in length, as at %s; the short ones end in missing values", plain.Quote(uneven.Example))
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
