// Package workbook reads a sheet of an xlsx file.
package workbook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"regpath/datasets/internal/column"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
	"regpath/datasets/internal/stream"
)

// Options overrule the guesses.
type Options struct {
	// Sheet is a name, or else a position from 1. If it is empty, the first visible sheet with data is read.
	Sheet  string
	Skip   int
	Layout grid.Options
}

// Detect reports whether data starts like a zip archive, as a workbook does.
func Detect(head string) bool { return strings.HasPrefix(head, "PK\x03\x04") }

// Read takes a sheet apart. Formulas give the values that were saved with them.
func Read(ctx context.Context, in *stream.Input, opt Options) (d *column.Draft, err error) {
	data, err := in.All("the workbook")
	if err != nil {
		return nil, err
	}
	a, err := openArchive(data)
	if err != nil {
		return nil, err
	}
	// With the two limits equal, nothing is unpacked to temporary files.
	f, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit.Document, UnzipXMLSizeLimit: limit.Document})
	if err != nil {
		return nil, damaged(err)
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	b, err := newBook(ctx, f, a)
	if err != nil {
		return nil, damaged(err)
	}
	s, c, err := b.choose(ctx, opt)
	if err != nil {
		return nil, err
	}
	if d, err = grid.Read(c.records, opt.Layout); err != nil && len(c.unsaved) > 0 {
		return nil, fmt.Errorf("sheet %s has no table, but %s", plain.Quote(s.name), c.describeUnsaved())
	} else if err != nil {
		return nil, fmt.Errorf("sheet %s: %w", plain.Quote(s.name), err)
	}
	c.annotate(d)
	d.Format = []string{"xlsx", "sheet " + plain.Quote(s.name)}
	if sheets := slices.DeleteFunc(b.sheets, b.isEmpty); len(sheets) > 1 && opt.Sheet == "" {
		d.Notes.Say("read sheet %s; --sheet picks among %s", plain.Quote(s.name), list(sheets))
	}
	return d, nil
}

func damaged(err error) error {
	return fmt.Errorf("cannot read the xlsx workbook, which may be damaged or cut short: %s", plain.Shorten(plain.Clean(err.Error()), 200))
}

// book is an open workbook.
type book struct {
	file     *excelize.File
	archive  *archive
	sheets   []sheet
	styles   []meaning
	calendar calendar
}

type sheet struct {
	name, part string
	// key is its name to excelize, which refuses long and odd names that other programs write.
	key    string
	hidden bool
}

func newBook(ctx context.Context, f *excelize.File, a *archive) (*book, error) {
	targets, err := a.targets()
	if err := errors.Join(err, a.checkShared(ctx)); err != nil {
		return nil, err
	}
	if len(f.GetSheetList()) == 0 {
		return nil, errors.New("it lists no sheets")
	}
	b := &book{file: f, archive: a, styles: meanings(f), calendar: calendarOf(f)}
	for i, s := range f.WorkBook.Sheets.Sheet {
		key := "\x00" + strconv.Itoa(i) // no name in XML has that character
		b.sheets = append(b.sheets, sheet{name: s.Name, part: targets[s.ID], key: key, hidden: s.State != "" && s.State != "visible"})
	}
	f.WorkBook.DefinedNames = nil // renaming would rewrite them
	for _, s := range b.sheets {
		if err := errors.Join(ctx.Err(), f.SetSheetName(s.name, s.key)); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// choose reads the sheet that was asked for, or else the first that holds a table of some size, or else the fullest.
func (b *book) choose(ctx context.Context, opt Options) (best sheet, held *contents, err error) {
	const enough = 12 // numbers, dates and formulas
	sheets := b.sheets
	if opt.Sheet != "" {
		if best, err = find(sheets, opt.Sheet); err != nil {
			return sheet{}, nil, err
		}
		sheets = []sheet{best}
	}
	most := -1
	for _, s := range sheets {
		if s.hidden && len(sheets) > 1 {
			continue
		}
		c, err := b.read(ctx, s, opt.Skip)
		if err != nil {
			return sheet{}, nil, err
		}
		values := len(c.unsaved)
		for i := 0; i < len(c.records) && values < enough; i++ {
			values += c.records[i].Values()
		}
		if values > most && len(c.records)+len(c.unsaved) > 0 {
			best, held, most = s, c, values
		}
		if most >= enough {
			break
		}
	}
	if held == nil {
		return sheet{}, nil, fmt.Errorf("the workbook is empty: there are no rows in %s", list(sheets))
	}
	return best, held, nil
}

func (b *book) isEmpty(s sheet) bool {
	rows, err := b.file.Rows(s.key)
	return err != nil || !rows.Next()
}

func find(sheets []sheet, ref string) (sheet, error) {
	if i := slices.IndexFunc(sheets, func(s sheet) bool { return strings.EqualFold(plain.Clean(s.name), plain.Clean(ref)) }); i >= 0 {
		return sheets[i], nil
	}
	if n, err := strconv.Atoi(ref); err == nil && n >= 1 && n <= len(sheets) {
		return sheets[n-1], nil
	}
	return sheet{}, fmt.Errorf("no sheet %s: --sheet picks among %s", plain.Quote(ref), list(sheets))
}

func list(sheets []sheet) string {
	quoted := make([]string, len(sheets))
	for i, s := range sheets {
		quoted[i] = plain.Quote(s.name)
	}
	return plain.Shorten(strings.Join(quoted, ", "), 300)
}
