package datasets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/arff"
	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/column"
	"regpath/datasets/internal/delimited"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/libsvm"
	"regpath/datasets/internal/parquet"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/records"
	"regpath/datasets/internal/stream"
	"regpath/datasets/internal/task"
	"regpath/datasets/internal/workbook"
)

// parser knows one format by the start of a file, and takes such a file apart.
type parser struct {
	format Format
	binary bool
	detect func(head string) bool
	read   func(ctx context.Context, in *stream.Input, opt Options) (*column.Draft, error)
}

// parsers lists the formats in the order in which they are tried.
func parsers() []parser {
	return []parser{
		{FormatXLSX, true, workbook.Detect, readWorkbook},
		{FormatParquet, true, parquet.Detect, readParquet},
		{FormatJSON, false, records.Detect, readJSON},
		{FormatJSONL, false, records.Detect, readJSON},
		{FormatARFF, false, arff.Detect, byLines(arff.Read)},
		{FormatLIBSVM, false, libsvm.Detect, byLines(libsvm.Read)},
		{FormatCSV, false, func(string) bool { return true }, readDelimited},
	}
}

func readWorkbook(ctx context.Context, in *stream.Input, opt Options) (*column.Draft, error) {
	return workbook.Read(ctx, in, workbook.Options{Sheet: opt.Sheet, Skip: opt.Skip, Layout: opt.layout()})
}

func readParquet(ctx context.Context, in *stream.Input, opt Options) (*column.Draft, error) {
	if opt.Skip > 0 {
		return nil, errors.New("--skip is for text and sheets, and this is Parquet: --omit leaves rows out")
	}
	return parquet.Read(ctx, in)
}

func readJSON(ctx context.Context, in *stream.Input, opt Options) (*column.Draft, error) {
	return records.Read(ctx, in, opt.Skip, opt.layout())
}

func readDelimited(_ context.Context, in *stream.Input, opt Options) (*column.Draft, error) {
	return delimited.Read(in, delimited.Options{Delimiter: opt.Delimiter, Decimal: opt.Decimal, Skip: opt.Skip, Layout: opt.layout()})
}

func byLines(read func(in *stream.Input, skip int) (*column.Draft, error)) func(context.Context, *stream.Input, Options) (*column.Draft, error) {
	return func(_ context.Context, in *stream.Input, opt Options) (*column.Draft, error) {
		return read(in, opt.Skip)
	}
}

// Read reads a table, which it recognizes by its content: delimited text, JSON, JSON Lines, xlsx, Parquet,
// LIBSVM or ARFF, compressed or not. Whatever it guesses or drops is in the notes of the table and of its columns.
//
// Read returns soon after ctx ends. If r is then blocked in a read, one goroutine lingers until that read returns.
func Read(ctx context.Context, r io.Reader, opt Options) (*Table, error) {
	if err := opt.check(); err != nil {
		return nil, err
	}
	var t *Table
	// A library may panic on a damaged file, and that must not take the program down.
	err := task.Guard(func() (err error) {
		t, err = read(ctx, r, opt)
		return err
	})
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return t, err
}

func read(ctx context.Context, r io.Reader, opt Options) (*Table, error) {
	in, err := stream.Open(ctx, r)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	in.MaxCells = opt.MaxCells
	p, err := choose(in, opt)
	if err != nil {
		return nil, err
	}
	draft, err := p.read(ctx, in, opt)
	if err != nil {
		return nil, err
	}
	draft.MaxCells = opt.MaxCells
	columns, err := draft.Resolve(ctx, column.Options{
		Decimal: opt.Decimal, DayFirst: opt.Dates == DatesDMY, MonthFirst: opt.Dates == DatesMDY, NA: opt.NA, NotNA: opt.NotNA,
		Conventions: opt.conventions(),
	})
	if err != nil {
		return nil, err
	}
	format := slices.DeleteFunc(append(draft.Format, in.Encoding, in.Packing), func(s string) bool { return s == "" })
	t := &Table{Format: strings.Join(format, ", "), Notes: exportNotes(draft.Notes), lines: draft.Lines}
	for _, c := range columns {
		t.Columns = append(t.Columns, exportColumn(c, draft.EmptyRows))
	}
	t.markRowNames()
	t.mergeDatesBy(opt.conventions())
	t.nominate(draft.Inputs, draft.Outputs)
	return t, nil
}

