package tune

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/data"
)

// This file lists the calendar effects that a series might have.

// A calendarKey numbers the days in one of the ways by which things recur.
type calendarKey struct {
	// formula gives the key of a date, which %[1]s stands for, or 0 if it has none.
	formula string
	// longest is the most keys that an effect lasts for, and step the longest step of a series that shows them.
	longest int
	step    float64
	// cycle is the time after which they come round again.
	cycle float64
	name  func(key int) string
}

var calendarKeys = []calendarKey{
	{"weekday(%[1]s)", 3, data.Day / 4, data.Week, func(day int) string { return time.Weekday(day % 7).String() }},
	{"day(%[1]s)", 3, data.Day, data.Month, func(day int) string { return "the " + humanize.Ordinal(day) + " of the month" }},
	{daysFromEnd, 3, data.Day, data.Month, func(back int) string {
		if back == 1 {
			return "the month's last day"
		}
		return "the month's " + humanize.Ordinal(back) + " last day"
	}},
	{"100*month(%[1]s) + day(%[1]s)", 14, data.Week, data.Year, func(key int) string { return fmt.Sprintf("%d %v", key%100, time.Month(key/100)) }},
	{"month(%[1]s)", 1, data.Month, data.Year, func(month int) string { return "each " + time.Month(month).String() }},
	{"week(%[1]s)", 2, data.Week, data.Year, func(week int) string { return fmt.Sprintf("week %d", week) }},
	{"10*ceil(day(%[1]s)/7) + weekday(%[1]s)", 1, data.Day, data.Month, func(key int) string { return nthWeekday(key) + " of the month" }},
	{"100*month(%[1]s) + 10*ceil(day(%[1]s)/7) + weekday(%[1]s)", 1, data.Day, data.Year, func(key int) string {
		return nthWeekday(key) + " of " + time.Month(key/100).String()
	}},
	{"(daysleft(%[1]s) < 7)*(100*month(%[1]s) + weekday(%[1]s))", 1, data.Day, data.Year, func(key int) string {
		return fmt.Sprintf("the last %v of %v", time.Weekday(key%10%7), time.Month(key/100))
	}},
	{firstWorkingDay, 1, data.Day, data.Month, func(int) string { return "the month's first working day" }},
	{lastWorkingDay, 1, data.Day, data.Month, func(int) string { return "the month's last working day" }},
	{"100*" + monthOfQuarter + " + day(%[1]s)", 3, data.Day, quarter, func(key int) string { return "the " + humanize.Ordinal(key%100) + ofQuarter(key/100) }},
	{"(daysleft(%[1]s) == 0)*" + monthOfQuarter, 1, data.Day, quarter, func(month int) string { return "the last day" + ofQuarter(month) }},
	{firstWorkingDay + "*" + monthOfQuarter, 1, data.Day, quarter, func(month int) string { return "the first working day" + ofQuarter(month) }},
	{lastWorkingDay + "*" + monthOfQuarter, 1, data.Day, quarter, func(month int) string { return "the last working day" + ofQuarter(month) }},
	payday(0, true), payday(1, true), payday(2, true), payday(0, false), payday(1, false), payday(2, false),
}

const (
	quarter         = 3 * data.Month
	daysFromEnd     = "1 + daysleft(%[1]s)"
	monthOfQuarter  = "(month(%[1]s) - 3*floor((month(%[1]s) - 1)/3))"
	firstWorkingDay = "(weekday(%[1]s) <= 5)*(day(%[1]s) <= 1 + 2*(weekday(%[1]s) == 1))"
	lastWorkingDay  = "(weekday(%[1]s) <= 5)*(daysleft(%[1]s) <= 2*(weekday(%[1]s) == 5))"
)

func ofQuarter(month int) string { return " of each quarter's " + humanize.Ordinal(month) + " month" }

// payday returns the key of the days of the month that a weekend moves to the Friday before, or else to the Monday after.
// One day may then stand for three, so a key has only those that leave some remainder when divided by three.
func payday(remainder int, early bool) calendarKey {
	round, weekday, name := "floor", 1, " of the month, or the Monday after"
	if early {
		round, weekday, name = "ceil", 5, " of the month, or the Friday before"
	}
	due := fmt.Sprintf("(3*%s((day(%%[1]s) - %d)/3) + %[2]d)", round, remainder)
	formula := fmt.Sprintf("(weekday(%%[1]s) <= 5)*(abs(%s - day(%%[1]s)) <= 2*(weekday(%%[1]s) == %d))*%[1]s", due, weekday)
	return calendarKey{formula, 1, data.Day, data.Month, func(day int) string { return "the " + humanize.Ordinal(day) + name }}
}

func nthWeekday(key int) string {
	return fmt.Sprintf("the %s %v", humanize.Ordinal(key/10%10), time.Weekday(key%10%7))
}

// calendarIndicators returns a family for each key that the series is fine enough to show.
func (s *screening) calendarIndicators(step float64) (families []*indicators) {
	days := make([]float64, len(s.times))
	for i, at := range s.times {
		days[i] = math.Floor(s.time.Zone.Wall(at) / data.Day)
	}
	for _, key := range calendarKeys {
		if s.time.Kind != datasets.Time || step > 1.5*key.step || s.time.Max-s.time.Min < data.Month {
			continue
		}
		formula := fmt.Sprintf(key.formula, expr.Quote(s.time.Name))
		of, err := expr.Parse(formula)
		if err != nil {
			panic(err) // the program itself has spelled it
		}
		values := make([]float64, len(s.times))
		for i, day := range days {
			if i > 0 && day == days[i-1] {
				values[i] = values[i-1]
			} else {
				values[i] = max(of.At(day*data.Day), 0)
			}
		}
		seen := slices.Compact(slices.Sorted(slices.Values(values)))
		f := &indicators{kind: calendarEffect, cycle: key.cycle, keys: make([]int, len(values)), spans: runs(len(seen), key.longest)}
		f.spans = slices.DeleteFunc(f.spans, func(s span) bool { return seen[s.from] == 0 })
		for i, v := range values {
			f.keys[i], _ = slices.BinarySearch(seen, v)
		}
		f.spell = func(lo, hi int) (condition, name string) {
			from, to := int(seen[lo]), int(seen[hi])
			if lo == hi {
				return fmt.Sprintf("%s == %d", formula, from), key.name(from)
			}
			ends := []string{key.name(from), key.name(to)}
			if key.formula == daysFromEnd {
				slices.Reverse(ends)
			}
			return fmt.Sprintf("%[1]s >= %[2]d and %[1]s <= %[3]d", formula, from, to), ends[0] + " to " + ends[1]
		}
		families = append(families, f)
	}
	return families
}
