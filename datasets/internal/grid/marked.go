package grid

import (
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
)

// This file tells a comment from a row whose label starts like one: #ff0000, % change, !important.

// unmarked returns a comment as the row that it would be if its marker were part of its first cell.
// A marker that a space sets off makes a comment, unless it reads as a word.
func unmarked(r *Record) (row Record, ok bool) {
	if !r.Comment || len(r.Cells) < 2 {
		return Record{}, false
	}
	label := r.Marker + r.Cells[0]
	if strings.HasSuffix(r.Marker, " ") && r.Marker != "% " && !strings.HasPrefix(label, "# of ") {
		return Record{}, false
	}
	return Record{Line: r.Line, Cells: slices.Concat([]string{cell.Trim(label)}, r.Cells[1:])}, true
}

// asRow returns a comment as a row, if the first column holds labels and the comment is a whole row.
// Where that column holds numbers, a marker is how a row is taken out.
func (l *Layout) asRow(r *Record) (row Record, ok bool) {
	if row, ok = unmarked(r); !ok || l.classes[0] != cell.Word {
		return Record{}, false
	}
	onlyGaps := len(row.Cells) == l.usual && !strings.Contains(row.Cells[0], " ")
	for i := 1; i < len(row.Cells); i++ {
		onlyGaps = onlyGaps && row.Class(i) == cell.Gap
	}
	return row, onlyGaps || l.fits(&row)
}

// UnmarkAll turns comments into rows when all the rows under a header have a marker, which leaves none to learn from.
func UnmarkAll(records []Record) {
	isPlain := func(r Record) bool { return !r.IsFiller() && len(r.Cells) > 1 }
	header := slices.IndexFunc(records, isPlain)
	if header < 0 || slices.ContainsFunc(records, func(r Record) bool { return isPlain(r) && r.Values() > 0 }) {
		return
	}
	for i := header + 1; i < len(records); i++ {
		if row, ok := unmarked(&records[i]); ok && row.Values() > 0 && len(row.Cells) == len(records[header].Cells) {
			records[i] = row
		}
	}
}
