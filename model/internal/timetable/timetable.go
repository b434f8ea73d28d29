// Package timetable learns when a series has its rows: on which days, and at which times of those days.
//
// Days recur in a cycle, such as the week, or have a name in the month, such as the last working day. Of all such rules, the
// one that describes the series most briefly is taken, and a later one takes over if that is briefer still.
package timetable

import (
	"iter"
	"math"
	"slices"

	"regpath/internal/clock"
)

const daySeconds = 24 * 60 * 60

// split returns the day of a wall time, and the seconds after its midnight.
func split(wall int64) (day, second int) {
	second = int((wall%daySeconds + daySeconds) % daySeconds)
	return int((wall - int64(second)) / daySeconds), second
}

func join(day, second int) int64 { return int64(day)*daySeconds + int64(second) }

// A Timetable is the times at which a series has rows, on a zone's clock. It is immutable.
type Timetable struct {
	// Since is the instant from which the series has kept to it, as far as that was looked into.
	Since float64
	// Changed is whether it kept to another before that.
	Changed bool

	earliest float64
	zone     clock.Zone
	days     dayRule
	hours    hourRule
}

// Learn returns the timetable that best describes the latest of some rising instants, or nil if nothing in them recurs.
// That may still describe them badly.
func Learn(instants []float64, zone clock.Zone) *Timetable {
	var walls []int64
	var days []int
	for _, at := range slices.Backward(instants) {
		wall := int64(math.Round(zone.Wall(at)))
		day, _ := split(wall)
		if len(walls) > 0 && wall >= walls[len(walls)-1] { // the clock was put back
			continue
		}
		if len(days) == 0 || day != days[len(days)-1] {
			if len(days) > 0 && isEnough(len(days), days[0]-day) {
				break
			}
			days = append(days, day)
		}
		walls = append(walls, wall)
	}
	if len(days) < 2 {
		return nil
	}
	slices.Reverse(walls)
	slices.Reverse(days)
	hours, since, changed := learnHours(walls)
	if hours == nil {
		return nil
	}
	rule, day := learnDays(days)
	if day > days[0] && join(day, 0) > since {
		since, changed = join(day, 0), true
	}
	return &Timetable{zone.Instant(float64(since)), changed, zone.Instant(float64(walls[0])), zone, rule, *hours}
}

// isEnough reports whether so many days with rows, over a span of days, are all that is worth looking at: some years show
// the holidays, and a rare series gets longer to show its rule.
func isEnough(days, span int) bool {
	const year = 366
	return span > 6*year && days >= 40 || span > 200*year
}

// Foretells reports, for each step between some rising instants, whether it is the one that the timetable takes.
// It never is among those that were too early to be learned from.
func (t *Timetable) Foretells(instants []float64) []bool {
	right := make([]bool, len(instants)-1)
	wall := func(i int) (day, second int) { return split(int64(math.Round(t.zone.Wall(instants[i])))) }
	start, _ := slices.BinarySearch(instants, t.earliest)
	if start >= len(right) {
		return right
	}
	first, _ := wall(start)
	last, _ := wall(len(right))
	due := t.days.due(stretchOf(first-1, last-first+3)) // a clock may be put back past midnight
	nextDay, nextSecond := wall(start)
	for i := start; i < len(right); i++ {
		day, second := nextDay, nextSecond
		nextDay, nextSecond = wall(i + 1)
		for ; day <= nextDay; day, second = day+1, -1 {
			times := t.hours[weekday(day)]
			if k, _ := slices.BinarySearch(times, second+1); due[day-first+1] && k < len(times) {
				right[i] = day == nextDay && times[k] == nextSecond
				break
			}
		}
	}
	return right
}

// Monthly reports whether the timetable names days of the month, and does not count them off in a cycle.
func (t *Timetable) Monthly() bool { return t.days.cycle == nil }

// daysFrom yields each day that has rows, from one on, with their times. It ends only if centuries go by without any.
func (t *Timetable) daysFrom(first int) iter.Seq2[int, []int] {
	const batch, longestWait = 1024, 400 * 366
	return func(yield func(int, []int) bool) {
		for start, latest := first, first; start-latest < longestWait; start += batch {
			for i, due := range t.days.due(stretchOf(start, batch)) {
				times := t.hours[weekday(start+i)]
				if !due || times == nil {
					continue
				}
				if latest = start + i; !yield(latest, times) {
					return
				}
			}
		}
	}
}

// After yields the timetable's instants after one. A time that the clock skips is left out, unless its day has no other.
func (t *Timetable) After(instant float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		last := instant
		first, _ := split(int64(math.Floor(t.zone.Wall(last))))
		for day, times := range t.daysFrom(first) {
			for _, second := range times {
				wall := float64(join(day, second))
				at := t.zone.Instant(wall)
				if at <= last || len(times) > 1 && t.zone.Wall(at) != wall {
					continue
				}
				if last = at; !yield(at) {
					return
				}
			}
		}
	}
}

// Pace returns the mean step in the long run.
func (t *Timetable) Pace() float64 {
	const enough = 1000
	start, _ := split(int64(t.Since))
	var first, last, days, rows int
	for day, times := range t.daysFrom(start) {
		if last, days = day, days+1; days == 1 {
			first = day
		} else if rows += len(times); days > enough {
			break
		}
	}
	return float64(last-first) * daySeconds / float64(max(rows, 1))
}
