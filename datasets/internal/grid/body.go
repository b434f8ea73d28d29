package grid

import (
	"fmt"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
)

// event is something that happened to a record under the header.
type event uint8

const (
	blank event = iota
	comment
	marked
	repeatedHeader
	prose
	short
	surplus
	joined
	misfit
	total
	footer
	otherTable
	events // the number of events
)

// Body gathers the records under a header into a draft. Several bodies can share a layout and work side by side.
type Body struct {
	column.Draft
	layout  *Layout
	tallies [events]plain.Tally
}

// NewBody returns an empty body.
func (l *Layout) NewBody() *Body {
	b := &Body{layout: l}
	b.Columns = make([]column.Builder, len(l.Names))
	b.Codes = l.Codes
	for i := range b.Columns {
		b.Columns[i] = column.Builder{Name: l.Names[i], Unit: l.Units[i], Verbatim: l.classes[i] == cell.Word}
	}
	return b
}

// Reserve makes room for a number of rows in the columns that hold numbers.
func (b *Body) Reserve(rows int) {
	for i := range b.Columns {
		if b.layout.classes[i] == cell.Number && !b.Columns[i].Verbatim {
			b.Columns[i].Reserve(rows)
		}
	}
}

// Add takes a record as a row, or notes why not. A row whose cells cannot be placed becomes a row of gaps, so
// that the later ones keep their numbers. Add does not keep the record.
func (b *Body) Add(r *Record) {
	if r.Empty > 0 {
		b.addEmpty(r.Line, r.Empty)
		return
	}
	if r.Comment {
		b.unmark(r)
	}
	cells := r.Cells
	if r.Comment || !b.hasDigits(cells) {
		if skip, why := b.screen(r); skip {
			if why < events {
				b.tallies[why].Add(r.Line, r.text())
			}
			return
		}
	}
	if width := len(b.Columns); len(cells) < width || len(cells) > width && r.Extent() > width {
		var why event
		cells, why = b.repair(r)
		if why < events {
			b.tallies[why].Add(r.Line, "")
		}
		if why == misfit {
			b.addEmpty(r.Line, 1)
			return
		}
	}
	if b.layout.classes[0] == cell.Word && strings.EqualFold(cells[0], "total") {
		b.tallies[total].Add(r.Line, cells[0])
	}
	row := b.NewRow(r.Line)
	if b.EmptyRows > 0 && b.Check() != nil { // it will be refused, so the empty rows need no room
		return
	}
	for i, s := range cells[:min(len(cells), len(b.Columns))] {
		b.Columns[i].Add(row, s)
	}
}

func (b *Body) addEmpty(line, rows int) {
	b.NewRow(line)
	b.Rows += rows - 1
	b.EmptyRows += rows
}

// unmark turns a comment into a row, if that is what it is.
func (b *Body) unmark(r *Record) {
	if row, ok := b.layout.asRow(r); ok {
		*r = row
		b.tallies[marked].Add(r.Line, r.Cells[0])
	}
}

// hasDigits is a quick sign of a row of data: a cell ends in a digit where a value belongs, and the first cell
// is not the header's.
func (b *Body) hasDigits(cells []string) bool {
	if h := b.layout.header; len(cells) < 1 || len(h) > 0 && cells[0] == h[0] {
		return false
	}
	for i, s := range cells[:min(len(cells), len(b.Columns))] {
		if b.layout.classes[i] > cell.Word && s != "" && s[len(s)-1]-'0' <= 9 && s[0] <= '9' {
			return true
		}
	}
	return false
}

// screen tells whether and why a record is no row at all. The reason is events if it is not worth a note.
func (b *Body) screen(r *Record) (skip bool, why event) {
	l := b.layout
	switch {
	case r.Comment:
		return true, comment
	case r.IsBlank():
		return true, blank
	case r.isRule() && (len(r.Cells) != len(b.Columns) || len(r.first()) > 3):
		return true, events
	case slices.Equal(r.Cells, l.header):
		return true, repeatedHeader
	}
	values, words := l.judge(r)
	return values == 0 && (words > 1 && !l.isRow(r) || len(r.Cells) < l.usual && l.ValueColumns() > 0), prose
}

// repair makes a record of the wrong width into a row, if that can be done without moving values to other columns.
func (b *Body) repair(r *Record) ([]string, event) {
	l, width := b.layout, len(b.Columns)
	_, words := l.judge(r)
	if len(r.Cells) < width {
		if l.opt.Spaced && (words > 0 || slices.ContainsFunc(l.classes[len(r.Cells):], cell.Class.IsValue)) {
			return nil, misfit // there is no telling which cell is missing
		}
		if len(r.Cells) >= l.lastInUse() {
			return r.Cells, events
		}
		return r.Cells, short
	}
	extra := r.Extent() - width
	tries := 8 // each costs a pass over the row
	for i, class := range l.classes {
		if tries == 0 || class != cell.Word || r.Class(i) != cell.Word || !l.opt.Spaced && r.Class(i+extra) != cell.Word {
			continue
		}
		tries--
		glue := ", "
		if l.opt.Spaced {
			glue = " "
		}
		merged := Record{Cells: slices.Concat(r.Cells[:i], []string{strings.Join(r.Cells[i:i+extra+1], glue)}, r.Cells[i+extra+1:])}
		if _, words := l.judge(&merged); words == 0 {
			return merged.Cells, joined
		}
	}
	if words == 0 && r.Class(width) == cell.Word {
		return r.Cells, surplus
	}
	return nil, misfit
}

