package tune

import (
	"math"

	"regpath/model/data"
	"regpath/model/fit"
)

// A Rung is a place on the ladder of widths, which is the same for all data so
// that decompositions can be cached and shared. Rung 0 is width 1.
type Rung int

const (
	rungsPerDecade = 12
	// No width so many decades below the rows' spread can matter.
	decadesDown = 6
)

// Width returns the rung's width, rounded to two digits.
func (r Rung) Width() float64 { return fit.Round(math.Pow(10, float64(r)/rungsPerDecade), 2) }

// Nearest returns the rung that is nearest to a width.
func Nearest(width float64) Rung { return Rung(math.Round(rungsPerDecade * math.Log10(width))) }

// Middle returns the rung of the rows' spread.
func Middle(d *data.Data) Rung { return Nearest(d.Design.Radius) }

// WidthAfter returns the width so many rungs up or down, within the range that can matter to the data.
func WidthAfter(d *data.Data, width float64, steps int) float64 {
	from := Nearest(width)
	if ahead := from.Width() - width; ahead*float64(steps) > 0 {
		from -= Rung(steps / max(steps, -steps)) // a typed width: the nearest rung is already a step
	}
	middle := Middle(d)
	return min(max(from+Rung(steps), middle-decadesDown*rungsPerDecade), middle+3*rungsPerDecade).Width()
}
