// Package delimited reads text whose cells are parted by commas, semicolons, tabs, bars or spaces.
//
// The first block of lines settles the dialect and the layout. Blocks are then parsed side by side and
// appended in order, so the text is never held whole.
package delimited

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/stream"
	"regpath/datasets/internal/task"
)

// Options overrule the guesses.
type Options struct {
	Delimiter, Decimal rune
	Skip               int
	Layout             grid.Options
}

// Read takes delimited text apart.
func Read(in *stream.Input, opt Options) (*column.Draft, error) {
	blocks := in.Blocks(opt.Skip)
	head, err := blocks.Next()
	if err != nil {
		return nil, err
	}
	if head.Last && opt.Skip > 0 && strings.TrimSpace(head.Text) == "" {
		return nil, fmt.Errorf("there are no rows after line %d: lower --skip", opt.Skip)
	}
	if delimiter, ok := announced(head.Text); ok {
		head = head.Drop(1)
		if opt.Delimiter == 0 {
			opt.Delimiter = delimiter
		}
	}
	s, layout, err := sniff(head, opt)
	if err != nil {
		return nil, err
	}
	r := &reader{dialect: s.dialect, layout: layout, verbatim: opt.Decimal == ',', size: in.Size, maxCells: limit.CellsWithin(in.MaxCells)}
	r.width = layout.Width()
	if layout.Start < len(s.records) {
		head = head.Drop(s.records[layout.Start].Line - head.Line)
	} else {
		head = head.Drop(s.records[layout.Start-1].Line + strings.Count(s.raw[layout.Start-1], "\n") + 1 - head.Line)
	}
	if err := r.readAll(head, blocks); err != nil {
		return nil, err
	}
	return r.finish()
}

// announced reads the first line "sep=;" by which a file tells Excel its delimiter.
func announced(text string) (delimiter rune, ok bool) {
	line, _, _ := strings.Cut(text, "\n")
	if rest, ok := strings.CutPrefix(strings.Trim(line, `"`), "sep="); ok && len(rest) == 1 && rest != `"` {
		return rune(rest[0]), true
	}
	return 0, false
}

type reader struct {
	dialect
	layout   *grid.Layout
	verbatim bool  // no number is read before its column is known
	size     int64 // of the input, or 0
	maxCells int

	body      *grid.Body
	open      stream.Block // the start of a record that the last block left inside quotes
	swallowed plain.Tally
	strays    plain.Tally
}

// part is a parsed block.
type part struct {
	block     stream.Block
	body      *grid.Body
	open      stream.Block
	swallowed plain.Tally // quoted cells that seem to hold whole rows
	strays    plain.Tally // quotes that were kept from doing so
	wait      func() error
}

// readAll parses blocks in the background, a few at a time, and appends them in order.
func (r *reader) readAll(block stream.Block, blocks *stream.Blocks) (err error) {
	if block.Last {
		return r.add(r.parse(block))
	}
	var queue []*part
	defer func() {
		for _, p := range queue {
			err = errors.Join(err, p.wait())
		}
	}()
	for {
		queue = append(queue, r.start(block))
		for len(queue) > runtime.GOMAXPROCS(0) || block.Last && len(queue) > 0 {
			p := queue[0]
			queue = queue[1:]
			if err := p.wait(); err != nil {
				return err
			}
			if err := r.add(p); err != nil {
				return err
			}
		}
		if block.Last {
			return nil
		}
		if block, err = blocks.Next(); err != nil {
			return err
		}
	}
}

func (r *reader) start(block stream.Block) *part {
	p := &part{block: block}
	p.wait = task.Start(func() error {
		parsed := r.parse(block)
		p.body, p.open, p.swallowed, p.strays = parsed.body, parsed.open, parsed.swallowed, parsed.strays
		return nil
	})
	return p
}

// add appends a part. Each was parsed as if it began a record; one that did not is parsed again.
func (r *reader) add(p *part) error {
	if r.open.Text != "" {
		p = r.parse(stream.Block{Text: r.open.Text + p.block.Text, Line: r.open.Line, Last: p.block.Last})
	}
	if r.open = p.open; len(r.open.Text) > limit.Line {
		return fmt.Errorf("the quote that opens on line %d does not close within the limit of %d MiB", r.open.Line, limit.Line>>20)
	}
	r.swallowed.Merge(p.swallowed)
	r.strays.Merge(p.strays)
	if r.body != nil {
		r.body.Append(p.body)
	} else {
		r.body = p.body
		if !p.block.Last && p.body.Rows > 0 {
			r.expect(1.05 * float64(r.size) / float64(len(p.block.Text)))
		}
	}
	return cmp.Or(r.body.Check(), r.body.CheckText(r.maxCells))
}

