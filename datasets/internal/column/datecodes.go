package column

import (
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/cell"
	"regpath/datasets/internal/plain"
	"regpath/internal/clock"
)

// dateCode is a way to write a date as one number.
type dateCode struct {
	name    string
	names   string // column names that invite this reading, besides those that speak of a date
	lo, hi  float64
	convert func(float64) (float64, bool)
}

// since1970 ends the names of the codes that count from an instant, and so are on no local clock.
const since1970 = " since 1970"

func dateCodes() []dateCode {
	return []dateCode{
		{"YYYYMMDD", "day time yyyymmdd ymd", 1600_01_01, 2200_12_31, packed(0)},
		{"YYYYMM", "month period yearmonth yyyymm ym", 1800_01, 2100_12, packed(-1)},
		{"YYYYDDD", "day time yyyyddd", 1800_001, 2100_366, func(v float64) (float64, bool) {
			at, ok := cell.Ordinal(int(v)/1000, int(v)%1000)
			return at, ok && !isFraction(v)
		}},
		{"YYYYMMDDhh", "time", 1800_01_01_00, 2100_12_31_24, packed(1)},
		{"YYYYMMDDhhmm", "time", 1800_01_01_00_00, 2100_12_31_24_00, packed(2)},
		{"YYYYMMDDhhmmss", "time", 1800_01_01_00_00_00, 2100_12_31_24_00_00, packed(3)},
		{"seconds" + since1970, "time ts unixtime", recentFrom, recentTo, func(v float64) (float64, bool) { return v, true }},
		{"a spreadsheet's count of days", "day", 20_000, 60_000, func(v float64) (float64, bool) { return cell.FromSerial(v), true }},
	}
}

// packed reads YYYYMMDD followed by the given number of two-digit clock fields; -1 leaves out the day.
func packed(fields int) func(float64) (float64, bool) {
	return func(v float64) (float64, bool) {
		n := int64(v)
		if fields < 0 {
			n = 100*n + 1
		}
		for range 3 - max(fields, 0) {
			n *= 100
		}
		hour, minute, second := n/1e4%100, n/100%100, n%100
		midnight, ok := cell.Midnight(int(n/1e10), int(n/1e8%100), int(n/1e6%100))
		return midnight + float64(3600*hour+60*minute+second), ok && !isFraction(v) && hour <= 24 && minute < 60 && second < 60
	}
}

// checkForDates turns numbers into dates when the column's name invites it and every one of them fits.
// A column with no name must be in order and spell out the calendar.
func (r *reader) checkForDates() {
	if r.expected != nil && (!r.expected.Is(Date) || r.followDateCode()) {
		return
	}
	words := plain.Words(r.Name)
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return plain.Listed(w, list) })
	}
	if r.Err != nil || has("julian mjd jd elapsed duration to per since") { // "sales to date" is no date
		return
	}
	dated := r.expected != nil || has("date datum fecha datetime timestamp when unix")
	for i, code := range dateCodes() {
		invited := dated || plain.Listed(strings.Join(words, ""), code.names)
		if (invited || r.Unnamed && i < 2 && len(r.Values) > 12 && slices.IsSorted(r.Values)) && code.fits(r.Values) {
			r.convert(code)
			return
		}
	}
	last := ""
	if len(words) > 0 {
		last = words[len(words)-1]
	}
	if code, ok := r.epoch(dated, plain.Listed(last, "time ts at epoch modified created updated")); ok {
		r.convert(code)
	}
}

func (r *reader) convert(code dateCode) {
	for row, v := range r.Values {
		if !math.IsNaN(v) {
			r.Values[row], _ = code.convert(v)
		}
	}
	r.Kind, r.Unit, r.Convention.DateCode = Date, "", code.name
	if strings.HasSuffix(code.name, since1970) && r.Zone.IsZero() {
		r.Zone = clock.UTC()
	}
	r.Notes.Say("read numbers as dates: %s", code.name)
}

// The years 1989 to 2049, in seconds since 1970.
const recentFrom, recentTo = 6e8, 2.5e9

// An epochUnit is what a count since 1970 counts.
type epochUnit struct {
	name      string
	perSecond float64
}

func epochUnits() []epochUnit {
	return []epochUnit{{"nanoseconds", 1e9}, {"microseconds", 1e6}, {"milliseconds", 1e3}, {"seconds", 1}}
}

func (u epochUnit) code() dateCode {
	const farthest = 1e10 // seconds
	return dateCode{
		name: u.name + since1970, lo: -farthest * u.perSecond, hi: farthest * u.perSecond,
		convert: func(v float64) (float64, bool) { return v / u.perSecond, true },
	}
}

// epoch knows counts of seconds or their fractions since 1970, of any era. Their size gives the unit. The less a
// column's name or place says that it holds dates, the rounder they must be: "date" is named so, "run_time" only hints.
func (r *reader) epoch(named, hinted bool) (dateCode, bool) {
	const minute, hour, day = 60, 3600, 86400
	if !named && !hinted && !r.table.Epochs {
		return dateCode{}, false
	}
	lo, hi := extent(r.Values, math.NaN())
	for _, unit := range epochUnits() {
		size := max(-lo, hi) / unit.perSecond
		recent, fine := lo >= recentFrom*unit.perSecond && size <= recentTo, unit.perSecond > 1
		whole := func(seconds float64, rows int) bool { return areMultiples(r.Values, seconds*unit.perSecond, rows) }
		var ok bool
		switch {
		case lo > hi || size < day || size > 1e10:
		case size < 1e8 && (named || r.Index): // near 1970, or else a count in a coarser unit
			ok = unit.perSecond == 1e3 && whole(day, 2)
		case named:
			ok = fine && (recent || unit.perSecond == 1e3 || whole(1, 1)) || whole(day, 1)
		case hinted:
			ok = fine && (recent || size >= 1e8 && whole(minute, 3))
		case r.Index:
			ok = fine && (whole(1, 1) || recent && slices.IsSorted(r.Values)) || whole(day, 2) || recent && whole(minute, 2)
		default:
			ok = fine && size >= 1e8 && lo < hi && (whole(day, 2) || whole(hour, 3) || recent && whole(minute, 8))
		}
		if ok {
			return unit.code(), true
		}
	}
	return dateCode{}, false
}

// areMultiples reports whether there are at least n numbers, and each is a multiple of step as far as its digits go.
func areMultiples(values []float64, step float64, n int) bool {
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		n--
		if math.Round(v/step)*step != v {
			return false
		}
	}
	return n <= 0
}

func (code dateCode) fits(values []float64) bool {
	seen := false
	for _, v := range values {
		if math.IsNaN(v) {
			continue
		}
		if v < code.lo || v > code.hi {
			return false
		}
		if _, seen = code.convert(v); !seen {
			return false
		}
	}
	return seen
}
