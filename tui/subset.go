package tui

import (
	"context"
	"errors"
	"slices"
	"unicode/utf8"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/tui/internal/view"
)

// askSubset opens on the condition that holds now. A faulty one stays in the prompt, with the cursor at the place.
func (x *Explorer) askSubset(state view.State) {
	p := &prompt{field: newField(), label: "where ", hint: `as in x > 0 and kind == "a", or nothing for all rows`, blank: true}
	p.use = func(typed string) {
		if fault := faultIn(typed, state.Data.Source.Table); fault != nil {
			p.SetValue(typed)
			p.SetCursor(utf8.RuneCountInString(typed[:fault.Offset]))
			p.fault, x.overlay = fault.Reason, p
			return
		}
		var where []string
		if typed != "" {
			where = []string{typed}
		}
		if s := afresh(x.held()); !slices.Equal(s.Where, where) {
			s.Where, s.Scroll = where, 0
			x.set(s)
		}
	}
	p.SetValue(view.Condition(state.Settings))
	x.overlay = p
}

// faultIn tries a condition on the table's columns without their rows, which takes no time.
func faultIn(condition string, t *datasets.Table) *expr.Error {
	if condition == "" {
		return nil
	}
	bare := datasets.Table{Columns: slices.Clone(t.Columns)}
	for i := range bare.Columns {
		bare.Columns[i].Values = nil
	}
	_, err := bare.Where(context.Background(), condition)
	fault, _ := errors.AsType[*expr.Error](err)
	return fault
}

// askMissing opens on the first code that a warning has found: in the columns that are fitted, or in the one selected.
func (x *Explorer) askMissing(state view.State) {
	askAfresh("na", "missing", "a value such as -999")(x, state)
	notes := slices.Concat(state.Data.Notes, state.Data.Source.NotesOn(view.SelectedColumn(state)))
	for _, note := range notes {
		if p, ok := x.overlay.(*prompt); ok && note.MissingCode() != "" {
			p.SetValue(note.MissingCode())
			p.offered = true
			return
		}
	}
}
