package data

import (
	"fmt"
	"slices"
	"strings"

	"regpath/datasets"
)

// Note returns a list of one note.
func Note(format string, args ...any) []datasets.Note {
	return []datasets.Note{{Text: fmt.Sprintf(format, args...)}}
}

// Warning returns a list of one warning.
func Warning(format string, args ...any) []datasets.Note {
	return []datasets.Note{{Warning: true, Text: fmt.Sprintf(format, args...)}}
}

// NotesOn returns the notes on a column, each led by its name.
func NotesOn(column datasets.Column) []datasets.Note {
	notes := slices.Clone(column.Notes)
	for i := range notes {
		notes[i].Text = column.Name + ": " + notes[i].Text
	}
	return notes
}

// NotesOnAll returns the notes on some columns and on those that they are made from, each once. It passes over [NoColumn].
func NotesOnAll(t *datasets.Table, columns []int) (notes []datasets.Note) {
	seen := map[int]bool{NoColumn: true}
	for _, column := range columns {
		all := []int{column}
		if column != NoColumn && t.Columns[column].Expression != "" {
			all = append(t.Origins(column), column)
		}
		for _, i := range all {
			if !seen[i] {
				seen[i], notes = true, append(notes, NotesOn(t.Columns[i])...)
			}
		}
	}
	return notes
}

// firstFew joins up to three items, and shows if there are more.
func firstFew(items []string) string {
	if len(items) > 3 {
		items = append(items[:3:3], "...")
	}
	return strings.Join(items, ", ")
}
