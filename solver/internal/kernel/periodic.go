package kernel

import (
	"fmt"
	"math"

	"regpath/internal/expr"
	"regpath/solver/internal/dense"
)

var periodicFamily = family{
	Family: Family{
		Name: "periodic", Example: "periodic(1)", Definition: "Π exp(−2·sin²(π(x − x′)/P)/σ²)",
		About: "Fits that repeat with period P, in the column's own units: 1y, 7d or 24h for dates.",
	},
	parameters: []parameter{{"period", "a number or a duration above 0", isPositive}},
	traits:     Traits{Stationary: true, Tied: true, Native: true},
	width:      true,
	build:      newPeriodic,
}

// newPeriodic winds each input round a circle, where the kernel is a Gaussian of
// the chord, 2·sin(π(x − x′)/P). Rounding then only moves points along the circle,
// which keeps the matrix semidefinite however many periods the data span.
func newPeriodic(s scope, args []*expr.Expr) (Kernel, error) {
	for k := range s.columns {
		if err := checkPeriod(s, s.input(k), args[0]); err != nil {
			return nil, err
		}
	}
	period := args[0].Value()
	return s.mapped(Gaussian(min(math.Sqrt2*s.width, math.MaxFloat64)), 2*len(s.columns), func(image, x dense.Matrix) {
		for k := range x.Rows {
			in := s.input(k)
			rate, local := in.Unit/period, in.Zone.Varies() && isOfCalendar(period)
			for i, v := range x.Row(k) {
				turns := min(max(v*rate, -math.MaxFloat64), math.MaxFloat64)
				if local {
					turns += in.Zone.Offset(in.own(v)) / period
				}
				sin, cos := math.Sincos(2 * math.Pi * (turns - math.Round(turns)))
				image.Set(2*k, i, sin)
				image.Set(2*k+1, i, cos)
			}
		}
	}), nil
}

// isOfCalendar reports whether a period goes by the local clock: a whole part of a day, whole days, or a month or more.
// Any other, such as that of the tides, knows nothing of daylight saving.
func isOfCalendar(period float64) bool {
	const day = 24 * 60 * 60
	ratio := max(period/day, day/period)
	return math.Abs(ratio-math.Round(ratio)) < 1e-6 || period > 28*day
}

func checkPeriod(s scope, in Input, period *expr.Expr) error {
	var fault string
	switch {
	case in.Time && !period.Timed():
		fault = "holds dates; give the period a unit, as in 1y, 7d or 24h"
	case !in.Time && period.Timed():
		fault = "does not hold dates; give the period as a plain number in its units"
	case max(in.Max-in.Min, in.Unit)/period.Value() > 1e12:
		fault = "spans too many periods to tell its phase; lengthen the period"
	default:
		return nil
	}
	if len(s.names()) > 1 {
		fault += fmt.Sprintf(", or choose the term's columns, as in periodic(%v)[name]", period)
	}
	return fmt.Errorf("for the kernel periodic(%v), the input %q %s", period, in.Name, fault)
}
