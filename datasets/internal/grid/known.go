package grid

import (
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
)

// This file lays out a table some of whose columns are known from another file, however few its rows are.

// knownNames counts the cells of a record that name known columns. Past the first record, a number is no name.
func (l *Layout) knownNames(records []Record, i int) (n int) {
	if i < 0 || i >= len(records) {
		return 0
	}
	for k, name := range records[i].Cells {
		if (i == 0 || !records[i].Class(k).IsValue()) && l.opt.Conventions.Of(name) != nil {
			n++
		}
	}
	return n
}

// knownHeader returns the first of the records that name the most known columns, or -1.
func (l *Layout) knownHeader(records []Record) int {
	header, most := -1, 0
	if l.opt.Conventions == nil || l.opt.NoHeader {
		return header
	}
	for i := range records {
		if r := &records[i]; len(r.Cells) == l.usual && !r.IsFiller() {
			if n := l.knownNames(records, i); n > most {
				header, most = i, n
			}
		}
	}
	return header
}

// KnownColumns counts the known columns that the records have a header for.
func KnownColumns(records []Record, opt Options) int {
	if opt.Conventions == nil {
		return 0
	}
	l := &Layout{opt: opt, usual: Width(records)}
	return l.knownNames(records, l.knownHeader(records))
}

// expect looks up the convention of each column by its name. Known text is words, whatever it looks like here.
func (l *Layout) expect(names []string) {
	l.expected = make([]*column.Convention, len(names))
	for i, name := range names {
		if name == "" {
			name = "col" + strconv.Itoa(i+1)
		}
		l.expected[i] = l.opt.Conventions.Of(name)
		if l.expected[i].Is(column.Text) && i < len(l.classes) {
			l.classes[i] = cell.Word
		}
	}
}

// holdsLevel reports whether a record has a known level in its column, which makes it a row even if that level is "Average".
func (l *Layout) holdsLevel(r *Record) bool {
	if r.Comment || len(r.Cells) < l.usual {
		return false
	}
	for i, c := range l.expected[:min(len(l.expected), len(r.Cells))] {
		if c != nil && slices.ContainsFunc(c.Levels, func(level string) bool { return strings.EqualFold(level, r.Cells[i]) }) {
			return true
		}
	}
	return false
}
