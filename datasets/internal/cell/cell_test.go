package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

func checkScan(t *testing.T, s string) {
	t.Helper()
	v, n, _ := Scan(s)
	if n == 0 {
		return
	}
	if want, err := strconv.ParseFloat(s[:n], 64); err != nil || math.Float64bits(v) != math.Float64bits(want) {
		t.Fatalf("Scan(%q) took %q as %v; strconv gives %v, %v", s, s[:n], v, want, err)
	}
}

func TestScanRoundsLikeStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 100_000 {
		v := r.NormFloat64() * math.Pow(10, float64(r.IntN(40)-20))
		// The last is a tie between two floats, or next to one.
		tie := strconv.FormatUint(1<<53+r.Uint64N(1<<53), 10)
		for _, s := range []string{
			strconv.FormatFloat(v, 'g', -1, 64), strconv.FormatFloat(v, 'e', r.IntN(22), 64),
			strconv.FormatFloat(v, 'f', r.IntN(25), 64), tie + []string{"", ".0", ".00", ".01"}[r.IntN(4)],
		} {
			if _, n, _ := Scan(s + ",12345678"); n != len(s) {
				t.Fatalf("Scan took %d bytes of %q", n, s)
			}
			checkScan(t, s)
			checkScan(t, s+",12345678")
		}
	}
}

func TestParseNumber(t *testing.T) {
	for s, want := range map[string]Numeral{
		"-.5": {Value: -0.5, Mark: Point}, "3504.": {Value: 3504, Mark: Point}, "+1E3": {Value: 1000},
		"1.234": {Value: 1.234, Mark: PointOrGroup}, "0.234": {Value: 0.234, Mark: Point},
		"1,234": {Value: 1.234, Mark: CommaOrGroup}, "1234,567": {Value: 1234.567, Mark: Comma},
		"1,234e2": {Value: 123.4, Mark: Comma}, "1.5D-2": {Value: 0.015, Mark: Point}, "2d+3": {Value: 2000},
		"1.5×10^3": {Value: 1500, Mark: Point}, "−7": {Value: -7}, "１２．５": {Value: 12.5, Mark: Point},
		"1.234.567": {Value: 1234567, Mark: Comma, Grouped: true}, "1\u202f234,5": {Value: 1234.5, Mark: Comma, Grouped: true},
		"($1,200.50)": {Value: -1200.5, Mark: Point, Sign: "$", Grouped: true, Bracketed: true},
		"R$ -3":       {Value: -3, Sign: "R$"}, "5 EUR": {Value: 5, Sign: "EUR"}, "-4 %": {Value: -4, Sign: "%"},
		"12[a]": {Value: 12, Footnote: true}, "8.1†": {Value: 8.1, Mark: Point, Footnote: true},
		"20°C": {Value: 20, Suffix: "°C"}, "3d": {Value: 3, Suffix: "d"},
	} {
		if got, ok := ParseNumber(s); !ok || got != want {
			t.Errorf("ParseNumber(%q) = %+v, %v; want %+v", s, got, ok, want)
		}
	}
	for _, s := range []string{
		"", "-", ".", "1,23,4", "1.2.3", "12 34", "1,234 567", "--1", "(1", "1-2", "10³", "0x1F", "1_000", "<5", "1st",
		"2024-01-31", "12:30", "1/2", "CAD12", "1e999", "3+", "5 (10%)",
	} {
		if got, ok := ParseNumber(s); ok {
			t.Errorf("ParseNumber(%q) = %+v", s, got)
		}
	}
}

func TestParseDate(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-01-31T00:00:00Z": {
			"2024-01-31", "2024/1/31", "2024.01.31", "31/01/2024", "31.1.24", "31. 1. 2024", "31-Jan-24", "31JAN2024",
			"January 31st, 2024", "Wed, 31 Jan 2024", "31. Januar 2024", "2024 Jan 31", "2024年1月31日", "2024-01-30T24:00",
		},
		"2024-01-31T13:05:00Z": {
			"2024-01-31T13:05Z", "2024-01-31 13:05:00", "2024-01-31T14:05:00+01:00", "2024-01-31 08:05:00-05",
			"2024-01-31 18:35:00 +0530 IST", "31/01/2024 1:05 PM", "31/01/2024 13.05.00", "Wed Jan 31 08:05:00 EST 2024",
			"31/Jan/2024:06:05:00 -0700", "20240131T130500Z", "Jan 31, 2024, 1:05 pm UTC", "31JAN2024:13:05:00",
			"Wed Jan 31 2024 14:05:00 GMT+0100 (Central European Time)",
		},
		"2024-04-01T00:00:00Z":    {"2024-04", "04/2024", "2024M04", "2024Q2", "Q2 2024", "Apr 2024", "Apr-24", "2024-W14"},
		"1969-12-31T23:59:59.25Z": {"1969-12-31T23:59:59.250", "31.12.69 23:59:59,25"},
	} {
		at, _ := time.Parse(time.RFC3339, want)
		for _, s := range spellings {
			d, ok := ParseDate(s)
			if got, exists := d.Unix(DMY); !ok || !exists || got != float64(at.UnixMilli())/1e3 {
				t.Errorf("ParseDate(%q) = %v, %v; want %s", s, got, ok, want)
			}
		}
	}
	for _, s := range []string{
		"2023-02-29", "2024-13", "13/13/2024", "1.2.3", "10-19", "2024.01", "Jan 5", "2024Q5", "2024-01-31 25:00",
		"2024-01-31 12:00 XYZ", "1/2-2024", "555-123-4567", "12:30:00",
	} {
		if d, ok := ParseDate(s); ok {
			t.Errorf("ParseDate(%q) = %+v", s, d)
		}
	}
}

func FuzzCell(f *testing.F) {
	for _, s := range []string{
		"-12.5e3", "0.000123456789012345678", "9007199254740993.0", "($1,200.50)", "1 234,5 €", "1.5D-2*", "1.5×10^3",
		"2024-01-31T14:05:00.5+01:00", "Wed Jan 31 08:05:00 EST 2024", "1/2/24 1:05 PM", "2024-W14", "20240131T1305",
		"-P1DT1.5S", "-1 days +23:00:00", "1h30m", "1.02:03:04", "2024-01-01/2024-01-07",
	} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		checkScan(t, s)
		Classify(s)
		if num, ok := ParseNumber(s); ok && (math.IsNaN(num.Value) || math.IsInf(num.Value, 0)) {
			t.Fatalf("ParseNumber(%q) = %v", s, num.Value)
		}
		if v, n, mark := Scan(s); n == len(s) && mark == Point && isDigit(s[n-1]) {
			if num, ok := ParseNumber(strings.Replace(s, ".", ",", 1)); ok && num.Value != v {
				t.Fatalf("%q with a comma is %v", s, num.Value)
			}
		}
		at, err := time.Parse(time.RFC3339, s)
		if d, ok := ParseDate(s); ok && err == nil {
			if got, _ := d.Unix(YMD); math.Abs(got-float64(at.Unix())-float64(at.Nanosecond())/1e9) > 1e-4 {
				t.Fatalf("ParseDate(%q) = %v; want %v", s, got, at)
			}
		}
	})
}
