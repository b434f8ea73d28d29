package workbook

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/grid"
	"regpath/datasets/internal/limit"
)

// Built-in number formats whose output tells them apart.
const (
	general    = 0
	dateFormat = 22 // m/d/yy h:mm
	timeFormat = 21 // h:mm:ss
)

// book is an open workbook. A cell holds a date as a number, and only its style says so; excelize's streaming
// reader does not give styles. So every style is reset to one of three formats, and a sheet that may hold
// dates is streamed twice in step: once for the exact values, and once to see how they are shown.
type book struct {
	*excelize.File
	hasDates bool
	epoch    float64 // days from the usual day 0 to this workbook's
}

func newBook(f *excelize.File) *book {
	b := &book{File: f}
	if props, err := f.GetWorkbookProps(); err == nil && props.Date1904 != nil && *props.Date1904 {
		b.epoch = 1462
	}
	if f.Styles == nil || f.Styles.CellXfs == nil {
		return b
	}
	codes := map[int]string{}
	if f.Styles.NumFmts != nil {
		for _, format := range f.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = format.FormatCode
		}
		f.Styles.NumFmts = nil
	}
	for i, style := range f.Styles.CellXfs.Xf {
		if style.NumFmtID != nil {
			id := simplify(*style.NumFmtID, codes)
			f.Styles.CellXfs.Xf[i].NumFmtID, b.hasDates = &id, b.hasDates || id != general
		}
	}
	return b
}

// simplify tells whether a number format shows a date, a time or a number.
func simplify(id int, codes map[int]string) int {
	code, custom := codes[id]
	switch letters := formatLetters(code); {
	case custom && strings.ContainsAny(letters, "yd"), custom && strings.Contains(letters, "mmm"):
		return dateFormat
	case custom && strings.ContainsAny(letters, "hs"):
		return timeFormat
	case custom:
		return general
	case id >= 18 && id <= 21, id >= 45 && id <= 47, id == 32, id == 33:
		return timeFormat
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return dateFormat
	}
	return general
}

// formatLetters returns the date and time placeholders of a format code.
func formatLetters(code string) string {
	var letters strings.Builder
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			if token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes {
				letters.WriteString(strings.ToLower(token.TValue))
			}
		}
	}
	return letters.String()
}

// records returns a sheet's rows after the first skip, without the empty margins, all of one width.
func (b *book) records(ctx context.Context, sheet string, skip int) ([]grid.Record, error) {
	values, err := b.Rows(sheet)
	if err != nil {
		return nil, damaged(err)
	}
	shown, err := b.Rows(sheet)
	if err != nil {
		return nil, damaged(err)
	}
	var records []grid.Record
	left, right := math.MaxInt, 0
	for line := 1; values.Next(); line++ {
		cells, err := b.cells(values, shown)
		if err != nil {
			return nil, damaged(err)
		}
		r := grid.Record{Line: line, Cells: cells}
		if line <= skip || r.IsBlank() && (len(records) == 0 || records[len(records)-1].IsBlank()) {
			continue
		}
		if records = append(records, r); !r.IsBlank() {
			left, right = min(left, slices.IndexFunc(cells, func(s string) bool { return s != "" })), max(right, r.Extent())
		}
		if len(records)*right > limit.HeldCells {
			return nil, limit.Held("the sheet")
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if err := values.Error(); err != nil {
		return nil, damaged(err)
	}
	if n := len(records); n > 0 && records[n-1].IsBlank() {
		records = records[:n-1]
	}
	for i, r := range records {
		records[i].Cells = append(r.Cells, make([]string, max(0, right-len(r.Cells)))...)[left:right]
	}
	return records, nil
}

// cells returns the current row as text, with dates and times in ISO 8601.
func (b *book) cells(values, shown *excelize.Rows) ([]string, error) {
	cells, err := values.Columns(excelize.Options{RawCellValue: true})
	var looks []string
	if err == nil && b.hasDates && shown.Next() {
		looks, err = shown.Columns()
	}
	for i, s := range cells {
		cells[i] = cell.Trim(s)
		days, n, _ := cell.Scan(s)
		switch {
		case n == 0 || n < len(s) || i >= len(looks) || days < 0 || days > 3e6:
		case strings.Contains(looks[i], "/"), strings.Contains(looks[i], ":") && days > 366:
			cells[i] = b.date(days)
		case strings.Contains(looks[i], ":"):
			ms := int64(math.Round(days * 86400e3))
			cells[i] = fmt.Sprintf("%02d:%02d:%02d.%03d", ms/3600e3, ms/60e3%60, ms/1e3%60, ms%1e3)
		}
	}
	return cells, err
}

func (b *book) date(days float64) string {
	if days += b.epoch; days < 60 { // spreadsheets count a 29 February in 1900
		days++
	}
	at := time.UnixMilli(int64(math.Round(1e3 * cell.FromSerial(days)))).UTC()
	return strings.TrimSuffix(at.Format("2006-01-02 15:04:05.999"), " 00:00:00")
}
