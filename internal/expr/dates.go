package expr

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"regpath/internal/clock"
)

// This file holds the dates that are written in an expression, and the functions of a date. Both go by a column's clock.

var datePattern = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?([T ]\d\d?:\d\d(:\d\d)?(Z|[-+]\d\d:\d\d)?)?\b`)

// A date is a day or a moment as it was written. Unless it has a zone of its own, it is a wall time.
type date struct {
	time.Time
	zoned bool
}

func parseDate(text string) (*date, bool) {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range [...]string{"2006-1-2", "2006-1-2T15:04", "2006-1-2T15:04:05"} {
		for _, zone := range [...]string{"", "Z07:00"} {
			if moment, err := time.Parse(layout+zone, text); err == nil {
				return &date{moment, zone != ""}, true
			}
		}
	}
	return nil, false
}

// String returns the canonical spelling.
func (d *date) String() string {
	if d.zoned {
		return d.Format(time.RFC3339)
	}
	return strings.TrimSuffix(d.Format("2006-01-02T15:04:05"), "T00:00:00")
}

// on returns the instant that the date is on a clock.
func (d *date) on(zone clock.Zone) float64 {
	if d.zoned {
		return float64(d.Unix())
	}
	return zone.Instant(float64(d.Unix()))
}

var ofDate = map[string]func(time.Time) int{
	"year":  time.Time.Year,
	"month": func(t time.Time) int { return int(t.Month()) },
	"week":  isoWeek,
	"day":   time.Time.Day,
	"daysleft": func(t time.Time) int {
		return time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day() - t.Day()
	},
	"weekday": func(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 },
	"hour":    time.Time.Hour,
}

func isoWeek(t time.Time) int {
	_, week := t.ISOWeek()
	return week
}

func datePart(of func(time.Time) int, zone clock.Zone) func(float64) float64 {
	return func(seconds float64) float64 {
		if !(math.Abs(seconds) < 1e15) {
			return math.NaN()
		}
		return float64(of(time.Unix(int64(math.Floor(zone.Wall(seconds))), 0).UTC()))
	}
}

// WithDates returns a copy of e in which quoted text that spells a date is that date, unless it names a column.
func (e *Expr) WithDates(isColumn func(name string) bool) *Expr {
	out := *e
	if e.column != nil && e.quoted && !isColumn(*e.column) {
		if d, ok := parseDate(*e.column); ok {
			out.column, out.date, out.value = nil, d, d.on(clock.Zone{})
		}
	}
	out.args = slices.Clone(e.args)
	for i, arg := range e.args {
		out.args[i] = arg.WithDates(isColumn)
	}
	return &out
}

// Zones holds the zone of each column of times, by the name that an expression has for it.
type Zones map[string]clock.Zone

// On returns a copy of e in which each date, and each function of one, goes by the clock of the nearest column of times.
func (e *Expr) On(zones Zones) *Expr { return e.on(zones, clock.Zone{}) }

func (e *Expr) on(zones Zones, zone clock.Zone) *Expr {
	if own, ok := e.zone(zones); ok {
		zone = own
	}
	out := *e
	if e.date != nil {
		out.value = e.date.on(zone)
	} else if of := ofDate[e.text]; of != nil && e.unary != nil {
		out.unary = datePart(of, zone)
	}
	out.args = slices.Clone(e.args)
	for i, arg := range e.args {
		out.args[i] = arg.on(zones, zone)
	}
	return &out
}

// zone returns that of the first column of times that e reads.
func (e *Expr) zone(zones Zones) (zone clock.Zone, ok bool) {
	if e.column != nil {
		zone, ok = zones[*e.column]
	}
	for i := 0; i < len(e.args) && !ok; i++ {
		zone, ok = e.args[i].zone(zones)
	}
	return zone, ok
}

// Recurs reports whether e reads a part of the calendar that comes round again, as the month does and the year does not.
func (e *Expr) Recurs() bool {
	return e.unary != nil && ofDate[e.text] != nil && e.text != "year" || slices.ContainsFunc(e.args, (*Expr).Recurs)
}

// Jumps reports whether e holds a condition or a part of a date, which are level between jumps.
func (e *Expr) Jumps() bool {
	return e.level >= compared || e.unary != nil && ofDate[e.text] != nil || slices.ContainsFunc(e.args, (*Expr).Jumps)
}
