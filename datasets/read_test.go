package datasets

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"regpath/datasets/internal/limit"
)

func mustRead(t *testing.T, text string, opt Options) *Table {
	t.Helper()
	table, err := Read(t.Context(), strings.NewReader(text), opt)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// contents writes out a table's names and values.
func contents(t *Table) string {
	var lines []string
	for _, c := range t.Columns {
		lines = append(lines, cells(c))
	}
	return strings.Join(lines, "\n")
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	if _, err := io.WriteString(z, text); errors.Join(err, z.Close()) != nil {
		t.Fatal("cannot compress")
	}
	return out.String()
}

func zstdPacked(t *testing.T, text string) string {
	t.Helper()
	z, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstd.MinWindowSize))
	if err != nil {
		t.Fatal(err)
	}
	return string(z.EncodeAll([]byte(text), nil))
}

func TestZstd(t *testing.T) {
	const skipped = "\x50\x2a\x4d\x18\x04\x00\x00\x00size"
	first, second := zstdPacked(t, "x,y\n1.5,2\n"), zstdPacked(t, "3,4\n")
	for _, data := range []string{first + second, skipped + first + skipped + second, gzipped(t, first+second)} {
		if table := mustRead(t, data, Options{}); contents(table) != "x: 1.5 3\ny: 2 4" || table.Format != "CSV, zstd" {
			t.Errorf("%q reads as\n%s", data, reading(table, nil))
		}
	}
	packed := zstdPacked(t, string(sampleCSV("x,y", 500, func(r *rand.Rand, i int) string { return fmt.Sprint(i, ",", r.IntN(99)) })))
	flipped := []byte(packed)
	flipped[len(flipped)/2] ^= 1
	for data, want := range map[string]string{
		packed[:len(packed)-2]: "cut short", packed[:len(packed)/2]: "cut short", packed[:5]: "cut short", string(flipped): "damaged",
		"\x28\xb5\x2f\xfd\x00\xa8\x09\x00\x00x": "window over the limit",
	} {
		if _, err := Read(t.Context(), strings.NewReader(data), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d bytes: got %v, want a message with %q", len(data), err, want)
		}
	}
}

func TestPaddingAfterPackedData(t *testing.T) {
	const text = "x,y\n1.5,2\n3,4\n"
	const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x28\x0c\x09\xdd\x00\x00\x06\x58\x80\x00\x10\x00\x05\x3e\x00\x00\x60\x20" +
		"\x00\x22\x1a\x06\x21\x00\x30\x7a\x52\x6c\xa0\x1d\x57\x8b\xb9\x22\x9c\x28\x48\x14\x06\x04\xee\x80"
	zeros := strings.Repeat("\x00", 10240)
	for _, data := range []string{
		gzipped(t, text) + zeros[:1], gzipped(t, text) + zeros, gzipped(t, text[:7]) + zeros + gzipped(t, text[7:]) + zeros[:9],
		zstdPacked(t, text) + zeros, bzipped + zeros,
	} {
		if table := mustRead(t, data, Options{}); contents(table) != "x: 1.5 3\ny: 2 4" || len(table.Notes) > 0 {
			t.Errorf("%.20q reads as\n%s", data, reading(table, nil))
		}
	}
}

func TestEncodingsAndLineEnds(t *testing.T) {
	const want = "côte: 1.5 3\nprix €: \"é\" \"b\""
	for _, text := range []string{
		"côte,prix €\n1.5,é\n3,b\n",
		"{\"côte\": 1.5, \"prix €\": \"é\"}\n{\"côte\": 3, \"prix €\": \"b\"}",
	} {
		for _, e := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
				data, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", end))
				if err != nil {
					t.Fatal(err)
				}
				for _, data := range []string{data, gzipped(t, data)} {
					table, err := Read(t.Context(), iotest.OneByteReader(strings.NewReader(data)), Options{})
					if err != nil || contents(table) != want || len(table.Notes) > 0 {
						t.Errorf("%v with %q reads as\n%s", e, end, reading(table, err))
					}
				}
			}
		}
	}
}

