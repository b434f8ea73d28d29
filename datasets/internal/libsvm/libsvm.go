// Package libsvm reads the sparse format of LIBSVM and SVMlight: a label, then index:value pairs.
package libsvm

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/stream"
)

// Detect reports whether text starts with such lines, and they are not just a number and times of day.
func Detect(head string) bool {
	if i := strings.LastIndexAny(head, "\r\n "); len(head) > 4096 && i > 0 {
		head = head[:i] // it may end in the middle of a pair
	}
	var p parser
	var signs signs
	for line := range strings.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' || c == '\r' }) {
		signs.last = -1
		if _, err := p.parse(line, signs.add); err != nil {
			return signs.sure && p.rows > 2
		}
		if p.rows > 50 {
			break
		}
	}
	return signs.sure || signs.outweighClocks(p.rows)
}

// signs gathers what tells pairs such as 1:30 from times.
type signs struct {
	sure   bool // some pair is no time
	clocks bool // some pair is padded like 09:05, or its index is not above the one before
	pairs  int
	firsts int    // pairs of index 0 or 1
	values uint64 // a bit for each value that was seen
	last   int    // the index before, on this line
}

func (s *signs) add(index int, pair string, v float64) {
	if _, isClock := cell.ParseClock(pair); !isClock {
		s.sure = true
		return
	}
	s.clocks = s.clocks || index <= s.last || strings.Contains(pair, ":0") || pair[0] == '0' && pair[1] != ':'
	s.pairs++
	if index <= 1 {
		s.firsts++
	}
	s.values, s.last = s.values|1<<uint(v), index
}

// outweighClocks reports whether pairs that could all be times are not. Many times would show a padded minute,
// unless they keep to a few, and several times on a line would not all start at one o'clock.
func (s *signs) outweighClocks(rows int) bool {
	const many, few = 12, 4
	return !s.clocks && (s.pairs >= many && bits.OnesCount64(s.values) > few || s.pairs > rows && s.firsts >= rows)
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