// lastInUse counts the columns up to the last that is not empty in the sample.
func (l *Layout) lastInUse() int {
	n := len(l.classes)
	for n > 0 && l.classes[n-1] == cell.Gap {
		n--
	}
	return n
}

// AddTail takes the last records of the data, leaving out the footer.
func (b *Body) AddTail(tail []Record) {
	for i := range tail {
		b.unmark(&tail[i])
	}
	second := b.layout.secondTable(tail)
	start := b.layout.footer(tail[:second])
	start += emptyEnd(tail[start:], b.Rows+start)
	for i := range tail {
		switch r := &tail[i]; {
		case i < start:
			b.Add(r)
		case r.Empty > 0:
			for k := range r.Empty {
				b.tallies[blank].Add(r.Line+k, "")
			}
		case r.IsBlank() || r.isRule():
		case i >= second:
			b.tallies[otherTable].Add(r.Line, r.text())
		default:
			b.tallies[footer].Add(r.Line, r.text())
		}
	}
}

// emptyEnd returns how many of the records after the last of so many rows are empty rows of the table. There are
// none if they set off a footer, or are so many that a spreadsheet must have padded the file with them.
func emptyEnd(rest []Record, rows int) int {
	const most = 10
	end, empty := 0, 0
	for i := range rest {
		if !rest[i].IsBlank() {
			return 0
		}
		if rest[i].Empty > 0 {
			end, empty = i+1, empty+rest[i].Empty
		}
	}
	if empty > min(most, rows) {
		return 0
	}
	return end
}

// Append adds the rows of a body that comes later in the file.
func (b *Body) Append(later *Body) {
	for i := range b.Columns {
		b.Columns[i].Append(b.Rows, &later.Columns[i])
	}
	b.Lines.Append(b.Rows, later.Lines)
	b.Rows += later.Rows
	b.EmptyRows += later.EmptyRows
	for i := range b.tallies {
		b.tallies[i].Merge(later.tallies[i])
	}
}

// Finish returns the draft with its notes. It refuses data of which much had to be dropped.
func (b *Body) Finish() (*column.Draft, error) {
	width, filled := len(b.Columns), b.Rows-b.EmptyRows
	if t := b.tallies[misfit]; t.N > 2 && 4*t.N > filled {
		return nil, fmt.Errorf("%s (%s) do not have the %d fields of the rest: "+
			"quote cells that hold the delimiter, or check --delimiter and --skip", plain.Count(t.N, "row"), t.Lines(), width)
	}
	if filled == 0 {
		return nil, fmt.Errorf("there are no rows of data under the header %s; if that line is data, give --header no",
			plain.Quote(strings.Join(b.layout.header, " ")))
	}
	for n := width; n > 1 && b.Columns[n-1].Name == "" && b.Columns[n-1].IsEmpty(); n-- {
		b.Columns = b.Columns[:n-1] // left by delimiters at the ends of lines
	}
	b.Notes = slices.Concat(b.layout.Notes, b.Notes)
	for why, t := range b.tallies {
		if t.N > 0 {
			b.report(event(why), t, width)
		}
	}
	return &b.Draft, nil
}

func (b *Body) report(why event, t plain.Tally, width int) {
	lines, rows := plain.Count(t.N, "line"), plain.Count(t.N, "row")
	switch why {
	case blank:
		b.Notes.Say("skipped %s (%s)", plain.Count(t.N, "blank row"), t.Lines())
	case comment:
		b.Notes.Say("skipped %s among the rows (%s)", plain.Count(t.N, "comment"), t.Lines())
	case marked:
		b.Notes.Say("read %s as data and not as a comment, such as %s (%s)", rows, plain.Quote(t.Example), t.Lines())
	case repeatedHeader:
		b.Notes.Say("skipped %s of the header (%s)", plain.Count(t.N, "repeat"), t.Lines())
	case prose:
		b.Notes.Warn("skipped %s with no data, such as %s (%s); the rows on both sides are read as one table",
			lines, plain.Quote(t.Example), t.Lines())
	case short:
		b.Notes.Warn("%s had fewer than %d fields (%s); the last ones are read as missing", rows, width, t.Lines())
	case surplus:
		b.Notes.Say("ignored words past the last column in %s (%s)", rows, t.Lines())
	case joined:
		b.Notes.Say("joined words that lacked quotes into one cell in %s (%s)", rows, t.Lines())
	case misfit:
		b.Notes.Warn("read as missing: %s that did not have %d fields (%s)", rows, width, t.Lines())
	case otherTable:
		b.Notes.Warn("skipped %s of what looks like another table, starting with %s (%s); --skip reaches it",
			lines, plain.Quote(t.Example), t.Lines())
	case total:
		if t.N == 1 {
			b.Notes.Warn("kept the row called %s (%s) as data; --omit leaves rows out", plain.Quote(t.Example), t.Lines())
		}
	default:
		b.Notes.Say("skipped %s under the table, starting with %s (%s)", lines, plain.Quote(t.Example), t.Lines())
	}
}

// Read lays out and gathers records that are all at hand.
func Read(records []Record, opt Options) (*column.Draft, error) {
	const sample = 2000
	l, err := Find(records[:min(len(records), sample)], opt)
	if err != nil {
		return nil, err
	}
	b := l.NewBody()
	b.MaxCells = limit.HeldCells
	tail := max(l.Start, len(records)-TailSize)
	for i := l.Start; i < tail; i++ {
		b.Add(&records[i])
		if err := b.CheckText(opt.MaxCells); err != nil {
			return nil, err
		}
	}
	b.AddTail(records[tail:])
	if err := b.Check(); err != nil {
		return nil, err
	}
	return b.Finish()
}
