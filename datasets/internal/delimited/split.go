package delimited

import (
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/plain"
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
	// width is the number of cells in a row: that of the last record until the layout is known, and 0 before any.
	width int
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
	strays plain.Tally // lines with a quote that was taken for a character, though it might close on a later one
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
		if end = s.cutRecord(end); end < 0 {
			return false
		}
		s.line += strings.Count(s.text[:end], "\n")
	}
	if s.bordered && len(s.record.Cells) > 1 && s.record.Cells[0] == "" {
		s.record.Cells = append(s.record.Cells[:0], s.record.Cells[1:]...)
	}
	s.raw, s.text = s.text[:end], s.text[end+1:]
	if isComment {
		s.record.Marker = strings.TrimLeft(s.raw[:len(line)-len(strings.TrimLeft(line, " "))], " ")
	} else if s.record.IsBlank() && (len(s.record.Cells) > 1 || s.record.Quoted) {
		s.record.Empty = 1
	}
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
