package data

import (
	"iter"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/internal/clock"
)

// This file carries a series on by even steps.

// alike reports whether a step is all but the usual one. Steps that were rounded to be written, or are months, vary a little.
func alike(step, usual float64) bool { return math.Abs(step/usual-1) <= 0.11 }

func stepsBetween(values []float64) []float64 {
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = values[i+1] - values[i]
	}
	return steps
}

// medianStep returns the median of some steps, the lower of two.
func medianStep(steps []float64) float64 {
	return slices.Sorted(slices.Values(steps))[(len(steps)-1)/2]
}

// usualStep returns the step that most are like. If there is none, it returns the median.
func usualStep(steps []float64) (_ float64, regular bool) {
	median := medianStep(steps)
	usual := slices.DeleteFunc(slices.Sorted(slices.Values(steps)), func(step float64) bool { return !alike(step, median) })
	if regular = isMost(len(usual), len(steps)); regular && usual[len(usual)/10] != usual[len(usual)*9/10] {
		return stat.Mean(usual, nil), true
	}
	return median, regular
}

// lastChange returns the place from which regular steps have given way to others, or to none, and otherwise 0.
func lastChange(steps []float64) (place int) {
	const leastLead = 6
	if len(steps) < 3*leastLead {
		return 0
	}
	newer := medianStep(steps[len(steps)-2*leastLead+1:])
	older, _ := usualStep(steps)
	held := candidate{right: make([]bool, len(steps))}
	lead, most := 0, leastLead-1
	for i, step := range slices.Backward(steps) {
		if held.right[i] = alike(step, older); held.right[i] {
			lead--
		} else if alike(step, newer) {
			lead++
		}
		if lead > most {
			place, most = i, lead
		}
	}
	isRegular := func(steps []float64) bool {
		_, regular := usualStep(steps)
		return regular
	}
	if place > 0 && isRegular(steps[:place]) && isRegular(steps[place:]) {
		return place
	}
	if isRegular(steps) && held.hasLapsed() {
		return len(steps) - recentSteps
	}
	return 0
}

// evenSteps returns the cadence that repeats the usual step of some rising values. It foretells only steps of just that length.
func evenSteps(input Variable, values []float64) candidate {
	const latest = 1000
	c := candidate{Cadence: Cadence{Step: 1, Pace: 1, last: values[len(values)-1], schedule: stride{step: 1}}}
	all := stepsBetween(values)
	if len(all) == 0 {
		return c
	}
	steps := all[max(len(all)-latest, 0):]
	if place := lastChange(steps); place > 0 {
		steps = steps[place:]
		c.start, c.sinceChange = len(all)-len(steps), len(steps)+1
	}
	c.Step, c.Regular = usualStep(steps)
	for _, step := range all {
		c.right = append(c.right, math.Abs(step/c.Step-1) < 1e-6)
	}
	c.schedule = stride{step: c.Step}
	if input.Kind == datasets.Time && (c.Step > Day || alike(c.Step, Day)) {
		c.followCalendar(input.Zone, values[len(all)-len(steps):])
	}
	c.Pace = c.Step
	return c
}

// followCalendar makes whole days of a step between dates that have one time of day, and whole months of one that is near them.
func (c *Cadence) followCalendar(zone clock.Zone, dates []float64) {
	if months := math.Round(c.Step / Month); c.Regular && months >= 1 && math.Abs(c.Step/Month-months) < 0.03 {
		c.Step = months * Month
		c.schedule = stride{c.Step, int(months), zone}
	} else if atOneHour(zone, dates) {
		c.Step = Day * math.Round(c.Step/Day)
		c.schedule = stride{c.Step, 0, zone}
	}
}

// atOneHour reports whether some times all have the same time of day.
func atOneHour(zone clock.Zone, times []float64) bool {
	first := zone.Wall(times[0])
	return !slices.ContainsFunc(times, func(at float64) bool { return math.Mod(zone.Wall(at)-first, Day) != 0 })
}

// A stride repeats one step on a clock. If months is not 0, the step stands for so many of the calendar's.
type stride struct {
	step   float64
	months int
	zone   clock.Zone
}

func (s stride) after(last float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		for steps := 1; yield(s.zone.Instant(s.move(s.zone.Wall(last), steps))); {
			steps++
		}
	}
}

func (s stride) move(from float64, steps int) float64 {
	if s.months > 0 {
		return monthsOn(from, steps*s.months)
	}
	v := from + float64(steps)*s.step
	grain := math.Pow10(9 - int(math.Floor(math.Log10(s.step)))) // which clears what rounding has left
	if short := math.Round(v*grain) / grain; math.Abs(v*grain) < 1e15 && !math.IsNaN(short) {
		return short
	}
	return v
}

// slack is the share of a step by which a span may fall short of it.
const slack = 0.01

func (s stride) within(_, span, _ float64) int { return int(min(span/s.step+slack, MostSteps+1)) }

// monthsOn moves a wall time by some months. A date that the month lacks becomes its last.
func monthsOn(wall float64, months int) float64 {
	from := time.Unix(int64(math.Floor(wall)), 0).UTC()
	first := from.AddDate(0, 0, 1-from.Day()).AddDate(0, months, 0)
	return float64(first.AddDate(0, 0, min(from.Day(), first.AddDate(0, 1, -1).Day())-1).Unix())
}
