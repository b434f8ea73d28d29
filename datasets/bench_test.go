package datasets

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"
)

// sampleCSV writes a header and rows, each made by line.
func sampleCSV(header string, rows int, line func(r *rand.Rand, i int) string) []byte {
	r := rand.New(rand.NewPCG(1, 2))
	out := []byte(header + "\n")
	for i := range rows {
		out = append(append(out, line(r, i)...), '\n')
	}
	return out
}

func BenchmarkRead(b *testing.B) {
	pair := func(format string) func(*rand.Rand, int) string {
		return func(r *rand.Rand, _ int) string { return fmt.Sprintf(format, r.NormFloat64(), r.NormFloat64()) }
	}
	mixed := func(r *rand.Rand, i int) string {
		return fmt.Sprintf("%s,site %d,%.2f", time.Unix(60*int64(i), 0).UTC().Format(time.DateTime), r.IntN(20), r.NormFloat64())
	}
	for _, c := range []struct {
		name, header string
		rows         int
		line         func(*rand.Rand, int) string
	}{
		{"2k rows", "x,y", 2000, pair("%.6f,%.6f")},
		{"1M rows 6 digits", "x,y", 1e6, pair("%.6f,%.6f")},
		{"1M rows 17 digits", "x,y", 1e6, pair("%v,%v")},
		{"1M rows with dates and text", "when,where,y", 1e6, mixed},
	} {
		b.Run(c.name, func(b *testing.B) {
			data := sampleCSV(c.header, c.rows, c.line)
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Read(b.Context(), bytes.NewReader(data), Options{}); err != nil {
					b.Fatal(err)
				}
			}
			own := b.Elapsed().Seconds() / float64(b.N)
			start := time.Now()
			readWithStandardLibrary(b, data)
			b.ReportMetric(time.Since(start).Seconds()/own, "x-encoding/csv")
		})
	}
}

// readWithStandardLibrary is the peer: it cuts the cells and parses the numbers, and guesses nothing.
func readWithStandardLibrary(b *testing.B, data []byte) (values []float64) {
	b.Helper()
	r := csv.NewReader(bytes.NewReader(data))
	r.ReuseRecord = true
	for {
		record, err := r.Read()
		if errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			b.Fatal(err)
		}
		for _, s := range record {
			v, _ := strconv.ParseFloat(s, 64)
			values = append(values, v)
		}
	}
}
