// Package records reads JSON and JSON Lines.
package records

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"regpath/datasets/internal/column"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/stream"
)

// Detect reports whether text starts like a JSON object or array, and not like "[Header]" or "[1] 0.5".
func Detect(head string) bool {
	for head = strings.TrimSpace(head); commentLength(head) > 0; head = strings.TrimSpace(head) {
		head = head[commentLength(head):]
	}
	if head == "" || head[0] != '{' && head[0] != '[' {
		return false
	}
	inside := strings.TrimSpace(head[1:])
	if head[0] == '{' || inside == "" || strings.IndexByte(`{["]/`, inside[0]) >= 0 {
		return true
	}
	_, rest := cutValue(head)
	rest = strings.TrimLeft(rest, " ,")
	return strings.IndexByte("-0123456789nN", inside[0]) >= 0 && (rest == "" || rest[0] == '\n' || rest[0] == '\r')
}

// Read takes apart one JSON value that holds a table, or a series of values that are a row each.
// The layout options apply to rows that are arrays.
func Read(ctx context.Context, in *stream.Input, skip int, layout grid.Options) (*column.Draft, error) {
	data, err := in.All("the JSON")
	if err != nil {
		return nil, err
	}
	text := in.UTF8(data)
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	text = stream.Block{Text: text + "\n"}.Drop(skip).Text
	if data, err = relax(text); err != nil {
		return nil, err
	}
	doc := document{data: data, rest: string(data), line: skip + 1}
	t := newTable(ctx, layout)
	t.MaxCells = in.MaxCells
	first, line, err := doc.next()
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(doc.rest) == "" {
		t.Format, t.Place = []string{"JSON"}, "record"
		if err := t.search(first, ""); err != nil {
			return nil, err
		}
		return t.finish()
	}
	t.Format = []string{"JSON Lines"}
	for v := first; v != ""; {
		if err := t.addRow(line, "", v); err != nil {
			return nil, err
		}
		if v, line, err = doc.next(); err != nil {
			return nil, err
		}
	}
	return t.finish()
}

// document hands out the values at the top of a text.
type document struct {
	data []byte
	rest string // the end of data that is yet to be read
	line int    // the line on which rest starts
}

// next returns a valid value and its line, or an empty one at the end.
func (d *document) next() (v value, line int, err error) {
	v, rest := cutValue(d.rest)
	start := len(d.rest) - len(rest) - len(v)
	line = d.line + strings.Count(d.rest[:start], "\n")
	d.rest, d.line = rest, line+strings.Count(string(v), "\n")
	end := len(d.data) - len(rest)
	if data := d.data[end-len(v) : end]; v != "" && !json.Valid(data) {
		err := json.Unmarshal(data, new(json.RawMessage))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += lineAt(data, max(0, min(int(syntax.Offset), len(data))-1)) - 1
		}
		return "", 0, fmt.Errorf("line %d is not valid JSON: %w; if this is not JSON, give --format csv", line, err)
	}
	return v, line, nil
}
