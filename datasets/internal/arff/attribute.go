package arff

import (
	"errors"
	"fmt"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/plain"
)

// attribute is what a declaration says of a column.
type attribute struct {
	absent  value           // what it is when a sparse row leaves it out
	levels  map[string]bool // of a nominal attribute
	pattern *pattern        // of a date

	undeclared plain.Tally // cells that the levels or the pattern do not allow
	shortYears plain.Tally
}

// newAttribute reads a name and a type.
func newAttribute(declaration string) (attribute, column.Builder, error) {
	name, rest := cutValue(declaration, wordEnds)
	var a attribute
	b := column.Builder{Name: name.text}
	if list, nominal := strings.CutPrefix(strings.TrimLeft(rest, separators), "{"); nominal {
		b.Type, a.levels = column.Levels, map[string]bool{}
		for i, level := range split(split(nil, list, wordEnds), list, phraseEnds) {
			a.levels[level.text] = true
			if i == 0 {
				a.absent = value{level.text, true}
			}
		}
		return a, b, nil
	}
	kind, rest := cutValue(rest, wordEnds+"[('\"") // KEEL adds a range
	switch strings.ToLower(kind.text) {
	case "numeric", "real", "integer":
		b.Type, a.absent.text = column.Numbers, "0"
	case "string":
		b.Type = column.Strings
	case "date":
		if text, _ := cutValue(rest, "%"); text.text != "" {
			a.declarePattern(&b, text.text)
		}
	case "relational":
		return a, b, errors.New("relational attributes are not supported")
	default:
		a.absent.text = "0"
	}
	return a, b, nil
}

func (a *attribute) declarePattern(b *column.Builder, text string) {
	var err error
	switch a.pattern, err = compile(text); {
	case err != nil:
		b.Err = fmt.Errorf("column %s has the date pattern %s, which %w: save its dates as yyyy-MM-dd",
			plain.Quote(b.Name), plain.Quote(text), err)
	case a.pattern.dated:
		b.Type = column.Dates
	default:
		b.Type = column.Times
	}
}

// isGap knows Weka's ? and KEEL's <null>.
func (a *attribute) isGap(v value) bool {
	return (v.text == "?" || v.text == "<null>") && (!v.quoted || !a.levels[v.text])
}

func (a *attribute) set(b *column.Builder, row, line int, s string) {
	if a.pattern != nil {
		a.setDate(b, row, line, s)
		return
	}
	if a.levels != nil && !a.levels[s] {
		if cell.IsMissingText(s) {
			return
		}
		a.undeclared.Add(line, s)
	}
	if v, n, _ := cell.Scan(s); n == len(s) && b.Type <= column.Numbers {
		b.SetNumber(row, v)
	} else {
		b.Add(row, s)
	}
}

// setDate goes by the pattern. A cell that does not follow it counts only if it cannot be read in two ways.
func (a *attribute) setDate(b *column.Builder, row, line int, s string) {
	if m, ok := a.pattern.parse(s); ok {
		b.SetDate(row, m.seconds, m.offset)
		if m.shortYear {
			a.shortYears.Add(line, s)
		}
	} else if d, ok := cell.ParseDate(s); ok && !d.Open && !d.ShortYear && a.pattern.dated && !m.matched {
		b.Add(row, s)
	} else if !cell.IsMissing(s) {
		a.undeclared.Add(line, s)
	}
}

// report adds the attribute's notes to its column.
func (a *attribute) report(b *column.Builder) {
	switch t := a.undeclared; {
	case t.N == 0:
	case a.pattern != nil:
		b.Notes.Warn("read as missing: %s not of the pattern %s, such as %s (%s)",
			plain.Count(t.N, "cell"), plain.Quote(a.pattern.text), plain.Quote(t.Example), t.Lines())
	default:
		b.Notes.Warn("kept %s whose level is not declared, such as %s (%s)", plain.Count(t.N, "cell"), plain.Quote(t.Example), t.Lines())
	}
	column.ReportShortYears(&b.Notes, a.shortYears)
}
