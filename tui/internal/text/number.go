// Package text writes numbers and names for people to read.
package text

import (
	"math"
	"strconv"
	"strings"
	"time"

	"regpath/internal/clock"

	"github.com/dustin/go-humanize"
)

// None stands for a value that is undefined.
const None = "–"

// Number writes v to three significant digits, or to the unit if it is larger.
// Trailing zeros stay, so that a changing value keeps its length.
func Number(v float64) string {
	size := math.Abs(v)
	switch {
	case math.IsNaN(v):
		return None
	case math.IsInf(v, 0):
		return strings.TrimSuffix(strconv.FormatFloat(v, 'g', 1, 64), "Inf") + "∞"
	case v == 0:
		return "0"
	case size < 0.0009995 || size >= 1e7:
		return Exponent(v, 3)
	case size >= 9999.5:
		return Count(int(math.Round(v)))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'e', 2, 64), 64)
	return strconv.FormatFloat(v, 'f', max(2-int(math.Floor(math.Log10(rounded)+1e-9)), 0), 64)
}

// Short is [Number] without trailing zeros.
func Short(v float64) string {
	s := Number(v)
	if strings.Contains(s, ".") && !strings.Contains(s, "e") {
		return strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
	}
	return s
}

// Value writes a value from a table with up to seven digits.
func Value(v float64) string {
	if size := math.Abs(v); v == math.Trunc(v) && size < 1e12 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	if math.IsNaN(v) {
		return None
	}
	return strconv.FormatFloat(v, 'g', 7, 64)
}

// Exponent writes v as in 3.15e-6, with at most so many digits.
func Exponent(v float64, digits int) string {
	if v == 0 || math.IsNaN(v) || math.IsInf(v, 0) {
		return Number(v)
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', max(digits, 1)-1, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	exponent, _ := strconv.Atoi(power)
	return mantissa + "e" + strconv.Itoa(exponent)
}

// Count writes n with thousands separators.
func Count(n int) string { return humanize.Comma(int64(n)) }

// Percent writes a share of one as a percentage.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return None
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// Within writes v to the digit at which an uncertainty shows.
func Within(v, uncertainty float64) string {
	if places := 1 - math.Floor(math.Log10(uncertainty)); -3 <= places && places <= 5 && math.Abs(v) < 1e7 {
		return strconv.FormatFloat(v, 'f', int(max(places, 0)), 64)
	}
	return Number(v)
}

// Moment writes seconds since 1970 as a date on a zone's clock, with the time unless it is midnight.
func Moment(seconds float64, zone clock.Zone) string {
	if math.IsNaN(seconds) {
		return None
	}
	at := zone.Time(seconds)
	return strings.TrimSuffix(at.Format(time.DateTime), " 00:00:00")
}

// Duration writes a number of seconds in the largest unit that suits it.
func Duration(seconds float64) string {
	const year = 365.25 * 86400
	for _, unit := range [...]struct {
		size float64
		name string
	}{{year, "years"}, {year / 12, "months"}, {86400, "days"}, {3600, "hours"}, {60, "min"}, {0.5, ""}} {
		if seconds >= 2*unit.size {
			if unit.name == "" {
				return twoDigits(seconds) + " s"
			}
			return twoDigits(seconds/unit.size) + " " + unit.name
		}
	}
	return twoDigits(1000*seconds) + " ms"
}

func twoDigits(v float64) string {
	if v >= 9.95 {
		return Short(math.Round(v))
	}
	return strconv.FormatFloat(v, 'g', 2, 64)
}