func TestFormatNamesTheDialect(t *testing.T) {
	got := mustRead(t, gzipped(t, "a;\xe9\n1,5;2\n"), Options{}).Format
	if want := "CSV, semicolons, decimal comma, Windows-1252, gzip"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextStaysText(t *testing.T) {
	table := mustRead(t, "\x1b]0;title\a,\u202eb\u009b,\x1b[31mred\x1b[0m\n1.5,x\x1b[2Jy,2\n3,z,\x1b[H\n", Options{})
	checkSound(t, table)
	if name := table.Columns[2].Name; name != "red" {
		t.Errorf("the third column is %q", name)
	}
}

// TestBlocksJoinUp reads text of many blocks, with quoted line breaks across their seams and oddities far from the top.
func TestBlocksJoinUp(t *testing.T) {
	for _, end := range []string{"\n", "\r\n"} {
		r := rand.New(rand.NewPCG(3, 4))
		var text strings.Builder
		var values []float64
		var lines []int
		text.WriteString("x,note,y\n")
		for row, line := 0, 2; row < 30_000; row++ {
			breaks := r.IntN(6)
			values, lines = append(values, r.NormFloat64()), append(lines, line)
			fmt.Fprintf(&text, "%v,\"a%s\",%d\n", values[row], strings.Repeat("\n7,b,c", breaks), row%7)
			if line += breaks + 1; row == 20_000 {
				text.WriteString("\n# remark\n")
				line += 2
			}
		}
		text.WriteString("Total,,12\n")
		table := mustRead(t, strings.ReplaceAll(text.String(), "\n", end), Options{})
		if !slices.Equal(table.Columns[0].Values, values) || len(table.Columns[1].Levels) != 6 || len(table.Notes) != 3 {
			t.Fatalf("%d rows, levels %q, notes %v", table.Rows(), table.Columns[1].Levels, table.Notes)
		}
		for row, line := range lines {
			if table.Line(row) != line {
				t.Fatalf("row %d is on line %d, not %d", row, table.Line(row), line)
			}
		}
	}
}

func TestRowsKeepTheirPlacesAcrossBlocks(t *testing.T) {
	const rows = 60_000
	odd := map[int]string{7: `"open,7,1.5`, 20_000: ",,", 30_000: "a,1,2,3", 40_000: "#1,40000,1.5", 50_000: `shut",50000,1.5`}
	text := sampleCSV("tag,n,y", rows, func(_ *rand.Rand, i int) string { return cmp.Or(odd[i], fmt.Sprintf("a,%d,1.5", i)) })
	table := mustRead(t, string(text)+strings.Repeat(",,\n", 500), Options{})
	if table.Rows() != rows {
		t.Fatalf("%d rows, with the notes %v", table.Rows(), table.Notes)
	}
	for row, v := range table.Columns[1].Values {
		if gap := row == 20_000 || row == 30_000; present(v) == gap || !gap && v != float64(row) || table.Line(row) != row+2 {
			t.Fatalf("row %d holds %v and is on line %d", row, v, table.Line(row))
		}
	}
}

func TestLateEvidenceDecidesTheWholeColumn(t *testing.T) {
	text := "d;n\n" + strings.Repeat("01/02/2024;1.250\n", 40_000) + "02/13/2024;2.000,5\n"
	table := mustRead(t, text, Options{})
	if d, n := table.Columns[0].Values[0], table.Columns[1].Values[0]; d != 1704153600 || n != 1250 {
		t.Errorf("the first row is %v, %v; want 2 January and 1250", d, n)
	}
}

func TestLongPreambleAndSkip(t *testing.T) {
	preamble := strings.Repeat("Setting,on\nGain,12\n", 300)
	rows := "x,y\n" + strings.Repeat("1.5,2\n", 5000)
	for _, c := range []struct {
		text string
		skip int
	}{{preamble + rows, 0}, {strings.Repeat(preamble, 100) + rows, 60_000}} {
		table := mustRead(t, c.text, Options{Skip: c.skip})
		if table.Rows() != 5000 || table.Columns[0].Name != "x" || table.Line(0) != max(c.skip, 600)+2 {
			t.Errorf("skip %d: %d rows from line %d under %q", c.skip, table.Rows(), table.Line(0), table.Columns[0].Name)
		}
	}
}

func TestWideAndLong(t *testing.T) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "v%d,", i)
	}
	text.WriteString("note\n" + strings.Repeat(strings.Repeat("1.5,", 10_000)+strings.Repeat("a", 1<<20)+"\n", 2))
	table := mustRead(t, text.String(), Options{})
	if len(table.Columns) != 10_001 || table.Rows() != 2 {
		t.Fatalf("%d columns of %d rows", len(table.Columns), table.Rows())
	}
	if _, err := table.Find("nothing"); err == nil || len(err.Error()) > 300 || !strings.Contains(err.Error(), "10001 in all") {
		t.Errorf("the list of names is not abridged: %.400v", err)
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func forever(head, text string) io.Reader {
	return io.MultiReader(strings.NewReader(head), &endless{text: strings.Repeat(text, 4096)})
}

func TestRefusals(t *testing.T) {
	text := strings.NewReader
	packed := gzipped(t, strings.Repeat("1.5,2\n", 1000))
	for _, c := range []struct {
		name  string
		input io.Reader
		opt   Options
		want  string
	}{
		{"nothing", text(""), Options{}, "empty"},
		{"blanks", text("\ufeff \r\n\n"), Options{}, "empty"},
		{"packed nothing", text(gzipped(t, "")), Options{}, "empty"},
		{"zeros", forever("", "\x00"), Options{}, "binary"},
		{"noise", rand.NewChaCha8([32]byte{}), Options{}, "binary"},
		{"UTF-16LE with no mark", text("x\x00\n\x001\x00\n\x00"), Options{}, "save the table as CSV in UTF-8"},
		{"UTF-16BE with no mark", text("\x00[\x001\x00,\x002\x00]"), Options{}, "save the table as CSV in UTF-8"},
		{"gzip and junk", text(packed + "\x00\x00 and then some text"), Options{}, "damaged"},
		{"zstd and junk", text(zstdPacked(t, "1\n") + "\x00\x00\x00\x00\x001"), Options{}, "damaged"},
		{"held text", forever("x,y\n", strings.Repeat("long ", 200)+",1\n"), Options{MaxCells: 1e5}, "its text takes more room"},
		{"held ARFF", forever("@attribute x string\n@data\n", strings.Repeat("a", 999)+"\n"), Options{MaxCells: 1e5}, "its text takes more room"},
		{"parquet", text("PAR1\x15\x04"), Options{}, "Parquet"},
		{"cut gzip", text(packed[:len(packed)-10]), Options{}, "cut short"},
		{"no workbook", text("x,y\n1,2\n"), Options{Format: FormatXLSX}, "xlsx"},
		{"endless line", forever("x,y\n1,2\n", "7"), Options{}, "line 3 is over the limit"},
		{"endless quote", forever("x,y\n1,2\n\"", "so on\n"), Options{}, "opens on line 3"},
		{"columns", text(strings.Repeat("1,", limit.Columns+1) + "1\n"), Options{}, "columns"},
		{"cells", forever("", "1 19000:1\n"), Options{}, "cells"},
		{"sparse index", text("1 1:1 999999999:1\n"), Options{}, "columns"},
		{"depth", text(strings.Repeat("[", 100_000)), Options{}, "nested"},
		{"failing input", iotest.ErrReader(errors.New("disk on fire")), Options{}, "disk on fire"},
		{"decimal", text("1\n"), Options{Decimal: ';'}, "--decimal"},
		{"delimiter", text("1\n"), Options{Delimiter: '"'}, "--delimiter"},
		{"skip", text("1\n"), Options{Skip: -1}, "--skip"},
	} {
		if _, err := Read(t.Context(), c.input, c.opt); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want a message with %q", c.name, err, c.want)
		}
	}
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestCancelInterruptsAWaitingRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stalled := readerFunc(func([]byte) (int, error) {
		cancel()
		<-t.Context().Done()
		return 0, io.EOF
	})
	if _, err := Read(ctx, io.MultiReader(strings.NewReader("x,y\n1,2\n"), stalled), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	_, err := Read(t.Context(), readerFunc(func([]byte) (int, error) { panic("broken") }), Options{})
	if err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("got %v", err)
	}
}

