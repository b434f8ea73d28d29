package data

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"regpath/internal/clock"
	"regpath/model/internal/timetable"
)

// This file carries a series of dates on by its timetable.

// timetables returns those that foretell most of the latest steps between some rising times, given the usual step. They are
// tried on the times' own clock, on UTC, which a machine may keep, and without the little that each time is early or late.
func timetables(zone clock.Zone, times []float64, step float64) (found []candidate) {
	try := func(zone clock.Zone, times []float64) {
		if c, ok := byTimetable(zone, times); ok {
			found = append(found, c)
		}
	}
	if try(zone, times); found != nil && !slices.Contains(found[0].right[found[0].start:], false) {
		return found
	}
	if zone.Varies() && step > Hour && !atOneHour(zone, times) {
		try(clock.UTC(), times)
	}
	if neat := punctual(zone, times, step); neat != nil && !slices.Equal(neat, times) {
		try(zone, neat)
	}
	return found
}

func byTimetable(zone clock.Zone, times []float64) (c candidate, regular bool) {
	t := timetable.Learn(times, zone)
	if t == nil {
		return c, false
	}
	c.start, _ = slices.BinarySearch(times[:len(times)-1], t.Since)
	c.right = t.Foretells(times)
	if !isMost(c.rightFrom(c.start), len(c.right)-c.start) || c.hasLapsed() {
		return c, false
	}
	c.Regular, c.last, c.schedule = true, times[len(times)-1], timetabled{t, zone}
	if t.Changed {
		c.sinceChange = len(times) - c.start
	}
	c.Step, c.Pace = c.timetableStep(zone, t.Monthly()), t.Pace()
	if math.Abs(c.Pace/c.Step-1) < slack {
		c.Pace = c.Step
	}
	return c, true
}

// timetableStep returns the usual one of the steps to come. Between named days that is whole months, or a part of one, if it can be.
func (c Cadence) timetableStep(zone clock.Zone, monthly bool) float64 {
	const ahead, apart = 480, 1.5
	walls := c.Next(ahead)
	for i, at := range walls {
		walls[i] = zone.Wall(at)
	}
	steps := stepsBetween(walls)
	median := medianStep(steps)
	if !monthly || median < Week {
		return median
	}
	mean := stat.Mean(slices.DeleteFunc(steps, func(step float64) bool { return max(step/median, median/step) > apart }), nil)
	for _, step := range []float64{Month * math.Round(mean/Month), Month / math.Round(Month/mean)} {
		if alike(mean, step) {
			return step
		}
	}
	return median
}

// punctual moves each time to the nearest on a round grid, such as the hours. It returns nil unless most are close to one.
func punctual(zone clock.Zone, times []float64, step float64) []float64 {
	grids := []float64{5, 10, 15, 20, 30, 60, 120, 300, 600, 900, 1200, 1800, Hour, 2 * Hour, 3 * Hour, 4 * Hour, 6 * Hour, 12 * Hour, Day}
	i := slices.IndexFunc(grids, func(grid float64) bool { return alike(min(step, Day), grid) })
	if i < 0 {
		return nil
	}
	const latest = 1000
	grid := grids[i]
	var angles []float64
	for _, at := range times[max(len(times)-latest, 0):] {
		angles = append(angles, 2*math.Pi*math.Mod(zone.Wall(at), grid)/grid)
	}
	unit := 1.0
	if grid >= 600 {
		unit = 60
	}
	phase := unit * math.Round(stat.CircularMean(angles, nil)*grid/(2*math.Pi)/unit)
	neat, near := make([]float64, len(times)), 0
	for i, at := range times {
		neat[i] = zone.Instant(phase + grid*math.Round((zone.Wall(at)-phase)/grid))
		if math.Abs(neat[i]-at) < grid/4 {
			near++
		}
	}
	if 10*near < 9*len(times) {
		return nil
	}
	return neat
}

// timetabled is a timetable as a schedule.
type timetabled struct {
	*timetable.Timetable
	zone clock.Zone
}

func (t timetabled) after(last float64) iter.Seq[float64] { return t.After(last) }

// within takes whole months for the calendar's if the days are named, and allows for the days by which those wander.
func (t timetabled) within(last, span, step float64) (steps int) {
	end := t.zone.Wall(last) + span + slack*step
	if months := math.Round(span / Month); t.Monthly() && math.Abs(span/Month-months) < 1e-6 {
		end = monthsOn(t.zone.Wall(last), int(months)) + min(step/2, Week)
	}
	for at := range t.After(last) {
		if t.zone.Wall(at) > end || steps > MostSteps {
			break
		}
		steps++
	}
	return steps
}
