package data

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
)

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
		span = float64(h.Steps) * c.Pace
	case c.dated && !h.Timed:
		return 0, fmt.Errorf("%q holds dates, so --ahead needs a whole number of steps or a unit, as in 5y, 18mo or 30d", input.Name)
	case h.Timed && input.InYears():
		span /= Year
	case h.Timed && !c.dated:
		return 0, fmt.Errorf("%q does not hold dates, so give --ahead as a number of steps, with no unit", input.Name)
	}
	steps := h.Steps
	if steps == 0 {
		steps = c.schedule.within(c.last, min(span, 11*(input.Max-input.Min)), c.Step)
	}
	switch {
	case steps < 1 && span < c.Step:
		return 0, fmt.Errorf("--ahead is less than the series' step of %s", c.Length(c.Step))
	case steps < 1:
		return 0, fmt.Errorf("--ahead ends before the series' next row, which is %s after its last", c.Length(c.Next(1)[0]-c.last))
	case steps > MostSteps || span > 10*(input.Max-input.Min):
		return 0, fmt.Errorf("--ahead is too far: the limit is %d steps, and ten times the data's range of %s", MostSteps, c.Length(input.Max-input.Min))
	}
	return steps, nil
}
