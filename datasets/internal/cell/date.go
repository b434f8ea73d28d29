package cell

import (
	"math"
	"strings"
	"time"

	"regpath/datasets/internal/plain"
)

// Order is the order of the fields in a date such as 01/02/03.
type Order uint8

// The orders. YMD is in question only when the year has two digits.
const (
	DMY Order = iota
	MDY
	YMD
	Orders // the number of orders
)

// Pivot is the first two-digit year that belongs to the 1900s.
const Pivot = 50

// FullYear puts a year of two digits in its century.
func FullYear(year int) int { return 1900 + Pivot + (year+100-Pivot)%100 }

// Period is the stretch of time that a date names.
type Period uint8

// The periods, from the shortest. Day stands for any moment too.
const (
	Day Period = iota
	Week
	CalendarMonth
	Quarter
	HalfYear
	Year
)

// Date is a date, perhaps with a time, whose order of fields may be open.
type Date struct {
	// Open is set when the spelling does not say which field is the day.
	Open bool
	// ShortYear is set when the year has two digits.
	ShortYear bool
	Period    Period
	Zone      Zone

	fields [3]int  // as written if Open, else year, month and day
	clock  float64 // seconds after midnight
}

// Unix returns the seconds since 1970 UTC, if the date exists when its fields are taken in that order.
// A date with no offset is taken to be in UTC.
func (d Date) Unix(order Order) (float64, bool) {
	year, month, day := d.fields[0], d.fields[1], d.fields[2]
	switch {
	case !d.Open:
	case order == DMY:
		day, year = year, day
	case order == MDY:
		month, day, year = year, month, day
	case !d.ShortYear:
		return 0, false
	}
	if d.ShortYear {
		year = FullYear(year)
	}
	midnight, ok := Midnight(year, month, day)
	return midnight + d.clock - float64(d.Zone.Offset.Seconds), ok
}

// Midnight returns the seconds from 1970 UTC to the start of a day, if there is such a day.
func Midnight(year, month, day int) (float64, bool) {
	if year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	at := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return float64(at.Unix()), day <= 28 || day <= 31 && at.Day() == day
}

// ParseDate reads a whole cell as a date with an optional time and zone. A month, a quarter or a week stands
// for its first day. The date exists in at least one order.
func ParseDate(s string) (Date, bool) {
	if len(s) < 6 || len(s) > 80 {
		return Date{}, false
	}
	s, zoneName := cutZoneName(s)
	d, ok := parseISO(s)
	if !ok {
		s = fold(s)
		d, ok = parseISO(s)
	}
	if !ok {
		if d, ok = parseFree(s); !ok {
			return Date{}, false
		}
	}
	d.Zone.Name = zoneName
	if !d.Open && d.fields[2] <= 28 && d.fields[2] >= 1 && d.fields[1] >= 1 && d.fields[1] <= 12 && d.fields[0] >= 1 {
		return d, true
	}
	for order := range Orders {
		if _, ok := d.Unix(order); ok {
			return d, true
		}
	}
	return Date{}, false
}

// IsYear reports whether a number could be a year in a table.
func IsYear(v float64) bool { return v >= 1700 && v <= 2200 && v == math.Trunc(v) }

// IsPeriod reports whether s could be a year, a quarter, a month or a week.
func IsPeriod(s string) bool {
	v, n, _ := Scan(s)
	d, _ := ParseDate(s)
	return n == len(s) && IsYear(v) || d.Period > Day
}

// cutTime takes a time of day and its zone from the start of s.
func cutTime(s string) (clock float64, offset Offset, rest string, ok bool) {
	clock, rest, ok = cutClock(s)
	if !ok || clock > 24*3600 {
		return 0, offset, "", false
	}
	offset, rest = CutOffset(rest)
	return clock, offset, rest, true
}

func parseFree(s string) (Date, bool) {
	var d Date
	var f dateFields
	if at := clockStart(s); at >= 0 {
		var year string // as in "Mon Jan 2 15:04:05 2006"
		var ok bool
		if d.clock, d.Zone.Offset, year, ok = cutTime(s[at:]); !ok || year != "" && (len(year) != 4 || digitRun(year) != 4) {
			return Date{}, false
		}
		s = strings.TrimRight(s[:at], "T:_-, ")
		if year != "" {
			s += " " + year
		}
	}
	ok := f.lex(s) && f.assemble(&d)
	return d, ok
}

// clockStart returns the offset of the time of day in s, or -1.
func clockStart(s string) int {
	colon := strings.IndexByte(s, ':')
	if colon < 0 {
		if space := strings.LastIndexByte(s, ' '); space > 0 && strings.Count(s[space:], ".") == 2 && len(s)-space <= 9 {
			return space + 1
		}
		return -1
	}
	start := len(strings.TrimRight(s[:colon], "0123456789"))
	if colon-start == 4 { // a server log's 10/Oct/2000:13:55:36
		return colon + 1
	}
	return start
}

// dateFields holds the parts of a date as they were written.
type dateFields struct {
	numbers, digits [3]int
	n               int
	separators      [2]byte // the first character after each of the first two numbers
	month           int     // from a name
	period          byte    // the letter that marks a half-year, a quarter, a month or a week, or 'y' for a whole year
}

