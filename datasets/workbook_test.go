package datasets

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// sampleWorkbook has a sheet of notes, then one with a title, a margin, dates, times and a total.
func sampleWorkbook(t *testing.T, date1904 bool) string {
	t.Helper()
	f := excelize.NewFile()
	_, err := f.NewSheet("My Data")
	errs := []error{err, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &date1904}), f.SetCellValue("Sheet1", "A1", "About run 7")}
	day := 45322.0
	if date1904 {
		day -= 1462
	}
	for cell, row := range map[string][]any{
		"B2": {"Run 7"},
		"B4": {"day", "lap", "share", "mass", "ok"},
		"B5": {day, 0.5, 0.125, nil, "yes"},
		"B6": {day + 1.75, 0.25, 0.5, "#DIV/0!", "no"},
		"B7": {"Total", nil, 0.625},
	} {
		errs = append(errs, f.SetSheetRow("My Data", cell, &row))
	}
	errs = append(errs, f.SetCellDefault("My Data", "E5", "0.12345678901234548"))
	month, days := "mmm yyyy", `0.0 "days"`
	for column, style := range map[string]excelize.Style{"B": {CustomNumFmt: &month}, "C": {NumFmt: 20}, "D": {NumFmt: 9}, "E": {CustomNumFmt: &days}} {
		id, err := f.NewStyle(&style)
		errs = append(errs, err, f.SetCellStyle("My Data", column+"5", column+"6", id))
	}
	out, err := f.WriteToBuffer()
	if err := errors.Join(append(errs, err, f.Close())...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestWorkbook(t *testing.T) {
	const want = `day: 2024-01-31 2024-02-01T18:00:00
lap [s]: 43200 21600
share: 0.125 0.5
mass: 0.123456789012345 _
ok: "yes" "no"`
	for _, date1904 := range []bool{false, true} {
		for _, sheet := range []string{"", "my data", "2"} {
			table := mustRead(t, sampleWorkbook(t, date1904), Options{Sheet: sheet})
			if contents(table) != want || table.Line(1) != 6 || table.Columns[3].Values[0] != 0.12345678901234548 {
				t.Errorf("1904 %v, sheet %q: mass %v, line %d in\n%s", date1904, sheet, table.Columns[3].Values, table.Line(1), reading(table, nil))
			}
		}
	}
}

func TestWorkbookRefusals(t *testing.T) {
	archive := func(name string, size uint64) string {
		var out bytes.Buffer
		z := zip.NewWriter(&out)
		if _, err := z.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: size}); errors.Join(err, z.Close()) != nil {
			t.Fatal("cannot write the archive")
		}
		return out.String()
	}
	book := sampleWorkbook(t, false)
	for want, data := range map[string]string{
		`"Sheet1", "My Data"`: book, "cut short": book[:len(book)/2],
		"no xlsx workbook": archive("a.csv", 0), "over the limit": archive("xl/workbook.xml", 1<<40),
	} {
		if _, err := Read(t.Context(), strings.NewReader(data), Options{Sheet: "other"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a message with %q", err, want)
		}
	}
}
