// Package limit bounds what the reader takes on, so that a huge or hostile input is refused in bounded memory.
package limit

import (
	"cmp"
	"errors"
	"fmt"
)

// The limits. docs/input.md states them.
const (
	Rows      = 20_000_000
	Columns   = 20_000
	Cells     = 200_000_000
	HeldCells = 20_000_000 // cells of a sheet or of JSON arrays, which are held whole as text
	Line      = 4 << 20    // bytes in a line, or in a record with quoted line breaks
	Input     = 2 << 30    // bytes as they arrive
	Unpacked  = 1 << 30    // bytes out of a decompressor
	Document  = 512 << 20  // bytes of JSON, of Parquet or of an unzipped workbook, which are held whole
	Page      = 256 << 20  // bytes in an unpacked page of Parquet, or in the window of zstd
	Footer    = 64 << 20   // bytes of Parquet's metadata
	Listed    = 1_000_000  // structures that Parquet's metadata lists: about four for a column in a group of rows
	Depth     = 64         // levels of JSON or of Parquet's schema
)

// A table of JSON with more than SparseCells cells, of which under one in Sparsity is set, loses its rare keys.
const (
	SparseCells = 2_000_000
	Sparsity    = 50
)

// ErrCells is in the refusal of too many cells.
var ErrCells = errors.New("cells (rows times columns)")

// Shape refuses a table of too many rows, columns or cells.
func Shape(rows, columns int) error { return ShapeWithin(rows, columns, 0) }

// CellsWithin returns the limit on cells, lowered to most unless that is 0.
func CellsWithin(most int) int { return min(cmp.Or(most, Cells), Cells) }

// ShapeWithin is [Shape] with the limit on cells lowered.
func ShapeWithin(rows, columns, most int) error {
	switch {
	case rows > Rows:
		return fmt.Errorf("over the limit of %d rows: take a sample first", Rows)
	case columns > Columns:
		return fmt.Errorf("over the limit of %d columns: keep only those you need", Columns)
	case int64(rows)*int64(columns) > int64(CellsWithin(most)):
		return fmt.Errorf("over the limit of %d %w: keep only those you need", CellsWithin(most), ErrCells)
	}
	return nil
}

// Text refuses to hold more bytes of text than the most cells would take as numbers.
func Text(bytes, most int) error {
	if bytes/8 > CellsWithin(most) {
		return fmt.Errorf("its text takes more room than the limit of %d %w: leave out the columns of long text", CellsWithin(most), ErrCells)
	}
	return nil
}

// Size is the refusal of something larger than the given number of bytes.
func Size(what string, bytes int64) error {
	return fmt.Errorf("%s is over the limit of %d MiB: take a sample first", what, bytes>>20)
}

// Held is the refusal of more than [HeldCells].
func Held(what string) error {
	return fmt.Errorf("%s is over the limit of %d cells: save it as CSV", what, HeldCells)
}

// LongLine is the refusal of a line longer than [Line].
func LongLine(line int) error {
	return fmt.Errorf("line %d is over the limit of %d MiB a line: is this a table?", line, Line>>20)
}
