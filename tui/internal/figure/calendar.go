package figure

import (
	"math"
	"strconv"
	"time"

	"regpath/internal/clock"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// timeTicks labels round moments of the calendar on the axis' clock. Where the labels
// alone would leave the date open, the first one completes it.
func timeTicks(a Axis, limit int) []Tick {
	const latest = 1e4 * 366 * day
	if math.Abs(a.Min) > latest || math.Abs(a.Max) > latest {
		return linearTicks(a, limit, 0)
	}
	if a.Max-a.Min < 2 {
		ticks := linearTicks(a, limit, 0)
		for i, tick := range ticks {
			ticks[i].Label = a.Zone.Time(tick.Value).Format("15:04:05.999999")
		}
		return ticks
	}
	// Steps of up to an hour stay even when the clock is changed. Longer ones follow it.
	steady := clock.Fixed(int(a.Zone.Offset(a.Min)))
	for _, step := range [...]float64{
		1, 2, 5, 15, 30, minute, 2 * minute, 5 * minute, 15 * minute, 30 * minute,
		hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day,
	} {
		pace := a.Zone
		if step <= hour {
			pace = steady
		}
		if first, count := multiples(pace.Wall(a.Min), pace.Wall(a.Max), step); count <= limit {
			return clockTicks(a.Zone, pace, first*step, step, count)
		}
	}
	from, to := monthOf(a.Zone.Wall(a.Min)-1)+1, monthOf(a.Zone.Wall(a.Max))
	for _, step := range [...]float64{1, 2, 3, 6} {
		if first, count := multiples(from, to, step); count <= limit {
			return monthTicks(a.Zone, int(first*step), int(step), count)
		}
	}
	for years := range roundSteps(1) {
		if first, count := multiples(from, to, 12*years); count <= limit {
			return monthTicks(a.Zone, int(first*12*years), int(12*years), count)
		}
	}
	return nil
}

// monthOf counts the months from the start of year 0 to a moment.
func monthOf(seconds float64) float64 {
	year, month, _ := time.Unix(int64(math.Ceil(seconds)), 0).UTC().Date()
	return float64(12*year + int(month) - 1)
}

// clockTicks takes steps by one clock, and labels them by another.
func clockTicks(shown, pace clock.Zone, first, step float64, count int) []Tick {
	ticks := make([]Tick, max(count, 0))
	for i := range ticks {
		at := pace.Instant(first + float64(i)*step)
		layout := "15:04"
		switch {
		case step >= day && i == 0:
			layout = "Jan 2 2006"
		case step >= day || math.Mod(shown.Wall(at), day) == 0:
			layout = "Jan 2"
		case step < minute:
			layout = "15:04:05"
		case i == 0:
			layout = "Jan 2 15:04"
		}
		ticks[i] = Tick{at, shown.Time(at).Format(layout)}
	}
	return ticks
}

func monthTicks(zone clock.Zone, first, step, count int) []Tick {
	ticks := make([]Tick, count)
	for i := range ticks {
		at := time.Date(0, time.Month(first+i*step+1), 1, 0, 0, 0, 0, time.UTC)
		label := at.Format("Jan")
		switch {
		case at.Month() == time.January:
			label = strconv.Itoa(at.Year())
		case i == 0:
			label = at.Format("Jan 2006")
		}
		ticks[i] = Tick{zone.Instant(float64(at.Unix())), label}
	}
	return ticks
}