func (f *dateFields) lex(s string) bool {
	for s != "" {
		switch digits, letters := digitRun(s), letterRun(s); {
		case digits > 4, digits > 0 && f.n == len(f.numbers):
			return false
		case digits > 0:
			f.numbers[f.n], f.digits[f.n] = atoi(s[:digits]), digits
			if s = s[digits:]; s != "" && f.n < len(f.separators) {
				f.separators[f.n] = s[0]
			}
			f.n++
		case letters > 0 && f.takeWord(strings.ToLower(s[:letters])):
			s = s[letters:]
		case strings.IndexByte(" -/.,'", s[0]) >= 0 && (f.n+f.month > 0 || s[0] != '-'):
			s = s[1:]
		default:
			return false
		}
	}
	return true
}

func (f *dateFields) takeWord(word string) bool {
	switch word {
	case "q", "w", "m":
		f.period = word[0]
		return true
	case "h", "s":
		f.period = 'h'
		return true
	case "jj", "hj", "kw", "mm": // as Statistics Netherlands writes them, after the year
		f.period = map[string]byte{"jj": 'y', "hj": 'h', "kw": 'q', "mm": 'm'}[word]
		return f.n == 1 && f.digits[0] == 4 && f.separators[0] != '-' && f.separators[0] != ' '
	case "st", "nd", "rd", "th", "of", "de", "at", "年", "月", "日", "년", "월", "일":
		return true
	}
	if month := Month(word); month > 0 && f.month == 0 {
		f.month = month
		return true
	}
	return f.n == 0 && plain.Listed(word, "mon tue tues wed thu thur thurs fri sat sun "+
		"monday tuesday wednesday thursday friday saturday sunday")
}

// Month returns the number of the month that a lower-case word names in English, German, French or Spanish, or 0.
func Month(word string) int {
	switch word {
	case "jan", "january", "januar", "janv", "janvier", "ene", "enero":
		return 1
	case "feb", "february", "februar", "févr", "février", "febrero":
		return 2
	case "mar", "march", "mär", "mrz", "märz", "mars", "marzo":
		return 3
	case "apr", "april", "avr", "avril", "abr", "abril":
		return 4
	case "may", "mai", "mayo":
		return 5
	case "jun", "june", "juni", "juin", "junio":
		return 6
	case "jul", "july", "juli", "juil", "juillet", "julio":
		return 7
	case "aug", "august", "août", "ago", "agosto":
		return 8
	case "sep", "sept", "september", "septembre", "septiembre":
		return 9
	case "oct", "october", "okt", "oktober", "octobre", "octubre":
		return 10
	case "nov", "november", "novembre", "noviembre":
		return 11
	case "dec", "december", "dez", "dezember", "déc", "décembre", "dic", "diciembre":
		return 12
	}
	return 0
}

func (f *dateFields) assemble(d *Date) bool {
	switch {
	case f.month > 0:
		return f.period == 0 && f.assembleNamed(d)
	case f.n == 2:
		return f.assemblePeriod(d)
	case f.n != 3 || f.period != 0 || f.digits[1] > 2:
		return false
	}
	d.fields = f.numbers
	ideographs := f.separators[0] >= 0x80
	if !ideographs && (f.separators[0] != f.separators[1] || strings.IndexByte("-/. ", f.separators[0]) < 0) {
		return false
	}
	if f.digits[0] == 4 {
		return f.digits[2] <= 2 && (f.separators[0] != ' ' || f.digits == [3]int{4, 2, 2})
	}
	d.Open, d.ShortYear = true, f.digits[2] == 2
	return f.digits[0] <= 2 && (f.digits[2] == 4 || d.ShortYear) && f.separators[0] != ' '
}

// assembleNamed reads 31 Jan 2024, Jan 31 24, 2024 Jan 31, Jan 2024 and Jan-24.
func (f *dateFields) assembleNamed(d *Date) bool {
	year, day := f.n-1, 0
	switch {
	case f.n == 1 && (f.digits[0] == 4 || f.separators[0] == 0):
		d.fields[2], d.Period = 1, CalendarMonth
	case f.n != 2:
		return false
	case f.digits[0] == 4:
		year, day = 0, 1
		fallthrough
	default:
		d.fields[2] = f.numbers[day]
	}
	d.fields[0], d.fields[1], d.ShortYear = f.numbers[year], f.month, f.digits[year] == 2
	return f.digits[year] == 4 || d.ShortYear
}

// assemblePeriod reads 2024-01, 01/2024, 2024M01, 2024Q1, Q1 2024, 2024-S1, 2024H1, 2024MM01 and 2024-W05.
func (f *dateFields) assemblePeriod(d *Date) bool {
	year, k := f.numbers[0], f.numbers[1]
	if f.digits[0] != 4 {
		year, k = k, year
	}
	if year < 1000 || year > 2999 || (k == 0) != (f.period == 'y') || min(f.digits[0], f.digits[1]) > 2 {
		return false
	}
	d.Period = CalendarMonth
	switch f.period {
	case 'y':
		k, d.Period = 1, Year
	case 'h':
		k, d.Period = 6*k-5, HalfYear
	case 'q':
		k, d.Period = 3*k-2, Quarter
	case 'w':
		d.Period = Week
		var ok bool
		d.fields, ok = weekDate(year, k, 1)
		return ok
	case 0:
		if c := f.separators[0]; c != '-' && c != '/' && c < 0x80 {
			return false
		}
	}
	d.fields = [3]int{year, k, 1}
	return true
}

// FromSerial converts a spreadsheet's count of days to seconds since 1970, to the millisecond.
func FromSerial(days float64) float64 {
	const daysTo1970 = 25569
	return math.Round((days-daysTo1970)*86400e3) / 1e3
}
