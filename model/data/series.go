package data

import (
	"slices"

	"regpath/datasets"
)

// This file finds the time that a forecast goes by.

// LeastForecastRows is the fewest rows that a forecast is made from.
const LeastForecastRows = 12

// timeAmong returns the one column that a forecast goes by, or the inputs as they are if none is a time.
// It returns none, which stands for the row number, if the time is spread over columns that make no date, such as a month and a day.
func (s Spec) timeAmong(t *datasets.Table, chosen datasets.Selection) []int {
	for _, i := range t.Clocks() {
		switch guessed := s.X == nil && i != chosen.Y && !t.Columns[i].Dropped; {
		case guessed && isPartOfTime(t, i):
			return nil
		case guessed, slices.Contains(chosen.X, i):
			return []int{i}
		}
	}
	return chosen.X
}

// isPartOfTime reports whether most of a column's values repeat, and the table's parts of dates tell those rows apart.
func isPartOfTime(t *datasets.Table, column int) bool {
	cells := wholePartition(slices.DeleteFunc(Spread(t.Rows(), t.Rows()), func(row int) bool { return !t.Keeps(row) })).by(t.Columns[column].Values)
	if 2*cells.repeats() < len(cells.rows) {
		return false
	}
	for i := range t.Columns {
		if c := &t.Columns[i]; !c.Dropped && c.IsCalendarPart() {
			cells = cells.by(c.Values)
		}
	}
	return 50*cells.repeats() <= len(cells.rows)
}

// noteUnused says which inputs a forecast goes without.
func (d *Data) noteUnused(time, response Variable) {
	t := d.Table
	var columns []int
	if d.Spec.X == nil {
		columns, _ = t.AllInputs(response.Column, true)
	} else if named, err := t.Select(d.Spec.X, t.Columns[response.Column].Name); err == nil {
		columns = named.X
	}
	var names []string
	for _, i := range columns {
		if i != time.Column && !t.Columns[i].IsCalendarPart() && t.Columns[i].Kind != datasets.Time && !slices.ContainsFunc(d.Stack.Keys, func(key Variable) bool { return key.Column == i }) {
			names = append(names, t.Columns[i].Name)
		}
	}
	if names != nil {
		d.Notes = append(d.Notes, Note("the forecast goes by %s alone, without %s; to use such inputs, fit --save and then predict on their future values",
			time.Name, firstFew(names))...)
	}
	if i := slices.IndexFunc(columns, func(i int) bool {
		return t.Columns[i].Kind == datasets.Text && slices.Contains(names, t.Columns[i].Name)
	}); i >= 0 {
		d.Notes = append(d.Notes, Note("if %s names separate series, --by %[1]s forecasts each", t.Columns[columns[i]].Name)...)
	}
}
