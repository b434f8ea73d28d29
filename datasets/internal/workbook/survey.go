package workbook

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// place is a cell's row and column, each from 1.
type place struct{ row, column int32 }

func parsePlace(name string) (place, error) {
	column, row, err := excelize.CellNameToCoordinates(name)
	return place{int32(row), int32(column)}, err
}

func (p place) String() string {
	column, _ := excelize.ColumnNumberToName(int(p.column))
	return column + strconv.Itoa(int(p.row))
}

// survey is what excelize's streaming reader does not tell of a sheet. Making one also finds damage, at which
// that reader just stops.
type survey struct {
	times    []timeCell // in the order of the sheet
	merged   [][2]place // first and last cell
	unsaved  []place    // formulas with no value
	zeros    []place    // formulas whose value is 0
	computed bool       // some formula has another value
}

// timeCell is a number whose style makes it a date or a time.
type timeCell struct {
	place
	meaning meaning
}

// surveyor walks through a sheet.
type surveyor struct {
	survey
	styles []meaning
	at     place

	kind              string // of the current cell, as are the rest
	formula, hasValue bool
	inValue           bool
	value             []byte
}

func (b *book) survey(ctx context.Context, s sheet) (*survey, error) {
	w := surveyor{styles: b.styles}
	err := b.archive.read(s.part, func(r io.Reader) error { return w.walk(ctx, newDecoder(r)) })
	if awaitsCalculation(b.file) && !w.computed { // such a program may write 0 for every formula
		w.unsaved = append(w.unsaved, w.zeros...)
	}
	return &w.survey, err
}

func (w *surveyor) walk(ctx context.Context, d *xml.Decoder) error {
	for started := false; ; {
		token, err := d.Token()
		switch t := token.(type) {
		case xml.StartElement:
			started, err = true, w.start(ctx, t)
		case xml.CharData:
			if w.inValue && w.formula {
				w.value = append(w.value, t...)
			}
		case xml.EndElement:
			w.inValue = false
			if t.Name.Local == "c" && w.formula {
				w.endFormula()
			}
		}
		switch {
		case errors.Is(err, io.EOF) && started: // inside an element, the end is a syntax error
			return nil
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (w *surveyor) start(ctx context.Context, e xml.StartElement) error {
	if space := e.Name.Space; space != "" && !strings.Contains(space, "/spreadsheetml/") || strings.Contains(space, "microsoft") {
		return nil // a drawing has rows too
	}
	switch e.Name.Local {
	case "row":
		row := int64(w.at.row) + 1
		if r := attribute(e, "r"); r != "" {
			row, _ = strconv.ParseInt(r, 10, 32)
		}
		if row <= int64(w.at.row) || row > excelize.TotalRows {
			return fmt.Errorf("the row after row %d is out of place", w.at.row)
		}
		w.at = place{row: int32(row)}
		return ctx.Err()
	case "c":
		return w.startCell(e)
	case "f":
		w.formula = true
	case "v", "is":
		w.hasValue, w.inValue = true, true
	case "mergeCell":
		from, to, _ := strings.Cut(attribute(e, "ref"), ":")
		first, errFirst := parsePlace(from)
		if last, err := parsePlace(to); err == nil && errFirst == nil {
			w.merged = append(w.merged, [2]place{first, last})
		}
	}
	return nil
}

func (w *surveyor) startCell(e xml.StartElement) error {
	at := place{w.at.row, w.at.column + 1}
	if name := attribute(e, "r"); name != "" {
		named, err := parsePlace(name)
		if err != nil {
			return err
		}
		at.column = named.column
	}
	if at.column <= w.at.column || at.column > excelize.MaxColumns {
		return fmt.Errorf("the cell after %v is out of place", w.at)
	}
	w.at, w.kind, w.formula, w.hasValue, w.value = at, attribute(e, "t"), false, false, w.value[:0]
	if s := attribute(e, "s"); s != "" {
		style, err := strconv.Atoi(s)
		if err != nil {
			return fmt.Errorf("the style of cell %v is no number", at)
		}
		if style >= 0 && style < len(w.styles) && w.styles[style] != number && (w.kind == "" || w.kind == "n") {
			w.times = append(w.times, timeCell{at, w.styles[style]})
		}
	}
	return nil
}

func (w *surveyor) endFormula() {
	switch value := string(w.value); {
	case !w.hasValue, value == "" && (w.kind == "" || w.kind == "n"):
		w.unsaved = append(w.unsaved, w.at)
	case value == "0":
		w.zeros = append(w.zeros, w.at)
	default:
		w.computed = true
	}
}
