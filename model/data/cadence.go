package data

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
)

// Lengths of time, in seconds. The year and the month are averages.
const (
	Hour  = 3600
	Day   = 24 * Hour
	Week  = 7 * Day
	Year  = 365.2425 * Day
	Month = Year / 12
)

// A Cadence is how a series' input goes from one value to the next, going by its latest values.
type Cadence struct {
	// Step is the usual step, in the input's units. Pace is the mean one, with the nights or the weekends that the series leaves out.
	Step, Pace float64
	// Regular is whether most steps follow a pattern. If not, Step is their median.
	Regular bool

	name     string
	dated    bool
	last     float64
	schedule schedule
	// sinceChange counts the values since the pattern changed, or is 0.
	sinceChange int
}

// A schedule carries a series on.
type schedule interface {
	// after yields the values that follow one.
	after(last float64) iter.Seq[float64]
	// within counts those that lie within a span of it, given the usual step. It may stop beyond [MostSteps].
	within(last, span, step float64) int
}

// Cadence returns that of the first input, which must not be text.
func (d *Data) Cadence() Cadence { return d.lazy.cadence() }

// timesHad returns every value that the first input has had, in any order.
func (d *Data) timesHad() []float64 {
	times := d.Inputs[0].Values
	if d.Discounted != nil {
		times = slices.Concat(times, d.Discounted.Inputs[0].Values)
	}
	if d.HeldOut != nil && d.Spec.Holdout.Last+d.Spec.Holdout.Latest == 0 { // a forecast goes over the latest rows if those are held out
		times = slices.Concat(times, d.HeldOut.Inputs[0].Values)
	}
	return times
}

func (d *Data) findCadence() Cadence {
	return cadenceOf(d.Inputs[0], slices.Compact(slices.Sorted(slices.Values(d.timesHad()))))
}

// A candidate is a cadence, with whether it foretells each of the steps that the series took. Those from start on count.
type candidate struct {
	Cadence
	right []bool
	start int
}

// rightFrom counts the steps that are foretold, from one on.
func (c candidate) rightFrom(start int) (n int) {
	for _, right := range c.right[start:] {
		if right {
			n++
		}
	}
	return n
}

// recentSteps is how many of the latest steps show whether a pattern still holds.
const recentSteps = 20

// share returns that of the steps, from one on, which are foretold.
func (c candidate) share(start int) float64 {
	return float64(c.rightFrom(start)) / float64(len(c.right)-start)
}

// hasLapsed reports whether the latest steps are foretold under half as often as all are.
func (c candidate) hasLapsed() bool {
	return c.share(max(len(c.right)-recentSteps, c.start)) < c.share(c.start)/2
}

func isMost(some, all int) bool { return all > 0 && 10*some >= 6*all }

// beats reports whether c foretells more than a rival: since either's pattern began, and failing that, since both's did.
func (c candidate) beats(rival candidate) bool {
	late, early := max(c.start, rival.start), min(c.start, rival.start)
	return cmp.Or(c.rightFrom(late)-rival.rightFrom(late), c.rightFrom(early)-rival.rightFrom(early)) > 0
}

// cadenceOf returns the cadence of an input that has had some values, which rise: even steps, or a timetable that does better.
func cadenceOf(input Variable, values []float64) Cadence {
	const latest = 1 << 17
	values = values[max(len(values)-latest, 0):]
	best := evenSteps(input, values)
	if input.Kind == datasets.Time && best.Step >= 1 && (best.Step > Hour || slices.Contains(best.right, false)) {
		for i, c := range timetables(input.Zone, values, best.Step) {
			// Between equals, hours are counted as they pass and days as the calendar has them.
			if !best.Regular || c.beats(best) || i == 0 && c.Step > Hour && !best.beats(c) {
				best = c
			}
		}
	}
	best.name, best.dated = input.Name, input.Kind == datasets.Time
	return best.Cadence
}

// Next returns the values that the input takes in so many steps after the last.
func (c Cadence) Next(steps int) []float64 {
	values := make([]float64, 0, steps)
	for v := range c.schedule.after(c.last) {
		if len(values) == steps {
			break
		}
		values = append(values, v)
	}
	return values
}

// Notes say what a reader of [Cadence.Next] should know of it.
func (c Cadence) Notes() []datasets.Note {
	switch {
	case !c.Regular:
		return Warning("%s has no regular step, so the forecast takes the median, %s", c.name, c.Length(c.Step))
	case c.sinceChange > 0:
		return Note("%s has changed its pattern, so the forecast goes on as the latest %d values do", c.name, c.sinceChange)
	}
	return nil
}

// Length spells a length along the input.
func (c Cadence) Length(length float64) string {
	if !c.dated {
		return fmt.Sprintf("%.4g", length)
	}
	if length == Month/2 {
		return "half a month"
	}
	for _, unit := range []struct {
		size float64
		name string
	}{{Year, "year"}, {Month, "month"}, {Week, "week"}, {Day, "day"}, {Hour, "hour"}, {60, "minute"}} {
		if n := length / unit.size; n >= 1 && math.Abs(n-math.Round(n)) < 1e-6 {
			return english.Plural(int(math.Round(n)), unit.name, "")
		} else if n >= 2 && unit.name != "week" {
			return fmt.Sprintf("%.3g %ss", n, unit.name)
		}
	}
	return fmt.Sprintf("%.3g seconds", length)
}

// Season names a season by its period.
func (d *Data) Season(period float64) string {
	input, names := d.Inputs[0], map[float64]string{Year: "yearly", Month: "monthly", Week: "weekly", Day: "daily", Hour: "hourly"}
	switch {
	case input.Kind == datasets.Time && names[period] != "":
		return names[period] + " season"
	case input.InYears() && period == 1:
		return "yearly season"
	case input.InYears():
		return fmt.Sprintf("%.3g-year cycle", period)
	default:
		return "cycle of " + Cadence{dated: input.Kind == datasets.Time}.Length(period)
	}
}

// InYears reports whether a numeric variable is by all signs a year of the calendar.
func (v Variable) InYears() bool { return v.Kind == datasets.Number && 1500 <= v.Min && v.Max <= 2200 }
