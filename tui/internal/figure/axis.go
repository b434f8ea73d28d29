package figure

import (
	"math"

	"regpath/internal/clock"
)

// A Scale says how an axis spaces and labels its values.
type Scale uint8

// The scales.
const (
	Linear Scale = iota
	Log
	// Time is linear in seconds since 1970 and is labelled with dates.
	Time
	// Ordinal counts 1, 2, 3, … It turns logarithmic when there are more
	// items than places to draw them.
	Ordinal
	// Exponent is linear in natural logarithms, and is labelled with the numbers that they are of.
	Exponent
)

// An Axis maps the values from Min to Max onto one side of a chart.
type Axis struct {
	Label    string
	Min, Max float64
	Scale    Scale
	// Zone is the clock that labels a Time.
	Zone clock.Zone
	// Names, if set, label the values 0, 1, 2, … in place of numbers.
	Names []string
	// Lanes gives each name on an upright axis all within a half of its value, which a renderer keeps apart from the next.
	Lanes bool
}

// Span returns a linear axis that holds lo to hi with a margin at each end,
// given as a share of the range. An empty range is widened.
func Span(lo, hi, margin float64) Axis {
	pad := (hi/2 - lo/2) * 2 * margin
	if hi-lo <= 1e-14*math.Abs(hi) {
		pad = max(math.Abs(hi)/10, 1)
	}
	return Axis{Min: lo - pad, Max: hi + pad}
}

// Within settles the scale of an axis that has so many places to draw in.
func (a Axis) Within(places int) Axis {
	if a.Scale == Ordinal && a.Max-a.Min > float64(places) {
		a.Scale, a.Min = Log, max(a.Min, 0.8)
	}
	return a
}

// Position returns where v lies: 0 at Min and 1 at Max.
func (a Axis) Position(v float64) float64 { return a.Ruler().Position(v) }

// A Ruler is [Axis.Position] made ready for many values.
type Ruler struct {
	min, span float64
	log       bool
}

// Ruler returns the axis' ruler.
func (a Axis) Ruler() Ruler {
	if a.Scale == Log {
		return Ruler{a.Min, math.Log(a.Max / a.Min), true}
	}
	return Ruler{a.Min, a.Max - a.Min, false}
}

// Position returns where v lies.
func (r Ruler) Position(v float64) float64 {
	if r.log {
		return math.Log(v/r.min) / r.span
	}
	return (v - r.min) / r.span
}

// Value is the inverse of [Axis.Position].
func (a Axis) Value(position float64) float64 {
	if a.Scale == Log {
		return a.Min * math.Pow(a.Max/a.Min, position)
	}
	return a.Min + position*(a.Max-a.Min)
}
