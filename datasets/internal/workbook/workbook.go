// Package workbook reads a sheet of an xlsx file.
package workbook

import (
	"archive/zip"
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
	if err := checkArchive(data); err != nil {
		return nil, err
	}
	// With the two limits equal, nothing is unpacked to temporary files.
	f, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit.Document, UnzipXMLSizeLimit: limit.Document})
	if err != nil {
		return nil, damaged(err)
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	b := newBook(f)
	name, records, err := b.choose(ctx, opt)
	if err != nil {
		return nil, err
	}
	if d, err = grid.Read(records, opt.Layout); err != nil {
		return nil, fmt.Errorf("sheet %s: %w", plain.Quote(name), err)
	}
	d.Format = []string{"xlsx", "sheet " + plain.Quote(name)}
	if sheets := slices.DeleteFunc(f.GetSheetList(), b.isEmpty); len(sheets) > 1 && opt.Sheet == "" {
		d.Notes.Say("read sheet %s; --sheet picks among %s", plain.Quote(name), list(sheets))
	}
	return d, nil
}

func damaged(err error) error {
	return fmt.Errorf("cannot read the xlsx workbook, which may be damaged or cut short: %s", plain.Shorten(plain.Clean(err.Error()), 200))
}

// checkArchive refuses, from the directory alone, a zip file that is no workbook or that unpacks past the limit.
func checkArchive(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	size, isWorkbook := uint64(0), false
	for _, f := range archive.File {
		size += min(f.UncompressedSize64, limit.Document+1)
		isWorkbook = isWorkbook || strings.HasSuffix(strings.ToLower(f.Name), "workbook.xml")
	}
	if !isWorkbook {
		return errors.New("this is a binary file (a zip archive, but no xlsx workbook): unpack it, or save the table as CSV or xlsx")
	}
	if size > limit.Document {
		return limit.Size("the unpacked workbook", limit.Document)
	}
	return nil
}

// choose reads the sheet that was asked for, or else the first that holds a table of some size, or else the fullest.
func (b *book) choose(ctx context.Context, opt Options) (name string, records []grid.Record, err error) {
	const enough = 12 // numbers and dates
	sheets := b.GetSheetList()
	if opt.Sheet != "" {
		if name, err = find(sheets, opt.Sheet); err != nil {
			return "", nil, err
		}
		sheets = []string{name}
	}
	most := -1
	for _, sheet := range sheets {
		if visible, _ := b.GetSheetVisible(sheet); !visible && len(sheets) > 1 {
			continue
		}
		rows, err := b.records(ctx, sheet, opt.Skip)
		if err != nil {
			return "", nil, err
		}
		values := 0
		for i := 0; i < len(rows) && values < enough; i++ {
			values += rows[i].Values()
		}
		if values > most && len(rows) > 0 {
			name, records, most = sheet, rows, values
		}
		if most >= enough {
			break
		}
	}
	if records == nil {
		return "", nil, fmt.Errorf("the workbook is empty: there are no rows in %s", list(sheets))
	}
	return name, records, nil
}

func (b *book) isEmpty(sheet string) bool {
	rows, err := b.Rows(sheet)
	return err != nil || !rows.Next()
}

func find(sheets []string, ref string) (string, error) {
	if i := slices.IndexFunc(sheets, func(s string) bool { return strings.EqualFold(plain.Clean(s), plain.Clean(ref)) }); i >= 0 {
		return sheets[i], nil
	}
	if n, err := strconv.Atoi(ref); err == nil && n >= 1 && n <= len(sheets) {
		return sheets[n-1], nil
	}
	return "", fmt.Errorf("no sheet %s: --sheet picks among %s", plain.Quote(ref), list(sheets))
}

func list(sheets []string) string {
	quoted := make([]string, len(sheets))
	for i, s := range sheets {
		quoted[i] = plain.Quote(s)
	}
	return plain.Shorten(strings.Join(quoted, ", "), 300)
}
