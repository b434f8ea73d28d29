// Package arff reads Weka's attribute-relation format, dense or sparse.
package arff

import (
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

// Detect reports whether text starts, after any comments, with a declaration. A head that holds nothing but
// many comments counts too, since descriptions of such files run long.
func Detect(head string) bool {
	for line := range strings.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '%' {
			keyword, _ := cutValue(line, " \t")
			return strings.EqualFold(keyword, "@relation") || strings.EqualFold(keyword, "@attribute")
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
		return p.Check()
	})
	if err == nil && !p.inData {
		err = errors.New("there are no rows: the ARFF file has no @data line")
	}
	return &p.Draft, err
}

type parser struct {
	column.Draft
	absent []string // what each attribute is when a sparse row leaves it out
	cells  []string
	inData bool
}

func (p *parser) declare(line string) error {
	keyword, rest := cutValue(line, " \t")
	switch strings.ToLower(keyword) {
	case "@relation":
	case "@data":
		p.inData = true
	case "@attribute":
		name, kind := cutValue(rest, " \t{")
		b, absent := column.Builder{Name: name}, "0"
		switch kind = strings.TrimSpace(kind); {
		case strings.HasPrefix(kind, "{"):
			b.Verbatim = true
			absent, _ = cutValue(kind[1:], ",}")
		case strings.EqualFold(kind, "string"):
			b.Verbatim, absent = true, ""
		case strings.EqualFold(kind, "relational"):
			return errors.New("relational attributes are not supported")
		}
		p.Columns, p.absent = append(p.Columns, b), append(p.absent, absent)
	default:
		return fmt.Errorf("%s is not @relation, @attribute or @data; --format csv reads plain text", plain.Quote(keyword))
	}
	return nil
}

func (p *parser) denseRow(row int, line string) error {
	separators := ",%"
	if !strings.Contains(line, ",") {
		separators = " \t%"
	}
	p.cells = p.cells[:0]
	for line != "" && line[0] != '%' && line[0] != '{' { // a comment or a weight may follow
		var value string
		value, line = cutValue(line, separators)
		p.cells, line = append(p.cells, value), strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), ","))
	}
	if len(p.cells) != len(p.Columns) {
		return fmt.Errorf("it has %s for %s", plain.Count(len(p.cells), "value"), plain.Count(len(p.Columns), "attribute"))
	}
	p.add(row)
	return nil
}

func (p *parser) sparseRow(row int, line string) error {
	p.cells = append(p.cells[:0], p.absent...)
	for line = strings.TrimSpace(line); !strings.HasPrefix(line, "}"); line = strings.TrimLeft(line, ", \t") {
		var key string
		key, line = cutValue(line, " \t")
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(p.cells) {
			return fmt.Errorf("%s is not the index of an attribute", plain.Quote(key))
		}
		p.cells[i], line = cutValue(line, ",}")
	}
	p.add(row)
	return nil
}

func (p *parser) add(row int) {
	for i, s := range p.cells {
		if v, n, _ := cell.Scan(s); n > 0 && n == len(s) && !p.Columns[i].Verbatim {
			p.Columns[i].SetNumber(row, v)
		} else if s != "?" {
			p.Columns[i].Add(row, s)
		}
	}
}

// cutValue takes a value from the start of s: one in quotes, or else the text up to any of the separators.
func cutValue(s, separators string) (value, rest string) {
	s = strings.TrimLeft(s, " \t")
	if s != "" && (s[0] == '\'' || s[0] == '"') {
		var text []byte
		for i := 1; i < len(s); i++ {
			if s[i] == s[0] {
				return cell.Trim(string(text)), s[i+1:]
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
	if i := strings.IndexAny(s, separators); i >= 0 {
		return cell.Trim(s[:i]), s[i:]
	}
	return cell.Trim(s), ""
}
