package cell

import (
	"strings"
	"time"
)

// parseISO reads the dates of ISO 8601, with or without their separators, a time and a zone:
// 2024-01-31, the ordinal 2024-031 and the week's 2024-W05-3. Digits alone are a number, and no date.
func parseISO(s string) (d Date, ok bool) {
	var rest string
	if d.fields, rest, ok = cutISODate(s); !ok || rest == "" {
		if n := len(s) - len("W05"); n > 0 && s[n] == 'W' {
			d.Period = Week
		}
		return d, ok && digitRun(s) < len(s)
	}
	if rest[0] == '/' { // pandas writes a week as its first and last days
		_, rest, ok = cutISODate(rest[1:])
		return d, ok && rest == ""
	}
	if strings.IndexByte("Tt _", rest[0]) < 0 {
		var after string
		d.Zone.Offset, after = CutOffset(rest)
		return d, after == "" && (rest == "Z" || len(rest) == len("+01:00") && rest[0] == '+')
	}
	if d.clock, d.Zone.Offset, s, ok = cutTime(rest[1:]); !ok || s != "" {
		// After a space, a bare 12 may as well be the next cell.
		d.clock, d.Zone.Offset, ok = parseISOTime(rest[1:])
		ok = ok && (rest[0] != ' ' || digitRun(rest[1:]) >= 4 && !strings.Contains(rest, "."))
	}
	return d, ok
}

// cutISODate takes a date from the start of s, and returns its year, month and day.
func cutISODate(s string) (fields [3]int, rest string, ok bool) {
	n := digitRun(s)
	if n < 4 || len(s) < 7 {
		return fields, "", false
	}
	year := atoi(s[:4])
	rest, dashed := strings.CutPrefix(s[4:], "-")
	switch n = digitRun(rest); {
	case dashed && n == 2 && len(rest) >= 5 && rest[2] == '-' && digitRun(rest[3:]) == 2:
		return [3]int{year, atoi(rest[:2]), atoi(rest[3:5])}, rest[5:], true
	case !dashed && n == 4:
		return [3]int{year, atoi(rest[:2]), atoi(rest[2:4])}, rest[4:], true
	case year < 1500 || year > 2500: // 1234-005 is more likely a part's number
	case n == 3:
		fields, ok = ordinalDate(year, atoi(rest[:3]))
		return fields, rest[3:], ok
	case rest[0] == 'W' && digitRun(rest[1:]) >= 2:
		week, day := atoi(rest[1:3]), 1
		if rest = rest[3:]; digitRun(strings.TrimPrefix(rest, "-")) == 1 {
			rest = strings.TrimPrefix(rest, "-")
			day, rest = atoi(rest[:1]), rest[1:]
		}
		fields, ok = weekDate(year, week, day)
		return fields, rest, ok
	}
	return fields, "", false
}

// ordinalDate returns the year, month and day of a year's nth day, if it has one.
func ordinalDate(year, n int) ([3]int, bool) {
	y, month, day := time.Date(year, time.January, n, 0, 0, 0, 0, time.UTC).Date()
	return [3]int{y, int(month), day}, y == year
}

// Ordinal returns the seconds from 1970 UTC to the start of a year's nth day, if it has one.
func Ordinal(year, n int) (float64, bool) {
	return midnightOf(ordinalDate(year, n))
}

// WeekDay is like [Ordinal] for a day of a week.
func WeekDay(year, week, day int) (float64, bool) { return midnightOf(weekDate(year, week, day)) }

func midnightOf(fields [3]int, exists bool) (float64, bool) {
	at, ok := Midnight(fields[0], fields[1], fields[2])
	return at, ok && exists
}

// weekDate returns the year, month and day of a day of a week, if there is one.
// Weeks start on Monday, which is day 1, and the first holds 4 January.
func weekDate(year, week, day int) ([3]int, bool) {
	fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	at := fourth.AddDate(0, 0, 7*(week-1)+day-1-(int(fourth.Weekday())+6)%7)
	y, w := at.ISOWeek()
	return [3]int{at.Year(), int(at.Month()), at.Day()}, y == year && w == week
}

// parseISOTime reads 12, 1230, 123015 or 12:30, with any fraction of the last field and any zone.
func parseISOTime(s string) (seconds float64, offset Offset, ok bool) {
	unit := 0.0
	for _, next := range [...]float64{3600, 60, 1} {
		field := strings.TrimPrefix(s, ":")
		if digitRun(field) < 2 {
			break
		}
		n := atoi(field[:2])
		if next < 3600 && n > 59 {
			return 0, offset, false
		}
		seconds, unit, s = seconds+float64(n)*next, next, field[2:]
	}
	fraction, s := cutFraction(s)
	offset, s = CutOffset(s)
	seconds += fraction * unit
	return seconds, offset, unit > 0 && s == "" && seconds <= 24*3600
}
