package datasets

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// parquetFile writes columns of leaves, in the order of their names. A nil is a null.
func parquetFile(tb testing.TB, schema parquet.Group, columns [][]any, options ...parquet.WriterOption) string {
	tb.Helper()
	var out bytes.Buffer
	s := parquet.NewSchema("table", schema)
	w := parquet.NewWriter(&out, append(options, s)...)
	for i := range columns[0] {
		var row parquet.Row
		for c, path := range s.Columns() {
			leaf, _ := s.Lookup(path...)
			if columns[c][i] == nil {
				leaf.MaxDefinitionLevel = 0
			}
			row = append(row, parquet.ValueOf(columns[c][i]).Level(0, leaf.MaxDefinitionLevel, c))
		}
		if _, err := w.WriteRows([]parquet.Row{row}); err != nil {
			tb.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

func TestParquetTypes(t *testing.T) {
	const day = 19753 // 31 January 2024
	double := parquet.Leaf(parquet.DoubleType)
	for _, c := range []struct {
		node   parquet.Node
		pandas string // the column's type there
		values []any
		want   string
	}{
		{double, "", []any{1.234, nil, math.NaN(), math.Inf(1)}, "v: 1.234 _ _ _\n    warning: read as missing: 1 infinite value (row 4)"},
		{parquet.Leaf(parquet.FloatType), "", []any{float32(1.5), float32(-2)}, "v: 1.5 -2"},
		{parquet.Int(8), "", []any{int32(-3), nil}, "v: -3 _"},
		{parquet.Uint(32), "", []any{int32(-1), int32(2)}, "v: 4294967295 2"},
		{parquet.Decimal(2, 9, parquet.Int32Type), "", []any{int32(-150), int32(7)}, "v: -1.5 0.07"},
		{parquet.Decimal(1, 4, parquet.FixedLenByteArrayType(2)), "", []any{[2]byte{0xff, 0xf1}, [2]byte{1, 0}}, "v: -1.5 25.6"},
		{parquet.Leaf(parquet.BooleanType), "", []any{true, nil, false}, `v: "true" _ "false"`},
		{parquet.String(), "", []any{"007", nil, "12"}, `v: "007" _ "12"`},
		{parquet.String(), "", []any{"NA", nil, "ZA", "a\x1b[2Jb\xff"}, `v: "NA" _ "ZA" "ab`},
		{parquet.String(), "", []any{"2024-01-31", "2024-02-01"}, "v: 2024-01-31 2024-02-01"},
		{parquet.Date(), "", []any{int32(day), int32(-1), int32(math.MaxInt32)}, "v: 2024-01-31 1969-12-31 _\n    warning"},
		{parquet.Timestamp(parquet.Millisecond), "", []any{int64(day*86400e3 + 1500), nil}, "v (UTC): 2024-01-31T00:00:01.5 _"},
		{parquet.Timestamp(parquet.Nanosecond), "", []any{int64(day * 86400e9), int64(math.MinInt64)}, "v (UTC): 2024-01-31 _"},
		{parquet.TimestampAdjusted(parquet.Millisecond, false), "", []any{int64(0)}, "v: 1970-01-01"},
		{parquet.Timestamp(parquet.Millisecond), `"metadata": {"timezone": "Asia/Tokyo"}`, []any{int64(0)}, "v (Asia/Tokyo): 1970-01-01"},
		{parquet.Timestamp(parquet.Millisecond), `"metadata": {"timezone": "UTC-03:00"}`, []any{int64(0)}, "v (-03:00): 1970-01-01"},
		{parquet.Timestamp(parquet.Millisecond), `"metadata": {"timezone": "Moon"}`, []any{int64(0)}, `zone "Moon" is unknown`},
		{parquet.Leaf(parquet.Int96Type), "", []any{deprecated.Int96{1e9, 0, 2440588 + day}}, "v: 2024-01-31T00:00:01"},
		{parquet.Time(parquet.Microsecond), "", []any{int64(34200e6), int64(5e5)}, "v [s]: 34200 0.5"},
		{parquet.Group{"x": double}, "", []any{1.5, nil}, "v.x: 1.5 _"},
		{parquet.List(double), "", []any{nil}, "error: no column holds plain values"},
		{parquet.Int(64), `"numpy_type": "timedelta64[ms]"`, []any{int64(9e7), int64(-500)}, "v [s]: 90000 -0.5"},
		{parquet.Int(64), `"numpy_type": "period[M]"`, []any{int64(648), int64(-1)}, "v: 2024-01-01 1969-12-01"},
		{parquet.Int(64), `"numpy_type": "period[2Q-MAR]"`, []any{int64(216), int64(-1)}, "v: 2023-04-01 1969-01-01"},
		{parquet.Int(64), `"numpy_type": "period[A-JUN]"`, []any{int64(54)}, "v: 2023-07-01"},
		{parquet.Int(64), `"numpy_type": "period[W-SUN]"`, []any{int64(1)}, "v: 1969-12-29"},
		{parquet.Int(64), `"numpy_type": "period[W-MON]"`, []any{int64(1)}, "v: 1969-12-30"},
		{parquet.Int(64), `"numpy_type": "period[B]"`, []any{int64(1), int64(2), int64(-4)}, "v: 1970-01-02 1970-01-05 1969-12-26"},
		{parquet.Int(64), `"numpy_type": "period[15min]"`, []any{int64(45)}, "v: 1970-01-01T00:45:00"},
		{parquet.Int(64), `"numpy_type": "period[100ms]"`, []any{int64(1500)}, "v: 1970-01-01T00:00:01.5"},
		{parquet.Int(64), `"numpy_type": "period[fortnight]"`, []any{int64(1)}, "error: no column holds plain values"},
		{parquet.Leaf(parquet.ByteArrayType), "", []any{[]byte("ab")}, `"v" holds lists, maps, raw bytes`},
		{parquet.Leaf(parquet.FixedLenByteArrayType(2)), "", []any{[2]byte{1, 2}}, `"v" holds lists, maps, raw bytes`},
		{parquet.Int(64), `"pandas_type": "categorical"`, []any{int64(10), int64(2)}, `v: "10" "2"`},
	} {
		file := parquetFile(t, parquet.Group{"v": parquet.Optional(c.node)}, [][]any{c.values},
			parquet.KeyValueMetadata("pandas", `{"columns": [{`+c.pandas+`, "field_name": "v"}]}`))
		if got := reading(Read(t.Context(), strings.NewReader(file), Options{})); !strings.Contains(got, c.want) {
			t.Errorf("no %q in\n%s", c.want, got)
		}
	}
}

// TestParquetFromOtherPrograms reads the files that testdata/parquet/write.py makes.
func TestParquetFromOtherPrograms(t *testing.T) {
	for name, want := range map[string]string{
		"duckdb": `warning: left out 1 column of lists, maps, raw bytes or the like, such as "raw"
wide: 1 -2147483000 2147483000 4
unsigned: 4294967295 0 4000000000 7
huge: 1.8e+19 0 1e+19 7
span [s]: 90000.5 0 _ 36741600
    warning: took a year for 365.25 days and a month for 30 in 1 duration (row 4)
`,
		"zones":   "named (Asia/Tokyo): 1970-01-01\noffset (-03:00): 1970-01-01\nnone: 1970-01-01\n",
		"polars":  "ms [s]: 1.5 -60\ninner.n: 1 2\ninner.ns [s]: 1.5 -60\n",
		"pyarrow": "s [s]: 90 _\nus [s]: 1.5 -60\nquarter: 2023-04-01 2023-07-01\n",
	} {
		if got := reading(Read(t.Context(), bytes.NewReader(parquetSample(t, name)), Options{})); !strings.HasSuffix(got, want) {
			t.Errorf("%s reads as\n%s", name, got)
		}
	}
}

func parquetSample(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile("testdata/parquet/" + name + ".parquet")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestParquetKeyWithNoValue(t *testing.T) {
	file := parquetFile(t, parquet.Group{"v": parquet.Int(64)}, [][]any{{int64(3), int64(5)}}, parquet.KeyValueMetadata("flag", "on"))
	bare := withFooter(t, file, func(footer []byte) []byte { return bytes.Replace(footer, []byte("flag\x18\x02on"), []byte("flag"), 1) })
	if got := contents(mustRead(t, bare, Options{})); bare == file || got != "v: 3 5" {
		t.Errorf("%d bytes of %d read as %s", len(bare), len(file), got)
	}
}

func TestParquetRefusesRepeatedTextBeforeCopyingIt(t *testing.T) {
	const mostCells = 1 << 20
	schema := parquet.Group{"v": parquet.Encoded(parquet.String(), &parquet.RLEDictionary)}
	file := parquetFile(t, schema, [][]any{slices.Repeat([]any{strings.Repeat("a", 1<<16)}, 2000)})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Read(t.Context(), strings.NewReader(file), Options{MaxCells: mostCells})
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrCells) || taken > 8*mostCells {
		t.Errorf("took %d bytes, and gave %v", taken, err)
	}
}

func TestParquetRefusesAPageWhoseCopyHasNoRoom(t *testing.T) {
	const mostCells = 1 << 20
	texts := slices.Repeat([]any{strings.Repeat("a", 1<<16)}, 100) // most of the room, in one page
	for _, e := range []encoding.Encoding{&parquet.Plain, &parquet.DeltaLengthByteArray, &parquet.DeltaByteArray} {
		schema := parquet.Group{"v": parquet.Encoded(parquet.String(), e)}
		file := parquetFile(t, schema, [][]any{texts}, parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(16*mostCells))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(t.Context(), strings.NewReader(file), Options{MaxCells: mostCells})
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, ErrCells) || taken > 8*mostCells {
			t.Errorf("%v took %d bytes, and gave %v", e, taken, err)
		}
		if _, err := Read(t.Context(), strings.NewReader(file), Options{MaxCells: 2 * mostCells}); err != nil {
			t.Errorf("%v, with twice the room: %v", e, err)
		}
	}
}

func TestParquetIndex(t *testing.T) {
	schema := parquet.Group{"a": parquet.Leaf(parquet.DoubleType), "day": parquet.Date(), "list": parquet.List(parquet.String())}
	columns := [][]any{{1.5, 4.0}, {int32(1), int32(2)}, {nil, nil}}
	for index, want := range map[string]string{
		`"day"`: "day: 1970-01-02 1970-01-03\na: 1.5 4",
		`{"kind": "range", "name": null, "start": 0, "stop": 2, "step": 1}`:      "a: 1.5 4\nday: 1970-01-02 1970-01-03",
		`{"kind": "range", "name": "depth", "start": 10, "stop": 20, "step": 5}`: "depth: 10 15\na: 1.5 4\nday: 1970-01-02 1970-01-03",
	} {
		table := mustRead(t, parquetFile(t, schema, columns, parquet.KeyValueMetadata("pandas", `{"index_columns": [`+index+`]}`)), Options{})
		if contents(table) != want || len(table.Notes) != 1 || !strings.Contains(table.Notes[0].Text, "left out 1 column of lists") {
			t.Errorf("the index %s reads as\n%s", index, reading(table, nil))
		}
	}
}

// encodedParquet writes a column for each encoding, with nulls, and returns what the file should read as.
func encodedParquet(tb testing.TB, rows int, options ...parquet.WriterOption) (file, want string) {
	tb.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	schema, double := parquet.Group{}, parquet.Leaf(parquet.DoubleType)
	number, whole := func() any { return float64(r.IntN(40)) / 4 }, func() any { return int64(r.IntN(1e6) - 5e5) }
	word := func() any { return fmt.Sprint("word", r.IntN(30)) }
	var columns [][]any
	var lines []string
	for i, c := range []struct {
		node     parquet.Node
		encoding encoding.Encoding
		draw     func() any
	}{
		{double, &parquet.Plain, number}, {double, &parquet.RLEDictionary, number}, {double, &parquet.ByteStreamSplit, number},
		{parquet.Int(64), &parquet.DeltaBinaryPacked, whole}, {parquet.Int(32), &parquet.DeltaBinaryPacked, func() any { return r.Int32N(999) }},
		{parquet.String(), &parquet.Plain, word}, {parquet.String(), &parquet.RLEDictionary, word},
		{parquet.String(), &parquet.DeltaLengthByteArray, word}, {parquet.String(), &parquet.DeltaByteArray, word},
	} {
		name := fmt.Sprint("c", i)
		schema[name] = parquet.Optional(parquet.Encoded(c.node, c.encoding))
		values, line := make([]any, rows), name+":"
		for row := range values {
			if r.IntN(8) == 0 {
				line += " _"
			} else {
				values[row] = c.draw()
				line += fmt.Sprintf(" %#v", values[row])
			}
		}
		columns, lines = append(columns, values), append(lines, line)
	}
	return parquetFile(tb, schema, columns, options...), strings.Join(lines, "\n")
}

func parquetCodecs() []compress.Codec {
	return []compress.Codec{&parquet.Uncompressed, &parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw}
}

func TestParquetEncodingsAndCodecs(t *testing.T) {
	for _, codec := range parquetCodecs() {
		for version := 1; version <= 2; version++ {
			file, want := encodedParquet(t, 300, parquet.Compression(codec), parquet.DataPageVersion(version),
				parquet.MaxRowsPerRowGroup(200), parquet.PageBufferSize(500))
			if table := mustRead(t, file, Options{}); contents(table) != want || table.Format != "Parquet" {
				t.Errorf("%v, version %d reads as\n%s", codec, version, reading(table, nil))
			}
		}
	}
}

// withFooter returns a file whose metadata is replaced by what change makes of it.
func withFooter(tb testing.TB, file string, change func(footer []byte) []byte) string {
	tb.Helper()
	end := len(file) - 8
	start := end - int(binary.LittleEndian.Uint32([]byte(file[end:])))
	footer := change([]byte(file[start:end]))
	return file[:start] + string(binary.LittleEndian.AppendUint32(footer, uint32(len(footer)))) + "PAR1"
}

func TestParquetRefusals(t *testing.T) {
	file, _ := encodedParquet(t, 20, parquet.DataPageVersion(1))
	footer := func(s string) string { return withFooter(t, file, func([]byte) []byte { return []byte(s) }) }
	stating := func(change func(*format.FileMetaData)) string {
		return withFooter(t, file, func(footer []byte) []byte {
			var meta format.FileMetaData
			errRead := thrift.Unmarshal(new(thrift.CompactProtocol), footer, &meta)
			change(&meta)
			footer, err := thrift.Marshal(new(thrift.CompactProtocol), &meta)
			if err := errors.Join(errRead, err); err != nil {
				t.Fatal(err)
			}
			return footer
		})
	}
	changed := []byte(file)
	stating(func(m *format.FileMetaData) { changed[m.RowGroups[0].Columns[0].MetaData.TotalCompressedSize] ^= 1 })
	for _, c := range []struct {
		name, file string
		opt        Options
		want       string
	}{
		{"cut short", file[:len(file)-1], Options{}, "cut short"},
		{"a changed value", string(changed), Options{}, "checksum"},
		{"encrypted", "PARE" + file[4:len(file)-4] + "PARE", Options{}, "encrypted"},
		{"a long list", footer("\x29\xfc\xff\xff\xff\xff\x07"), Options{}, "damaged"},
		{"a list of nothing", footer("\x49\xfc\x80\x80\x01" + strings.Repeat("\x00", 1<<14+1)), Options{}, "lists too many"},
		{"deep", footer(strings.Repeat("\xfc", 1000)), Options{}, "nested too deeply"},
		{"rows", stating(func(m *format.FileMetaData) { m.RowGroups[0].NumRows = 1 << 60 }), Options{}, "over the limit"},
		{"a lost group", stating(func(m *format.FileMetaData) { m.NumRows++ }), Options{}, "should have 21 rows"},
		{"an offset", stating(func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.DataPageOffset = 1 << 40 }), Options{}, "outside the file"},
		{"LZO", stating(func(m *format.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.Codec = format.LZO }), Options{}, "LZO"},
		{"cells", file, Options{MaxCells: 100}, "100 cells"},
		{"skip", file, Options{Skip: 1}, "--omit"},
		{"sheet", file, Options{Sheet: "1"}, "--sheet"},
		{"format", file, Options{Format: FormatCSV}, "leave out --format csv"},
		{"text", "x,y\n1,2\n3,4\n5,6\n", Options{Format: FormatParquet}, "Parquet"},
	} {
		if _, err := Read(t.Context(), strings.NewReader(c.file), c.opt); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want a message with %q", c.name, err, c.want)
		}
	}
}

