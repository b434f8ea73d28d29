// Package arff reads Weka's attribute-relation format, dense or sparse, and KEEL's dialect of it.
package arff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/stream"
)

// As in Weka, commas and blanks alike part words, and a brace or a comment ends one.
const (
	separators = ", \t"
	wordEnds   = separators + "{}%"
	phraseEnds = ",{}%" // other programs leave the quotes off text with blanks
)

// Detect reports whether text starts, after any comments, with a declaration. A head that holds nothing but
// many comments counts too, since descriptions of such files run long.
func Detect(head string) bool {
	for line := range strings.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '%' {
			keyword, _ := cutValue(line, wordEnds)
			return strings.EqualFold(keyword.text, "@relation") || strings.EqualFold(keyword.text, "@attribute")
		}
	}
	return len(head) > 8<<10 && strings.Contains(head, "%")
}

// Read takes an ARFF file apart.
func Read(in *stream.Input, skip int) (*column.Draft, error) {
	p := parser{Draft: column.Draft{Format: []string{"ARFF"}, MaxCells: in.MaxCells}}
	err := in.Blocks(skip).Each(func(line int, text string) error {
		var err error
		switch text = strings.TrimSpace(text); {
		case text == "" || text[0] == '%':
		case !p.inData:
			err = p.declare(text)
		case text[0] == '{':
			err = p.sparseRow(p.NewRow(line), text[1:])
		default:
			err = p.denseRow(p.NewRow(line), text)
		}
		if err != nil {
			return fmt.Errorf("line %d is not ARFF: %w", line, err)
		}
		return cmp.Or(p.Check(), p.CheckText(in.MaxCells))
	})
	if err == nil && !p.inData {
		err = errors.New("there are no rows: the ARFF file has no @data line")
	}
	for i := range p.attributes {
		p.attributes[i].report(&p.Columns[i])
	}
	return &p.Draft, err
}

type parser struct {
	column.Draft
	attributes []attribute
	cells      []value
	inData     bool
}

// value is a cell as it is written.
type value struct {
	text   string
	quoted bool
}

func (p *parser) declare(line string) (err error) {
	keyword, rest := cutValue(line, wordEnds)
	switch strings.ToLower(keyword.text) {
	case "@relation":
	case "@data":
		p.inData = true
	case "@attribute":
		a, b, err := newAttribute(rest)
		p.attributes, p.Columns = append(p.attributes, a), append(p.Columns, b)
		return err
	case "@inputs", "@input":
		p.Inputs, err = p.find(rest)
	case "@outputs", "@output":
		p.Outputs, err = p.find(rest)
	default:
		return fmt.Errorf("%s is not @relation, @attribute or @data; --format csv reads plain text", plain.Quote(keyword.text))
	}
	return err
}

// find returns the attributes that a list names, each once.
func (p *parser) find(list string) ([]int, error) {
	named := map[string]bool{}
	names := split(nil, list, wordEnds)
	for _, name := range names {
		named[name.text] = false
	}
	var found []int
	for i := range p.Columns {
		if seen, listed := named[p.Columns[i].Name]; listed && !seen {
			found, named[p.Columns[i].Name] = append(found, i), true
		}
	}
	for _, name := range names {
		if !named[name.text] && name.text != "" {
			return nil, fmt.Errorf("no attribute is called %s", plain.Quote(name.text))
		}
	}
	return found, nil
}

// denseRow takes the first reading that has a value for each attribute: words, with a gap between two commas;
// phrases; or words, with any run of commas as one.
func (p *parser) denseRow(row int, line string) error {
	if p.cells = split(p.cells[:0], line, wordEnds); len(p.cells) != len(p.Columns) {
		words := slices.DeleteFunc(p.cells, func(v value) bool { return v == value{} })
		if p.cells = split(nil, line, phraseEnds); len(p.cells) != len(p.Columns) {
			p.cells = words
		}
	}
	if len(p.cells) != len(p.Columns) {
		return fmt.Errorf("it has %s for %s", plain.Count(len(p.cells), "value"), plain.Count(len(p.Columns), "attribute"))
	}
	p.add(row)
	return nil
}

func (p *parser) sparseRow(row int, line string) error {
	p.cells = p.cells[:0]
	for i := range p.attributes {
		p.cells = append(p.cells, p.attributes[i].absent)
	}
	for line = strings.TrimLeft(line, separators); !strings.HasPrefix(line, "}"); line = strings.TrimLeft(line, separators) {
		var key value
		key, line = cutValue(line, wordEnds)
		i, err := strconv.Atoi(key.text)
		if err != nil || i < 0 || i >= len(p.cells) {
			return fmt.Errorf("%s is not the index of an attribute", plain.Quote(key.text))
		}
		p.cells[i], line = cutValue(line, wordEnds)
	}
	p.add(row)
	return nil
}

func (p *parser) add(row int) {
	for i, v := range p.cells {
		if v.text != "" && !p.attributes[i].isGap(v) {
			p.attributes[i].set(&p.Columns[i], row, p.Lines.Of(row), v.text)
		}
	}
}

// split appends the values in s, up to a brace or a comment. Between two commas lies an empty one.
func split(values []value, s, ends string) []value {
	for s = strings.TrimSpace(s); s != "" && strings.IndexByte("{}%", s[0]) < 0; {
		var v value
		if s[0] != ',' {
			v, s = cutValue(s, ends)
		}
		values = append(values, v)
		s = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(s), ","))
	}
	return values
}

// cutValue takes the first value from s: one in quotes, or else the text up to any of the ends.
func cutValue(s, ends string) (v value, rest string) {
	s = strings.TrimLeft(s, separators)
	if s != "" && (s[0] == '\'' || s[0] == '"') {
		var text []byte
		for i := 1; i < len(s); i++ {
			if s[i] == s[0] {
				return value{cell.Trim(string(text)), true}, s[i+1:]
			}
			if s[i] == '\\' && i+1 < len(s) {
				if i++; slices.Contains([]byte("nrt"), s[i]) {
					text = append(text, ' ')
					continue
				}
			}
			text = append(text, s[i])
		}
	}
	if i := strings.IndexAny(s, ends); i >= 0 {
		return value{text: cell.Trim(s[:i])}, s[i:]
	}
	return value{text: cell.Trim(s)}, ""
}
