// Package libsvm reads the sparse format of LIBSVM and SVMlight: a label, then index:value pairs.
package libsvm

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/stream"
)

// Detect reports whether text starts with such lines, and they are not just a number and a time of day.
func Detect(head string) bool {
	if i := strings.LastIndexAny(head, "\r\n "); len(head) > 4096 && i > 0 {
		head = head[:i] // it may end in the middle of a pair
	}
	var p parser
	sure := false
	for line := range strings.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if _, err := p.parse(line, func(_ int, pair string, _ float64) {
			_, isClock := cell.ParseClock(pair)
			sure = sure || !isClock
		}); err != nil {
			return sure && p.rows > 2
		}
		if p.rows > 50 {
			break
		}
	}
	return sure
}

// Read makes the columns label, x1, x2 and so on, with x0 if some index is 0. An absent index is 0.
func Read(in *stream.Input, skip int) (*column.Draft, error) {
	type entry struct {
		row, index int32
		value      float64
	}
	var (
		p       parser
		entries []entry
		labels  column.Builder
		d       = &column.Draft{Format: []string{"LIBSVM"}}
	)
	least, most := 1, 0
	err := in.Blocks(skip).Each(func(line int, text string) error {
		label, err := p.parse(text, func(index int, _ string, v float64) {
			entries = append(entries, entry{int32(d.Rows), int32(index), v})
			least, most = min(least, index), max(most, index)
		})
		if err != nil {
			return fmt.Errorf("line %d is not LIBSVM: %w", line, err)
		}
		if label != "" {
			labels.Add(d.NewRow(line), label)
		}
		return limit.ShapeWithin(d.Rows, 2+most-least, in.MaxCells)
	})
	if err != nil {
		return nil, err
	}
	labels.Name = "label"
	d.Columns = make([]column.Builder, 2+most-least)
	d.Columns[0] = labels
	for index := least; index <= most; index++ {
		d.Columns[1+index-least] = column.Zeros("x"+strconv.Itoa(index), d.Rows)
	}
	for _, e := range entries {
		d.Columns[1+int(e.index)-least].Replace(int(e.row), e.value)
	}
	return d, nil
}

type parser struct {
	rows int
	seen map[int]bool // the indices on this line
}

// parse calls visit with each pair of a line, and returns the label, which is empty if there is no row.
func (p *parser) parse(line string, visit func(index int, pair string, v float64)) (label string, err error) {
	line, _, _ = strings.Cut(line, "#")
	clear(p.seen)
	for field := range strings.FieldsSeq(line) {
		if label == "" {
			if _, n, _ := cell.Scan(field); n != len(field) {
				return "", fmt.Errorf("the label %s is not a number", plain.Quote(field))
			}
			label = field
			continue
		}
		key, text, _ := strings.Cut(field, ":")
		if key == "qid" {
			continue
		}
		index, err := strconv.ParseUint(key, 10, 30)
		v, n, _ := cell.Scan(text)
		if n == 0 && text != "" && (cell.IsMissing(text) || cell.IsInfinite(text)) {
			v, n = math.NaN(), len(text)
		}
		if err != nil || n == 0 || n != len(text) {
			return "", fmt.Errorf("%s is not index:value", plain.Quote(field))
		}
		if p.seen[int(index)] {
			return "", fmt.Errorf("index %d comes twice", index)
		}
		if p.seen == nil {
			p.seen = map[int]bool{}
		}
		p.seen[int(index)] = true
		visit(int(index), field, v)
	}
	if label != "" {
		p.rows++
	}
	return label, nil
}
