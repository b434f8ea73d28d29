package delimited

import (
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/grid"
)

// cutRecord is [splitter.cutQuoted] on what is left, except that a stray quote ends with its line.
func (s *splitter) cutRecord(lineEnd int) int {
	end := s.cutQuoted(s.text, s.last)
	if end == lineEnd {
		return end
	}
	covered := s.text
	if end >= 0 {
		covered = s.text[:end+1]
	}
	if !s.areRows(covered, end >= 0) {
		return end
	}
	s.strays.Add(s.line, "")
	s.record.Cells = s.record.Cells[:0]
	return s.cutQuoted(s.text[:lineEnd+1], true)
}

// areRows reports whether the first lines that a quote covers are each a row: they have the table's width, and
// some column has values in them and nothing else. A space after the delimiter, where the row so far had none, marks prose.
// If more text is to come, too few lines prove nothing.
func (s *splitter) areRows(text string, whole bool) bool {
	const enough = 4
	var rows []grid.Record
	width, opening := s.width, text[:max(strings.IndexByte(text, '"'), 0)]
	spaced := string(s.delimiter) + " "
	for line := range strings.Lines(text) {
		alone := splitter{dialect: s.dialect}
		alone.cutQuoted(line, true)
		r := alone.record
		if _, isComment := s.uncomment(line); len(rows) > 0 && (isComment || r.IsBlank()) {
			continue
		}
		if width == 0 {
			width = len(r.Cells)
		}
		if prose := len(rows) > 0 && strings.Contains(line, spaced) && !strings.Contains(opening, spaced) && opening != ""; prose || len(r.Cells) != width {
			return false
		}
		for i, c := range r.Cells {
			r.Cells[i] = strings.Trim(c, `"`)
		}
		if rows = append(rows, r); len(rows) == enough {
			break
		}
	}
	if len(rows) < 2 || !whole && len(rows) < enough {
		return false
	}
	for i := range width {
		if !slices.ContainsFunc(rows, func(r grid.Record) bool { return r.Class(i) == cell.Word }) &&
			slices.ContainsFunc(rows, func(r grid.Record) bool { return r.Class(i).IsValue() }) {
			return true
		}
	}
	return false
}

// cutQuoted cuts the record that starts text, and returns the offset of its line end. It returns -1 if a quote
// is still open at the end of text and more text is to come. A quote that does not close properly is just a character.
func (s *splitter) cutQuoted(text string, last bool) int {
	for at := 0; ; at++ {
		for text[at] == ' ' {
			at++
		}
		content, end := "", 0
		if text[at] == '"' {
			if content, end = s.quoted(text[at:]); end < 0 && !last {
				return -1
			}
		}
		if end <= 0 {
			for end = 0; text[at+end] != s.delimiter && text[at+end] != '\n'; {
				end++
			}
			content = bare(text[at : at+end])
		}
		s.record.Cells = append(s.record.Cells, content)
		if at += end; text[at] == '\n' {
			return at
		}
	}
}

// quoted reads the quoted cell that starts text, and returns the offset of the delimiter or line end after it.
// The offset is 0 if the cell is not properly quoted, and -1 if its quote does not close.
func (s *splitter) quoted(text string) (content string, end int) {
	closes := func(quote int) int {
		i := quote + 1
		for text[i] == ' ' {
			i++
		}
		if text[i] == s.delimiter || text[i] == '\n' {
			return i
		}
		return 0
	}
	escapes := false
	for at := 1; ; at++ {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return "", -1
		}
		at += i
		backslash := text[at-1] == '\\'
		switch end = closes(at); {
		case end > 0 && escapes:
			return cell.Trim(strings.ReplaceAll(strings.ReplaceAll(text[1:at], `\"`, `"`), `""`, `"`)), end
		case end > 0:
			return cell.Trim(text[1:at]), end
		case text[at+1] == '"' && (!backslash || closes(at+1) == 0):
			at++
		case !backslash:
			return "", 0
		}
		escapes = true
	}
}
