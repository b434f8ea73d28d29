package datasets

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Options overrule the reader's guesses. The zero value guesses everything.
type Options struct {
	Format Format
	// Delimiter parts the fields of delimited text. A space stands for any run of spaces and tabs.
	Delimiter rune
	// Decimal is the decimal mark, '.' or ','.
	Decimal rune
	Header  Header
	// Skip is the number of lines, or rows of a sheet, to pass over before looking for the table.
	Skip int
	// Sheet picks a workbook's sheet by name, else by position from 1.
	Sheet string
	Dates DateOrder
	// NA lists further spellings of a missing value. One that is a number matches by value.
	NA []string
	// NotNA lists spellings of a missing value that are values in a text column, such as NA for Namibia.
	NotNA []string
	// Columns holds the columns of these names to the way in which they were read from another file.
	Columns []Convention
	// MaxCells, unless it is 0, lowers the limit on rows times columns. A small file of a sparse format can stand for very many.
	MaxCells int
}

// Format is a kind of file. Its text is auto, csv, json, jsonl, xlsx, libsvm, arff or parquet.
type Format uint8

// The formats. CSV stands for all delimited text.
const (
	FormatAuto Format = iota
	FormatCSV
	FormatJSON
	FormatJSONL
	FormatXLSX
	FormatLIBSVM
	FormatARFF
	FormatParquet
)

func formatNames() []string {
	return []string{"auto", "csv", "json", "jsonl", "xlsx", "libsvm", "arff", "parquet"}
}

// String returns the format's name.
func (f Format) String() string { return enumName(f, formatNames()) }

// MarshalText returns the format's name.
func (f Format) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText sets the format from its name.
func (f *Format) UnmarshalText(text []byte) error { return setEnum(f, "format", text, formatNames()) }

// Header says whether a table starts with a row of names. Its text is auto, yes or no.
type Header uint8

// The choices of header.
const (
	HeaderAuto Header = iota
	HeaderYes
	HeaderNo
)

func headerNames() []string { return []string{"auto", "yes", "no"} }

// String returns the choice's name.
func (h Header) String() string { return enumName(h, headerNames()) }

// MarshalText returns the choice's name.
func (h Header) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText sets the choice from its name.
func (h *Header) UnmarshalText(text []byte) error { return setEnum(h, "header", text, headerNames()) }

// DateOrder says how to read a date such as 01/02/2024. Its text is auto, dmy or mdy.
type DateOrder uint8

// The orders of day and month.
const (
	DatesAuto DateOrder = iota
	DatesDMY
	DatesMDY
)

func dateOrderNames() []string { return []string{"auto", "dmy", "mdy"} }

// String returns the order's name.
func (d DateOrder) String() string { return enumName(d, dateOrderNames()) }

// MarshalText returns the order's name.
func (d DateOrder) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText sets the order from its name.
func (d *DateOrder) UnmarshalText(text []byte) error {
	return setEnum(d, "date order", text, dateOrderNames())
}

func enumName[E ~uint8](e E, names []string) string {
	if int(e) < len(names) {
		return names[e]
	}
	return strconv.Itoa(int(e))
}

func setEnum[E ~uint8](e *E, what string, text []byte, names []string) error {
	i := slices.Index(names, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("unknown %s %q: choose from %s", what, text, strings.Join(names, ", "))
	}
	*e = E(i)
	return nil
}