// choose picks the parser, and refuses an input that is empty or of the wrong sort for it.
func choose(in *stream.Input, opt Options) (parser, error) {
	all := parsers()
	i := slices.IndexFunc(all, func(p parser) bool { return p.binary && p.detect(in.Head) })
	switch {
	case i >= 0 && opt.Format != FormatAuto && opt.Format != all[i].format:
		return parser{}, fmt.Errorf("this is a binary file (%s): leave out --format %s", all[i].format, opt.Format)
	case i < 0:
		if err := in.Decode(); err != nil {
			return parser{}, err
		}
		if cell.Trim(in.Head) == "" && in.IsWhole() && !strings.Contains(in.Head, "\x00") {
			return parser{}, errors.New("the input is empty")
		}
		if opt.Format == FormatAuto && opt.Delimiter != 0 {
			opt.Format = FormatCSV
		}
		head := in.Head
		if opt.Skip > 0 {
			head = stream.Block{Text: head + "\n"}.Drop(opt.Skip).Text
		}
		i = slices.IndexFunc(all, func(p parser) bool {
			return p.format == opt.Format || opt.Format == FormatAuto && !p.binary && p.detect(head)
		})
	}
	p := all[i]
	if !p.binary {
		if err := in.CheckText(opt.Delimiter); err != nil {
			return parser{}, err
		}
	}
	if opt.Sheet != "" && p.format != FormatXLSX {
		return parser{}, fmt.Errorf("--sheet is for xlsx workbooks, and this is %s", p.format)
	}
	return p, nil
}

func (opt Options) check() error {
	switch {
	case int(opt.Format) >= len(formatNames()):
		return fmt.Errorf("--format %s is unknown", opt.Format)
	case opt.Decimal != 0 && opt.Decimal != '.' && opt.Decimal != ',':
		return fmt.Errorf("--decimal must be . or , and not %q", opt.Decimal)
	case opt.Delimiter < 0, strings.ContainsRune("\"\r\n0123456789.+-", opt.Delimiter):
		return fmt.Errorf("--delimiter cannot be %q", opt.Delimiter)
	case opt.Skip < 0:
		return fmt.Errorf("--skip must be 0 or more, not %d", opt.Skip)
	}
	for _, s := range opt.NotNA {
		if cell.Trim(s) == "" {
			return errors.New("--not-na needs a spelling: an empty cell is always missing")
		}
		if slices.Contains(opt.NA, s) {
			return fmt.Errorf("both --na and --not-na name %s: give only one", plain.Quote(s))
		}
	}
	return nil
}

func (opt Options) layout() grid.Options {
	return grid.Options{
		Header: opt.Header == HeaderYes, NoHeader: opt.Header == HeaderNo, AtTop: opt.Skip > 0,
		MaxCells: opt.MaxCells, Conventions: opt.conventions(),
	}
}

func exportNotes(notes plain.Notes) []Note {
	var out []Note
	for _, n := range notes {
		out = append(out, Note(n))
	}
	return out
}

func exportColumn(c column.Column, emptyRows int) Column {
	out := Column{Name: c.Name, Values: c.Values, Levels: c.Levels, Unit: c.Unit, Notes: exportNotes(c.Notes), convention: c.Convention}
	out.unnamed, out.index, out.emptyRows = c.Unnamed, c.Index, emptyRows+c.LongerPeriods
	switch c.Kind {
	case column.Number:
	case column.Date:
		out.Kind, out.Zone = Time, c.Zone
	case column.Clock:
		out.part, out.duration = timeOfDay, c.Duration
	case column.Text:
		out.Kind, out.declared = Text, c.Type != column.Undeclared
	}
	out.withhold(c.Err)
	return out
}

// withhold, given an error, makes the column unusable and hides its values.
func (c *Column) withhold(err error) {
	if err == nil {
		return
	}
	c.Err, c.draft, c.Values = err, c.Values, slices.Repeat([]float64{math.NaN()}, len(c.Values))
	if c.Kind == Text { // whose draft would index levels that no value has
		c.Levels, c.draft = nil, c.Values
	}
}