// expect makes room for the body to grow by a factor, which saves copying it as it grows.
func (r *reader) expect(times float64) {
	if rows := min(times*float64(r.body.Rows), limit.Rows+1); limit.ShapeWithin(int(rows), len(r.body.Columns), r.maxCells) == nil {
		for i := range r.body.Columns {
			r.body.Columns[i].Expect(times)
		}
	}
}

// parse reads the whole records of a block. It only reads r's dialect and layout, so it may run concurrently.
func (r *reader) parse(block stream.Block) *part {
	p := &part{block: block, body: r.layout.NewBody()}
	p.body.MaxCells = r.maxCells
	width := len(p.body.Columns)
	for i := range p.body.Columns {
		p.body.Columns[i].Verbatim = p.body.Columns[i].Verbatim || r.verbatim
	}
	s := r.split(block.Text, block.Line, block.Last)
	lines := strings.Count(s.text, "\n")
	p.body.Reserve(min(lines, len(s.text)/width))
	tail := block.Line + lines // the line at which a footer may start
	if block.Last {
		tail = block.Line + strings.Count(strings.TrimRight(s.text, " \t\n,;\""), "\n") - grid.TailSize
	}
	var row numbers
	if r.layout.IsNumeric() && !r.verbatim && !r.bordered {
		row = make(numbers, width)
	}
	for s.line < tail && p.body.Rows*width <= r.maxCells {
		if row != nil && row.scan(s) {
			row.addTo(&p.body.Draft, s.line-1)
			continue
		}
		if !p.next(s) {
			break
		}
		p.body.Add(&s.record)
	}
	if block.Last {
		p.addTail(s)
	}
	p.open, p.strays = stream.Block{Text: s.text, Line: s.line}, s.strays
	return p
}

// addTail adds the records that may hold a footer. The blank ones after them, of which there may be very many, go as one.
func (p *part) addTail(s *splitter) {
	var records []grid.Record
	for len(records) <= grid.TailSize && p.next(s) {
		records = append(records, s.keep())
	}
	var padding grid.Record
	for s.next() {
		switch {
		case !s.record.IsBlank():
			records = append(records, s.keep())
		case padding.Empty == 0:
			padding = s.keep()
		default:
			padding.Empty += s.record.Empty
		}
	}
	if padding.Empty > 0 {
		records = append(records, padding)
	}
	p.body.AddTail(records)
}

// next reads a record, and notes when a stray quote seems to have run it on through other rows.
func (p *part) next(s *splitter) bool {
	if !s.next() {
		return false
	}
	if s.line > s.record.Line+1 {
		for _, text := range s.record.Cells {
			first, _, broken := strings.Cut(text, "\n")
			if n := strings.Count(text, string(s.delimiter)); broken && n >= len(p.body.Columns)-1 &&
				cell.Classify(cell.Trim(first[strings.LastIndexByte(first, s.delimiter)+1:])).IsValue() {
				p.swallowed.Add(s.record.Line, "")
			}
		}
	}
	return true
}

func (r *reader) finish() (*column.Draft, error) {
	d, err := r.body.Finish()
	if err != nil {
		return nil, err
	}
	if t := r.swallowed; t.N > 0 {
		d.Notes.Warn("quotes join what look like several rows into one cell in %s (%s)", plain.Count(t.N, "place"), t.Lines())
	}
	if t := r.strays; t.N > 0 {
		d.Notes.Warn("read a stray quote as a character in %s (%s), since the lines that it would join are rows", plain.Count(t.N, "row"), t.Lines())
	}
	d.Delimiter, d.Format = rune(r.delimiter), r.describe()
	return d, nil
}

func (d *dialect) describe() []string {
	switch {
	case d.delimiter == ',':
		return []string{"CSV"}
	case d.delimiter == ';':
		return []string{"CSV", "semicolons"}
	case d.delimiter == '\t':
		return []string{"text", "tabs"}
	case d.delimiter == '|', d.wide == '│':
		return []string{"text", "bars"}
	case d.delimiter == nothing:
		return []string{"text", "one column"}
	case d.delimiter == spaces && d.columns.spans != nil:
		return []string{"text", "aligned columns"}
	case d.delimiter == spaces:
		return []string{"text", "spaces"}
	case d.wide != 0:
		return []string{"text", fmt.Sprintf("delimiter %+q", d.wide)}
	}
	return []string{"text", fmt.Sprintf("delimiter %+q", d.delimiter)}
}
