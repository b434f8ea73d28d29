package timetable

import (
	"slices"
	"time"
)

// This file holds the calendar: its months, and the ways in which people name a day of one. Days are counted from 1970.

const week = 7

func mod(a, n int) int {
	if a %= n; a < 0 {
		return a + n
	}
	return a
}

func weekday(day int) time.Weekday { return time.Weekday(mod(day+int(time.Thursday), week)) }

// A month has a number, counted from January of the year 0, and a first and a last day.
type month struct{ number, first, last int }

func monthNumbered(number int) month {
	first := func(number int) int {
		return int(time.Date(0, time.Month(number+1), 1, 0, 0, 0, 0, time.UTC).Unix() / daySeconds)
	}
	return month{number, first(number), first(number+1) - 1}
}

func monthOf(day int) month {
	year, name, _ := time.Unix(int64(day)*daySeconds, 0).UTC().Date()
	return monthNumbered(12*year + int(name) - 1)
}

// monthsAbout returns the months from one day to another, and one more at each end.
func monthsAbout(first, last int) (months []month) {
	for number, end := monthOf(first).number-1, monthOf(last).number+1; number <= end; number++ {
		months = append(months, monthNumbered(number))
	}
	return months
}

// A season says which months are open, in a cycle of them. The zero season is always open.
type season []bool

func (s season) has(m month) bool { return s == nil || s[mod(m.number, len(s))] }

// A kind is the days that count: all, the Fridays or the working days.
type kind struct {
	weekdays [week]bool
	// newYear is whether 1 January is left out.
	newYear bool
}

// between returns the kind of the days from one day of the week to another.
func between(first, last time.Weekday) (k kind) {
	for day := first; day <= last; day++ {
		k.weekdays[day] = true
	}
	return k
}

func (k kind) has(day int, m month) bool {
	return k.weekdays[weekday(day)] && (!k.newYear || day != m.first || mod(m.number, 12) != 0)
}

// A dayName picks a day in each month. It starts at a date, goes forwards or backwards, and takes the nth day of a kind.
// The last working day starts at 31 and goes back, and the second Tuesday starts at 1 and goes forwards.
type dayName struct {
	date, direction, nth int
	kind                 kind
}

// in returns the day, which may lie in a neighbouring month. A date that the month lacks is its last.
func (n dayName) in(m month) int {
	day := min(m.first+n.date-1, m.last)
	for left := n.nth; ; day += n.direction {
		if n.kind.has(day, m) {
			if left--; left == 0 {
				return day
			}
		}
	}
}

const forwards, backwards, lastDate = 1, -1, 31

// plainNames returns the dates, and then the likes of the second Tuesday and the last Friday.
func plainNames() (names []dayName) {
	for date := lastDate; date >= 1; date-- {
		names = append(names, dayName{date, forwards, 1, between(time.Sunday, time.Saturday)})
	}
	for day := range time.Weekday(week) {
		names = append(names, dayName{lastDate, backwards, 1, between(day, day)})
		for nth := range 4 {
			names = append(names, dayName{1 + week*nth, forwards, 1, between(day, day)})
		}
	}
	return names
}

// allNames returns every name, the plainest first. It adds days that are counted from an end, and dates that move to a working day.
func allNames() []dayName {
	const furthest = 10
	names, office := plainNames(), between(time.Monday, time.Friday)
	working := []kind{office, {office.weekdays, true}, between(time.Monday, time.Saturday), between(time.Sunday, time.Thursday)}
	for _, k := range slices.Concat([]kind{between(time.Sunday, time.Saturday)}, working) {
		for nth := 1; nth <= furthest; nth++ {
			names = append(names, dayName{lastDate, backwards, nth, k}, dayName{1, forwards, nth, k})
		}
	}
	for _, k := range slices.DeleteFunc(working, func(k kind) bool { return k.newYear }) {
		for date := 1; date <= lastDate; date++ {
			names = append(names, dayName{date, backwards, 1, k}, dayName{date, forwards, 1, k})
		}
	}
	return names
}

// A namedDay comes in each month of a season.
type namedDay struct {
	dayName
	season season
}

// yearly returns each name in each month of the year.
func yearly(names []dayName) (days []namedDay) {
	var seasons [12]season
	for i := range seasons {
		seasons[i] = make(season, 12)
		seasons[i][i] = true
	}
	for _, name := range names {
		for _, s := range seasons {
			days = append(days, namedDay{name, s})
		}
	}
	return days
}

// each calls do with the day of each month that has one.
func (n namedDay) each(months []month, do func(day int)) {
	for _, m := range months {
		if n.season.has(m) {
			do(n.in(m))
		}
	}
}
