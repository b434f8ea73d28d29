package workbook

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/xuri/excelize/v2"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/task"
)

// contents is the cells of a sheet as text, with dates and times in ISO 8601.
type contents struct {
	*survey
	rows  []grid.Record // those with cells, in order
	width int

	records []grid.Record // the rows to read: without the empty margins, all of one width
	left    int           // the columns of the margin
}

// read returns a sheet's contents after its first skip rows.
func (b *book) read(ctx context.Context, s sheet, skip int) (*contents, error) {
	c := &contents{}
	var found *survey
	wait := task.Start(func() (err error) {
		found, err = b.survey(ctx, s)
		return err
	})
	errValues := task.Guard(func() error { return c.gather(ctx, b.file, s) })
	if err := wait(); err != nil {
		return nil, damaged(fmt.Errorf("sheet %s: %w", plain.Quote(s.name), err))
	}
	c.survey = found
	if errValues != nil {
		return nil, errValues
	}
	for _, at := range c.unsaved {
		if s := c.cell(at); s != nil {
			*s = ""
		}
	}
	for _, t := range c.times {
		if s := c.cell(t.place); s != nil {
			*s = b.calendar.spell(*s, t.meaning)
		}
	}
	if err := c.unmerge(); err != nil {
		return nil, err
	}
	c.crop(skip)
	return c, nil
}

func (c *contents) gather(ctx context.Context, f *excelize.File, s sheet) error {
	rows, err := f.Rows(s.key)
	if err != nil {
		return damaged(err)
	}
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return damaged(err)
		}
		for i, s := range cells {
			cells[i] = cell.Trim(s)
		}
		if len(cells) > 0 {
			c.rows, c.width = append(c.rows, grid.Record{Line: line, Cells: cells}), max(c.width, len(cells))
		}
		if len(c.rows) > limit.HeldCells/max(1, c.width) {
			return limit.Held("the sheet")
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if err := rows.Error(); err != nil {
		return damaged(err)
	}
	return nil
}

// from returns the rows from the given one on.
func (c *contents) from(row int32) []grid.Record {
	i, _ := slices.BinarySearchFunc(c.rows, int(row), func(r grid.Record, line int) int { return r.Line - line })
	return c.rows[i:]
}

// cell returns the text at a place, or nil.
func (c *contents) cell(at place) *string {
	if rows := c.from(at.row); len(rows) > 0 && rows[0].Line == int(at.row) && int(at.column) <= len(rows[0].Cells) {
		return &rows[0].Cells[at.column-1]
	}
	return nil
}

// unmerge copies a merged cell into each row that it spans, if that row has cells of its own. It copies it
// across only if it is a value under another, since titles and headings are merged across too.
func (c *contents) unmerge() error {
	work := 0
	for _, area := range c.merged {
		first, last := area[0], area[1]
		text := c.cell(first)
		if text == nil || *text == "" {
			continue
		}
		from, to := int(first.column)-1, int(first.column)
		if int(last.column) > to && c.isUnderValue(first) {
			to = min(int(last.column), c.width)
		}
		for rows := c.from(first.row); len(rows) > 0 && rows[0].Line <= int(last.row); rows = rows[1:] {
			r := &rows[0]
			r.Cells = append(r.Cells, make([]string, max(0, to-len(r.Cells)))...)
			for i := from; i < to; i++ {
				r.Cells[i] = *text
			}
			if work += to - from; work > 2*limit.HeldCells {
				return damaged(errors.New("its merged cells overlap"))
			}
		}
	}
	return nil
}

// isUnderValue reports whether a cell holds a value, and so does the one above it.
func (c *contents) isUnderValue(at place) bool {
	isValue := func(row int32) bool {
		s := c.cell(place{row, at.column})
		return s != nil && cell.Classify(*s).IsValue()
	}
	return isValue(at.row) && isValue(at.row-1)
}

// crop makes the records. One stands for each run of empty rows between the others.
func (c *contents) crop(skip int) {
	rows := slices.DeleteFunc(c.rows, func(r grid.Record) bool { return r.Line <= skip || r.IsBlank() })
	left, right := math.MaxInt, 0
	for _, r := range rows {
		left, right = min(left, slices.IndexFunc(r.Cells, func(s string) bool { return s != "" })), max(right, r.Extent())
	}
	empty := make([]string, max(0, right-left))
	for i, r := range rows {
		if i > 0 && rows[i-1].Line+1 < r.Line {
			line := rows[i-1].Line + 1
			c.records = append(c.records, grid.Record{Line: line, Cells: empty, Empty: r.Line - line})
		}
		r.Cells = append(r.Cells, make([]string, max(0, right-len(r.Cells)))...)[left:right]
		c.records = append(c.records, r)
	}
	c.rows, c.left = nil, left
}

const unsavedRemedy = "open the workbook in a spreadsheet and save it"

// annotate tells a draft of the sheet which columns hold durations, and which formulas have no value.
func (c *contents) annotate(d *column.Draft) {
	builder := func(at place) *column.Builder {
		if i := int(at.column) - 1 - c.left; i >= 0 && i < len(d.Columns) && int(at.row) >= d.Lines.Of(0) {
			return &d.Columns[i]
		}
		return nil
	}
	for _, t := range c.times {
		if b := builder(t.place); b != nil && t.meaning == duration {
			b.Duration = true
		}
	}
	for _, at := range c.unsaved {
		if b := builder(at); b != nil && b.IsEmpty() && b.Err == nil {
			b.Err = fmt.Errorf("column %s holds formulas with no saved value: %s", plain.Quote(b.Name), unsavedRemedy)
		}
	}
	if len(c.unsaved) > 0 {
		d.Notes.Warn("read as missing: %s", c.describeUnsaved())
	}
}

func (c *contents) describeUnsaved() string {
	return fmt.Sprintf("%s with no saved value, such as %v; %s", plain.Count(len(c.unsaved), "formula"), c.unsaved[0], unsavedRemedy)
}
