package datasets

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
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

// rawWorkbook writes sheets as other programs do, from pairs of attributes and XML. The styles from 1 are a date,
// elapsed hours and a time of day.
func rawWorkbook(tb testing.TB, before, after string, sheets ...string) string {
	tb.Helper()
	const schemas = "http://schemas.openxmlformats.org/"
	const main, relations = ` xmlns="` + schemas + `spreadsheetml/2006/main"`, schemas + "officeDocument/2006/relationships"
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	write := func(name, text string) {
		w, err := z.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = io.WriteString(w, text)
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	var listed, related strings.Builder
	for i := 0; i < len(sheets); i += 2 {
		fmt.Fprintf(&listed, `<sheet %s sheetId="%d" r:id="r%[2]d"/>`, sheets[i], i+1)
		fmt.Fprintf(&related, `<Relationship Id="r%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, i+1, relations)
		write(fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1), "<worksheet"+main+">"+sheets[i+1])
	}
	const open = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
	write("_rels/.rels", open+`<Relationship Id="r" Type="`+relations+`/officeDocument" Target="xl/workbook.xml"/></Relationships>`)
	write("xl/_rels/workbook.xml.rels", open+related.String()+"</Relationships>")
	write("xl/workbook.xml", "<workbook"+main+` xmlns:r="`+relations+`">`+before+"<sheets>"+listed.String()+"</sheets>"+after+"</workbook>")
	write("xl/styles.xml", "<styleSheet"+main+`><numFmts><numFmt numFmtId="164" formatCode="[hh]:mm"/></numFmts>`+
		`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="20"/></cellXfs></styleSheet>`)
	if err := z.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// sheetXML writes rows that | parts, of cells that spaces part: a word, a number with any @style, _ for none,
// or = and the saved value of a formula.
func sheetXML(rows string, merged ...string) string {
	var out strings.Builder
	out.WriteString("<sheetData>")
	for r, row := range strings.Split(rows, "|") {
		fmt.Fprintf(&out, `<row r="%d">`, r+1)
		for c, s := range strings.Fields(row) {
			value, style, _ := strings.Cut(s, "@")
			at := fmt.Sprintf(`<c r="%c%d" s="0%s"`, 'A'+c, r+1, style)
			switch {
			case s == "_":
			case s[0] == '=':
				out.WriteString(at + "><f>A1</f><v>" + value[1:] + "</v></c>")
			case s[0] > '9':
				out.WriteString(at + ` t="inlineStr"><is><t>` + value + "</t></is></c>")
			default:
				out.WriteString(at + "><v>" + value + "</v></c>")
			}
		}
		out.WriteString("</row>")
	}
	out.WriteString("</sheetData><mergeCells>")
	for _, area := range merged {
		out.WriteString(`<mergeCell ref="` + area + `"/>`)
	}
	return out.String() + "</mergeCells></worksheet>"
}

func TestSheetsAsProgramsWriteThem(t *testing.T) {
	const uncomputed = `<calcPr fullCalcOnLoad="1"/>`
	one := func(rows string, merged ...string) string {
		return rawWorkbook(t, "", "", `name="s"`, sheetXML(rows, merged...))
	}
	whole := sheetXML("x y|1.5 2|3 4|5 6")
	cut, _, _ := strings.Cut(whole, `<row r="4"`)
	const long = "Measurements of the spring of 2024: north/south"
	for _, c := range []struct {
		name, book string
		want       []string
	}{
		{"a long name", rawWorkbook(t, "", "", `name="old" state="hidden"`, sheetXML("a|7|8|9|1|2|3|4|5"), `name="`+long+`"`, whole, `name="notes"`, sheetXML("n|1")),
			[]string{`sheet "Measurements`, "x: 1.5 3 5"}},
		{"merged down", one("Title|dose y|1.5 2|_ 3|_ 4|2.5 5|_ 6", "A1:B1", "A3:A5", "A6:A1048576"), []string{"dose: 1.5 1.5 1.5 2.5 2.5"}},
		{"merged across", one("_ 2020|k a b|p 1.5 2|q 3|r 4 5", "B1:C1", "B4:C4"), []string{"a: 1.5 3 4", "b: 2 3 5"}},
		{"merged dates", one("day y|45322@1 2|_ 3", "A2:A3"), []string{"day: 2024-01-31 2024-01-31"}},
		{"empty rows", one("x y||1.5 2|||3 4"), []string{"x: _ 1.5 _ _ 3\n"}},
		{"an empty row in one column", one("x|1.5||3"), []string{"x: 1.5 _ 3\n"}},
		{"a row far below", one("day a b|45322@1 2 1|45323@1 4 7" + strings.Repeat("|", 500) + "45324@1 3 5"), []string{"a ~ day"}},
		{"a note far below", one("x y|1.5 2|3 4" + strings.Repeat("|", 500) + "Source"), []string{"x: 1.5 3\n"}},
		{"unsaved formulas", one("x f g|1.5 = =7|3 = =|4 = =0"),
			[]string{"warning: read as missing: 4 formulas with no saved value, such as B2", `f: error: column "f" holds formulas`, "g: 7 _ 0"}},
		{"only formulas", one("f|=|="), []string{"error: ", "2 formulas with no saved value"}},
		{"zeros for values", rawWorkbook(t, "", uncomputed, `name="s"`, sheetXML("x f|1.5 =0|3 =0")), []string{`column "f" holds formulas`}},
		{"true zeros", one("x f|1.5 =0|3 =0"), []string{"f: 0 0"}},
		{"early dates", one("day|-5325@1|-0.25@1|1@1|61@1"), []string{"day: 1885-06-01 1899-12-29T18:00:00 1900-01-01 1900-03-01"}},
		{"early dates from 1904", rawWorkbook(t, `<workbookPr date1904="1"/>`, "", `name="s"`, sheetXML("day|-1460@1|0@1")), []string{"day: 1900-01-01 1904-01-01"}},
		{"early dates by XlsxWriter", rawWorkbook(t, `<fileVersion rupBuild="4505"/>`, uncomputed, `name="s"`, sheetXML("day|-5326@1|1@1")),
			[]string{"day: 1885-06-01 1900-01-01"}},
		{"durations", one("x time|1.5 50@2|3 400.5@2|2 -0.25@2"), []string{"time ~ x", "time [s]: 4320000 34603200 -21600"}},
		{"cut short", rawWorkbook(t, "", "", `name="s"`, cut), []string{"error: ", "damaged"}},
		{"a broken tag", rawWorkbook(t, "", "", `name="s"`, strings.Replace(whole, "3</v>", "3</x>", 1)), []string{"error: ", "damaged"}},
		{"rows out of order", rawWorkbook(t, "", "", `name="s"`, strings.Replace(whole, `<row r="4"`, `<row r="2"`, 1)), []string{"error: ", "damaged"}},
		{"a changed digit", strings.Replace(one("x y|1.5 2|3 4"), "<v>1.5", "<v>7.5", 1), []string{"error: ", "checksum"}},
	} {
		got := reading(Read(t.Context(), strings.NewReader(c.book), Options{}))
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in\n%s", c.name, want, got)
			}
		}
	}
}

// FuzzWorkbook changes a sheet's XML, since a change to the archive would only fail its checksum.
func FuzzWorkbook(f *testing.F) {
	f.Add(sheetXML("Title|day y f|45322@1 2.5@2 =|_ 0.5@3 =0||-3@1 4 =7", "A1:C1", "A3:A4"))
	f.Fuzz(func(t *testing.T, sheet string) {
		checkReading(t, []byte(rawWorkbook(t, "", "", `name="s"`, sheet)), Options{MaxCells: 1e5})
	})
}