func TestEnumsRoundTrip(t *testing.T) {
	for _, name := range formatNames() {
		var f Format
		err := f.UnmarshalText([]byte(strings.ToUpper(name)))
		if text, _ := f.MarshalText(); err != nil || string(text) != name {
			t.Errorf("%s came back as %s, %v", name, text, err)
		}
	}
	if err := new(DateOrder).UnmarshalText([]byte("ymd")); err == nil || !strings.Contains(err.Error(), "auto, dmy, mdy") {
		t.Errorf("got %v", err)
	}
}

func TestMaxCellsBoundsEveryTextFormat(t *testing.T) {
	for format, text := range map[string]string{
		"csv":    "a,b,c\n" + strings.Repeat("1,2,3\n", 200),
		"libsvm": strings.Repeat("1 1:1 300:2\n", 3),
		"jsonl":  strings.Repeat(`{"a":1,"b":2,"c":3}`+"\n", 200),
		"arff":   "@relation r\n@attribute a real\n@attribute b real\n@attribute c real\n@data\n" + strings.Repeat("{0 1}\n", 200),
	} {
		if _, err := Read(t.Context(), strings.NewReader(text), Options{MaxCells: 500}); err == nil || !strings.Contains(err.Error(), "500 cells") {
			t.Errorf("%s: got %v", format, err)
		}
		if _, err := Read(t.Context(), strings.NewReader(text), Options{MaxCells: 1000}); err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
}
