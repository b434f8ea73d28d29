package tui

import (
	"slices"

	"regpath/model"
	"regpath/model/data"
	"regpath/tui/internal/view"
)

// This file holds the actions that choose what is fitted.

func columnName(d *data.Data, column int) string { return d.Source.Columns[column].Name }

// inputNames returns the columns that the inputs come from.
func inputNames(d *data.Data) []string {
	var names []string
	for _, input := range d.Inputs {
		if input.Column != data.NoColumn {
			names = append(names, columnName(d, input.Column))
		}
	}
	return names
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == name })
}

// coloursBy reports whether the rows are coloured by a column.
func coloursBy(s view.State, column int) bool {
	by, err := s.Data.Source.Find(s.Settings.By)
	return s.Settings.By != "" && err == nil && by == column
}

// refit changes the columns.
func (x *Explorer) refit(s view.State, inputs []string, response string) {
	x.set(s.Settings.WithColumns(inputs, response))
}

// respondWith changes the response. Inputs that were guessed are guessed again.
func (x *Explorer) respondWith(s view.State, column int) {
	var inputs []string
	if s.Settings.X != nil {
		inputs = without(inputNames(s.Data), columnName(s.Data, column))
	}
	next := s.Settings.WithColumns(inputs, columnName(s.Data, column))
	if coloursBy(s, column) {
		next.By = ""
	}
	// A width from the command line holds for the same inputs, which then need no new decomposition.
	if _, given := x.home.Width.Value(); given && x.home.Width == s.Settings.Width && slices.Equal(inputs, inputNames(s.Data)) {
		next.Width = x.home.Width
	}
	x.set(next)
}

func (x *Explorer) stepResponse(s view.State) {
	candidates := s.Data.Source.Measurements()
	next := 0
	if after := slices.IndexFunc(candidates, func(c int) bool { return c > s.Data.Response.Column }); after >= 0 {
		next = after
	}
	if len(candidates) == 0 || candidates[next] == s.Data.Response.Column {
		x.say("there is no other numeric column; the data view (8) offers every column")
		return
	}
	x.respondWith(s, candidates[next])
}

// stepInput fits by each measurement alone in turn, and then by the guessed inputs again.
func (x *Explorer) stepInput(s view.State) {
	after := data.NoColumn
	if len(s.Data.Inputs) == 1 && (s.Settings.X != nil || slices.Contains(s.Data.Source.Measurements(), s.Data.Inputs[0].Column)) {
		after = s.Data.Inputs[0].Column
	}
	var inputs []string
	for _, column := range s.Data.Source.Measurements() {
		if column > after && column != s.Data.Response.Column {
			inputs = []string{columnName(s.Data, column)}
			break
		}
	}
	if inputs == nil && s.Settings.X == nil {
		x.say("there is no other numeric column; the data view (8) offers every column")
		return
	}
	x.refit(s, inputs, columnName(s.Data, s.Data.Response.Column))
}

func (x *Explorer) chooseResponse(s view.State) { x.respondWith(s, view.SelectedColumn(s)) }

func (x *Explorer) toggleInput(s view.State) {
	name, inputs := columnName(s.Data, view.SelectedColumn(s)), inputNames(s.Data)
	switch {
	case !slices.Contains(inputs, name):
		inputs = append(inputs, name)
	case len(inputs) == 1:
		x.say("a fit needs an input: add another before removing this one")
		return
	default:
		inputs = without(inputs, name)
		if coloursBy(s, view.SelectedColumn(s)) {
			s.Settings.By = ""
		}
	}
	x.refit(s, inputs, columnName(s.Data, s.Data.Response.Column))
}

func (x *Explorer) fitAlone(s view.State) {
	name := columnName(s.Data, view.SelectedColumn(s))
	s.Settings.View, s.Settings.Cursor = model.FitView, 0
	x.refit(s, []string{name}, columnName(s.Data, s.Data.Response.Column))
}

func (x *Explorer) logResponse(s view.State) { x.toggleLog(s, s.Data.Response.Column) }

func (x *Explorer) logSelected(s view.State) {
	column := view.SelectedColumn(s)
	if column != s.Data.Response.Column && !slices.Contains(inputNames(s.Data), columnName(s.Data, column)) {
		x.say("this column is not in the fit: press x or y first")
		return
	}
	x.toggleLog(s, column)
}

// toggleLog takes the logarithm of a fitted column, or stops taking it.
func (x *Explorer) toggleLog(s view.State, column int) {
	s.Settings.Log = nil
	for _, v := range append(slices.Clip(s.Data.Inputs), s.Data.Response) {
		if v.Column != data.NoColumn && v.Logged != (v.Column == column) {
			s.Settings.Log = append(s.Settings.Log, columnName(s.Data, v.Column))
		}
	}
	x.refit(s, s.Settings.X, s.Settings.Y)
}

// toggleRow leaves the selected row out or puts it back, at the same width.
func (x *Explorer) toggleRow(state view.State) {
	if s, ok := x.exploration.Held(); ok && view.SelectedRow(state) > 0 {
		s.Cursor = view.SelectedRow(state)
		s.Omit = s.Omit.Toggle(s.Cursor)
		x.set(s)
	}
}

func (x *Explorer) restoreRows(view.State) {
	s := x.held()
	s.Omit = nil
	x.set(s)
}
