package workbook

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"regpath/datasets/internal/cell"
)

// meaning is what a number stands for. A cell holds a date as a count of days, and only its style says so.
type meaning uint8

const (
	number meaning = iota
	date
	timeOfDay
	duration
)

// meanings returns the meaning of each style.
func meanings(f *excelize.File) []meaning {
	if f.Styles == nil || f.Styles.CellXfs == nil {
		return nil
	}
	custom := map[int]meaning{}
	if f.Styles.NumFmts != nil {
		for _, format := range f.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = meaningOfCode(format.FormatCode)
		}
	}
	all := make([]meaning, len(f.Styles.CellXfs.Xf))
	for i, style := range f.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		var ok bool
		if all[i], ok = custom[*style.NumFmtID]; !ok {
			all[i] = meaningOfBuiltin(*style.NumFmtID)
		}
	}
	return all
}

func meaningOfBuiltin(id int) meaning {
	switch {
	case id >= 45 && id <= 47:
		return duration
	case id >= 18 && id <= 21, id == 32, id == 33:
		return timeOfDay
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return date
	}
	return number
}

func meaningOfCode(code string) meaning {
	var placeholders strings.Builder
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypeElapsedDateTimes:
				return duration
			case nfp.TokenTypeDateTimes:
				placeholders.WriteString(strings.ToLower(token.TValue))
			}
		}
	}
	switch letters := placeholders.String(); {
	case strings.ContainsAny(letters, "yd"), strings.Contains(letters, "mmm"):
		return date
	case strings.Contains(letters, "h"):
		return timeOfDay
	case strings.Contains(letters, "s"):
		return duration
	}
	return number
}

// calendar is a way of counting days.
type calendar uint8

const (
	from1900 calendar = iota
	from1904
	// XlsxWriter counts the days before 1900 back from 31 December, and other programs from the 30th.
	fromXlsxWriter
)

func calendarOf(f *excelize.File) calendar {
	switch w := f.WorkBook; {
	case w.WorkbookPr != nil && w.WorkbookPr.Date1904:
		return from1904
	case w.FileVersion != nil && w.FileVersion.RupBuild == "4505" && awaitsCalculation(f):
		return fromXlsxWriter
	}
	return from1900
}

// awaitsCalculation reports whether the program that wrote the workbook left its formulas to whoever opens it.
func awaitsCalculation(f *excelize.File) bool {
	calc := f.WorkBook.CalcPr
	return calc != nil && calc.FullCalcOnLoad != nil && *calc.FullCalcOnLoad
}

// spell writes a count of days as a date or a time, or returns it as it is.
func (c calendar) spell(s string, m meaning) string {
	days, n, _ := cell.Scan(s)
	if n == 0 || n < len(s) || math.Abs(days) > 3e6 {
		return s
	}
	if m == duration || m == timeOfDay && math.Abs(days) <= 366 {
		ms, sign := int64(math.Round(math.Abs(days)*86400e3)), ""
		if days < 0 {
			sign = "-"
		}
		return fmt.Sprintf("%s%02d:%02d:%02d.%03d", sign, ms/3600e3, ms/60e3%60, ms/1e3%60, ms%1e3)
	}
	switch {
	case c == from1904:
		days += 1462
	case days < 60 && (days >= 0 || c == fromXlsxWriter): // spreadsheets count a 29 February in 1900
		days++
	}
	at := time.UnixMilli(int64(math.Round(1e3 * cell.FromSerial(days)))).UTC()
	if at.Year() < 1 || at.Year() > 9999 {
		return s
	}
	return strings.TrimSuffix(at.Format("2006-01-02 15:04:05.999"), " 00:00:00")
}