func TestParquetIsNoColumnName(t *testing.T) {
	for _, name := range []string{"PAR1", "PARENT"} {
		if got := mustRead(t, name+",b\n1.5,2\n", Options{}).Columns[0].Name; got != name {
			t.Errorf("got %s, want %s", got, name)
		}
	}
}

// unchecked takes the checksums off the pages, so that damage reaches the decoders. Each becomes a 0 of the same length.
func unchecked(tb testing.TB, file string) []byte {
	tb.Helper()
	data := []byte(file)
	for at := 4; ; {
		var h format.PageHeader
		r := new(thrift.CompactProtocol).NewReaderFromBytes(data[at:])
		if thrift.NewDecoder(r).Decode(&h) != nil || h.CRC == 0 {
			return data
		}
		sum := binary.AppendVarint(nil, int64(h.CRC))
		copy(data[at+bytes.Index(data[at:], sum):], append(bytes.Repeat([]byte{0x80}, len(sum)-1), 0))
		at += r.BytesRead() + int(h.CompressedPageSize)
	}
}

func TestParquetSurvivesDamage(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for version := 1; version <= 2; version++ {
		file, want := encodedParquet(t, 20, parquet.DataPageVersion(version))
		whole := unchecked(t, file)
		if string(whole) == file || contents(mustRead(t, string(whole), Options{})) != want {
			t.Fatal("the checksums did not come off")
		}
		for range 1000 {
			data := slices.Clone(whole)
			data[r.IntN(len(data))] = byte(r.Uint32())
			checkReading(t, data, Options{MaxCells: 1e4})
		}
	}
}

func FuzzParquet(f *testing.F) {
	for i, codec := range parquetCodecs() {
		file, _ := encodedParquet(f, 10, parquet.Compression(codec), parquet.DataPageVersion(1+i%2))
		f.Add(unchecked(f, file))
	}
	for _, name := range []string{"duckdb", "polars", "pyarrow"} {
		f.Add(parquetSample(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkReading(t, data, Options{MaxCells: 1e4}) })
}
