package datasets

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"
)

func FuzzDelimited(f *testing.F) { fuzzFormat(f, FormatCSV, "CSV", "text") }
func FuzzJSON(f *testing.F)      { fuzzFormat(f, FormatJSON, "JSON") }
func FuzzLIBSVM(f *testing.F)    { fuzzFormat(f, FormatLIBSVM, "LIBSVM") }
func FuzzARFF(f *testing.F)      { fuzzFormat(f, FormatARFF, "ARFF") }

// fuzzFormat starts from the samples that read as one of the named formats. Whatever the input, the result
// must be a sound table or a safe message. The bits of flags choose the options.
func fuzzFormat(f *testing.F, format Format, names ...string) {
	f.Helper()
	for _, path := range archives(f) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for i := 1; i < len(archive.Files); i += 2 {
			for _, name := range names {
				if bytes.HasPrefix(archive.Files[i].Data, []byte(name)) {
					f.Add(content(archive.Files[i-1]), uint16(0))
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, flags uint16) {
		opt := Options{
			Format:  []Format{format, FormatAuto}[flags&1],
			Header:  Header(flags >> 1 & 3 % 3),
			Dates:   DateOrder(flags >> 3 & 3 % 3),
			Decimal: []rune{0, 0, '.', ','}[flags>>5&3],
			Skip:    int(flags >> 7 & 1),
			NA:      [][]string{nil, {"2", "a"}}[flags>>8&1],
			NotNA:   [][]string{nil, {"NA", "?"}}[flags>>12&1],
		}
		if format == FormatCSV {
			opt.Delimiter = []rune{0, 0, 0, 0, ' ', ',', '|', '§'}[flags>>9&7]
		}
		checkReading(t, data, opt)
	})
}

// checkReading fails unless data gives a sound table or a safe message.
func checkReading(t *testing.T, data []byte, opt Options) {
	t.Helper()
	table, err := Read(t.Context(), bytes.NewReader(data), opt)
	if err != nil {
		if checkSafe(t, err.Error()); strings.Contains(err.Error(), "the reader failed") {
			t.Fatal(err)
		}
		return
	}
	checkSound(t, table)
}

func checkSafe(t *testing.T, s string) {
	t.Helper()
	if !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }) {
		t.Fatalf("%q is not safe for a terminal", s)
	}
}

// checkSound holds a table to the promises of its type.
func checkSound(t *testing.T, table *Table) {
	t.Helper()
	if table.Rows() == 0 {
		t.Fatal("a table with no rows")
	}
	checkSafe(t, table.Format)
	notes := table.Notes
	for i, c := range table.Columns {
		if at, err := table.Find(c.Name); c.Name == "" || at != i || err != nil {
			t.Fatalf("column %d, %q, is found at %d: %v", i, c.Name, at, err)
		}
		if len(c.Values) != table.Rows() {
			t.Fatalf("column %q has %d of %d rows", c.Name, len(c.Values), table.Rows())
		}
		checkValues(t, c)
		notes = append(notes, c.Notes...)
	}
	for _, n := range notes {
		checkSafe(t, n.Text)
	}
	for row := 1; row < table.Rows(); row++ {
		if table.Line(row) < table.Line(row-1) {
			t.Fatalf("row %d is on line %d, after line %d", row, table.Line(row), table.Line(row-1))
		}
	}
	if _, err := table.Select(nil, ""); err != nil {
		checkSafe(t, err.Error())
	}
}

func checkValues(t *testing.T, c Column) {
	t.Helper()
	checkSafe(t, c.Name+c.Unit+strings.Join(c.Levels, ""))
	levels := 0.0
	for _, v := range c.Values {
		if math.IsInf(v, 0) || c.Err != nil && present(v) || c.Kind == Text && v > levels {
			t.Fatalf("column %q holds %v", c.Name, v)
		}
		if c.Kind == Text && v == levels {
			levels++
		}
	}
	if int(levels) != len(c.Levels) {
		t.Fatalf("column %q uses %v of its %d levels", c.Name, levels, len(c.Levels))
	}
}
