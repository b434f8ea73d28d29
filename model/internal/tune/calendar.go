package tune

import (
	"fmt"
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
	{"1 + daysleft(%[1]s)", 3, data.Day, data.Month, func(back int) string {
		if back == 1 {
			return "the month's last day"
		}
		return "the month's " + humanize.Ordinal(back) + " last day"
	}},
	{"100*month(%[1]s) + day(%[1]s)", 14, data.Week, data.Year, func(key int) string { return fmt.Sprintf("%d %v", key%100, time.Month(key/100)) }},
	{"week(%[1]s)", 2, data.Week, data.Year, func(week int) string { return fmt.Sprintf("week %d", week) }},
	{"10*ceil(day(%[1]s)/7) + weekday(%[1]s)", 1, data.Day, data.Month, func(key int) string { return nthWeekday(key) + " of the month" }},
	{"100*month(%[1]s) + 10*ceil(day(%[1]s)/7) + weekday(%[1]s)", 1, data.Day, data.Year, func(key int) string {
		return nthWeekday(key) + " of " + time.Month(key/100).String()
	}},
	{"(daysleft(%[1]s) < 7)*(100*month(%[1]s) + weekday(%[1]s))", 1, data.Day, data.Year, func(key int) string {
		return fmt.Sprintf("the last %v of %v", time.Weekday(key%10%7), time.Month(key/100))
	}},
	{"(weekday(%[1]s) <= 5)*(day(%[1]s) <= 1 + 2*(weekday(%[1]s) == 1))", 1, data.Day, data.Month, func(int) string { return "the month's first working day" }},
	{"(weekday(%[1]s) <= 5)*(daysleft(%[1]s) <= 2*(weekday(%[1]s) == 5))", 1, data.Day, data.Month, func(int) string { return "the month's last working day" }},
}

func nthWeekday(key int) string {
	return fmt.Sprintf("the %s %v", humanize.Ordinal(key/10%10), time.Weekday(key%10%7))
}

// calendarIndicators returns a family for each key that the series is fine enough to show.
func (s *screening) calendarIndicators(step float64) (families []*indicators) {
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
		for i, at := range s.times {
			values[i] = of.At(s.time.Zone.Wall(at))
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
			return fmt.Sprintf("%[1]s >= %[2]d and %[1]s <= %[3]d", formula, from, to), key.name(from) + " to " + key.name(to)
		}
		families = append(families, f)
	}
	return families
}
