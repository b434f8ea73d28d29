package prep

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

// firstFew joins up to three items, and shows if there are more.
func firstFew(items []string) string {
	if len(items) > 3 {
		items = append(items[:3:3], "...")
	}
	return strings.Join(items, ", ")
}
