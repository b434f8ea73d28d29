package delimited

import (
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/grid"
)

const (
	spaces  = ' '  // as a delimiter: any run of spaces and tabs
	nothing = '\n' // as a delimiter: there is one column
)

// dialect is a way of cutting text into records.
type dialect struct {
	delimiter byte
	// wide is a delimiter outside ASCII, which is replaced by delimiter before the text is cut.
	wide rune
	// bordered lines start with a delimiter, as in Markdown.
	bordered bool
	// markers holds the characters that start a comment.
	markers string
	columns alignment // when the delimiter is spaces
}

// splitter cuts text, which ends in a line end, into records.
type splitter struct {
	dialect
	text string // what is left
	line int
	last bool // no text follows, so a quote that is open at the end never closes

	record grid.Record
	raw    string // the record's text
	tokens []token
}

func (d dialect) split(text string, line int, last bool) *splitter {
	if d.wide != 0 {
		text = strings.ReplaceAll(text, string(d.wide), string(d.delimiter))
	}
	return &splitter{dialect: d, text: text, line: line, last: last}
}

// next reads a record, which is good until the next call. It reports false when no whole record is left.
func (s *splitter) next() bool {
	if s.text == "" {
		return false
	}
	end := strings.IndexByte(s.text, '\n')
	line, isComment := s.uncomment(s.text[:end])
	s.record = grid.Record{Line: s.line, Cells: s.record.Cells[:0], Comment: isComment, Quoted: strings.HasPrefix(line, `"`)}
	switch {
	case s.delimiter == spaces:
		s.tokens = s.columns.tokenize(s.tokens[:0], line, true)
		s.record.Cells = s.columns.cells(s.record.Cells, line, s.tokens)
	case strings.IndexByte(line, '"') < 0:
		s.cutPlain(line)
	case isComment:
		s.cutQuoted(line+"\n", true)
	default:
		if end = s.cutQuoted(s.text, s.last); end < 0 {
			return false
		}
		s.line += strings.Count(s.text[:end], "\n")
	}
	if s.bordered && len(s.record.Cells) > 1 && s.record.Cells[0] == "" {
		s.record.Cells = append(s.record.Cells[:0], s.record.Cells[1:]...)
	}
	s.raw, s.text = s.text[:end], s.text[end+1:]
	s.line++
	return true
}

// uncomment returns a line with its comment marker blanked, so that columns stay in place, if it has one.
func (d *dialect) uncomment(line string) (text string, isComment bool) {
	if line == "" || line[0] > '/' {
		return line, false
	}
	body := strings.TrimLeft(line, " ")
	if body == "" || body[0] == d.delimiter || strings.IndexByte(d.markers, body[0]) < 0 || body[0] == '/' && !strings.HasPrefix(body, "//") {
		return line, false
	}
	first, _, _ := strings.Cut(body, string(d.delimiter))
	if len(first) > 2 && first[1] > '9' && cell.IsMissingText(first) { // #N/A
		return line, false
	}
	body = strings.TrimLeft(body, body[:1])
	return strings.Repeat(" ", len(line)-len(body)) + body, true
}

func (s *splitter) cutPlain(line string) {
	cells, start := s.record.Cells, 0
	for i := range len(line) {
		if line[i] == s.delimiter {
			cells, start = append(cells, bare(line[start:i])), i+1
		}
	}
	cells = append(cells, bare(line[start:]))
	s.record.Cells = cells
}

// bare trims a cell, and takes off the single quotes that Python and SQL put around text.
func bare(s string) string {
	s = cell.Trim(s)
	if n := len(s); n >= 2 && s[0] == '\'' && s[n-1] == '\'' {
		return s[1 : n-1]
	}
	return s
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
