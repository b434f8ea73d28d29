package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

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

// A Cadence is the step from one value of a series' input to the next, going by its latest values.
type Cadence struct {
	// Step is in the input's units. If Months is not 0, it stands for so many calendar months.
	Step   float64
	Months int
	// Pace is the mean step, with the nights or the weekends that the series leaves out.
	Pace float64
	// Regular is whether most steps are that long. If not, it is their median.
	Regular bool

	name                       string
	dated, monthEnds, weekdays bool
	last                       float64
}

// Cadence returns that of the first input, which must not be text.
func (d *Data) Cadence() Cadence { return d.lazy.cadence() }

// timesHad returns every value that the first input has had, in any order.
func (d *Data) timesHad() []float64 {
	if d.Discounted == nil {
		return d.Inputs[0].Values
	}
	return slices.Concat(d.Inputs[0].Values, d.Discounted.Inputs[0].Values)
}

func (d *Data) findCadence() Cadence {
	c := cadenceOf(d.Inputs[0], slices.Compact(slices.Sorted(slices.Values(d.timesHad()))))
	if c.Pace = c.Step; c.weekdays {
		c.Pace *= 7.0 / 5
	}
	return c
}

// cadenceOf returns the cadence of an input that has had some values, which rise.
func cadenceOf(input Variable, values []float64) Cadence {
	const latest = 1000
	values = values[max(len(values)-latest, 0):]
	c := Cadence{Step: 1, name: input.Name, dated: input.Kind == datasets.Time, last: values[len(values)-1]}
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = values[i+1] - values[i]
	}
	slices.Sort(steps)
	if len(steps) == 0 {
		return c
	}
	// Steps that were rounded to be written, or are months, vary a little.
	median := steps[(len(steps)-1)/2]
	usual := slices.DeleteFunc(slices.Clone(steps), func(step float64) bool { return math.Abs(step/median-1) > 0.11 })
	c.Step, c.Regular = median, 10*len(usual) >= 6*len(steps)
	if !c.Regular {
		return c
	}
	if spread := usual[len(usual)-1] - usual[0]; spread > 0 && usual[len(usual)/10] != usual[len(usual)*9/10] {
		c.Step = 0
		for _, step := range usual {
			c.Step += step / float64(len(usual))
		}
	}
	if months := math.Round(c.Step / Month); c.dated && months >= 1 && math.Abs(c.Step/Month-months) < 0.03 {
		c.Step, c.Months = months*Month, int(months)
		c.monthEnds = !slices.ContainsFunc(values, func(v float64) bool { return moment(v).AddDate(0, 0, 1).Day() != 1 })
	}
	c.weekdays = c.dated && c.Step == Day && len(values) >= 15 && !slices.ContainsFunc(values, isWeekend)
	return c
}

func moment(seconds float64) time.Time { return time.Unix(int64(math.Floor(seconds)), 0).UTC() }

func isWeekend(seconds float64) bool {
	day := moment(seconds).Weekday()
	return day == time.Saturday || day == time.Sunday
}

// Next returns the values that the input takes in so many steps after the last.
func (c Cadence) Next(steps int) []float64 {
	values := make([]float64, steps)
	for i := range values {
		values[i] = c.after(i + 1)
	}
	return values
}

// Notes say what a reader of [Cadence.Next] should know of it.
func (c Cadence) Notes() []datasets.Note {
	if c.Regular {
		return nil
	}
	return Warning("%s has no regular step, so the forecast takes the median, %s", c.name, c.Length(c.Step))
}

// after returns the value so many steps after the last. A series with no weekends goes on without them.
func (c Cadence) after(steps int) float64 {
	last := moment(c.last)
	switch {
	case c.Months > 0:
		first := last.AddDate(0, 0, 1-last.Day()).AddDate(0, steps*c.Months, 0)
		day := first.AddDate(0, 1, -1).Day()
		if !c.monthEnds {
			day = min(day, last.Day())
		}
		return float64(first.AddDate(0, 0, day-1).Unix())
	case c.weekdays:
		return c.last + Day*float64(steps+2*((int(last.Weekday()-time.Monday)+steps)/5))
	default:
		v := c.last + float64(steps)*c.Step
		grain := math.Pow10(9 - int(math.Floor(math.Log10(c.Step)))) // which clears what rounding has left
		if short := math.Round(v*grain) / grain; math.Abs(v*grain) < 1e15 && !math.IsNaN(short) {
			return short
		}
		return v
	}
}

// Length spells a length along the input.
func (c Cadence) Length(length float64) string {
	if !c.dated {
		return fmt.Sprintf("%.4g", length)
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

// OneAxis reports whether the data has one input, along which a curve can be drawn.
func (d *Data) OneAxis() bool {
	return len(d.Inputs) == 1 && d.Inputs[0].Kind != datasets.Text && !d.Inputs[0].Gaps.Marked && !d.Spec.Matrix && d.Forward == nil
}

// A Horizon says how far a forecast goes: so many steps, or a span. The zero Horizon is none.
type Horizon struct {
	Steps int
	// Span is in seconds if it is Timed, and otherwise in the input's units.
	Span  float64
	Timed bool
	// Usual stands for a tenth of the series.
	Usual bool
}

// MostSteps is the most that a forecast takes. It also goes no further than ten times the data's range.
const MostSteps = 100_000

// StepsTo returns the number of steps that lie within a horizon.
func (d *Data) StepsTo(h Horizon) (int, error) {
	if !d.OneAxis() {
		return 0, fmt.Errorf("a forecast needs one input, a time or a number, and this has %s; name it with -x", english.OxfordWordSeries(d.InputNames(), "and"))
	}
	input, c, span := d.Inputs[0], d.Cadence(), h.Span
	if h.Usual {
		h.Steps = int(min(max(math.Round((input.Max-input.Min)/c.Pace/10), 4), MostSteps))
	}
	switch {
	case h.Steps > 0:
		span = float64(h.Steps) * c.Step
	case c.dated && !h.Timed:
		return 0, fmt.Errorf("%q holds dates, so --ahead needs a whole number of steps or a unit, as in 5y, 18mo or 30d", input.Name)
	case h.Timed && input.InYears():
		span /= Year
	case h.Timed && !c.dated:
		return 0, fmt.Errorf("%q does not hold dates, so give --ahead as a number of steps, with no unit", input.Name)
	}
	steps := span / c.Step
	if c.weekdays && h.Steps == 0 {
		steps *= 5.0 / 7
	}
	switch steps = cmp.Or(float64(h.Steps), math.Floor(steps+0.01)); {
	case steps < 1:
		return 0, fmt.Errorf("--ahead is less than the series' step of %s", c.Length(c.Step))
	case steps > MostSteps || span > 10*(input.Max-input.Min):
		return 0, fmt.Errorf("--ahead is too far: the limit is %d steps, and ten times the data's range of %s", MostSteps, c.Length(input.Max-input.Min))
	}
	return int(steps), nil
}
