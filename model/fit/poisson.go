package fit

import (
	"fmt"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

var poisson = Objective{
	Name: "poisson", About: "a rate that is never negative, for counts", Flag: LossFlag,
	Hint: "The fit is a rate, so it stays above 0. b shows the band for a new count.",
	Link: LogRate, admit: admitCounts,
	smooth: func(Method) solver.Loss { return solver.Poisson() },
}

func admitCounts(d *data.Data) error {
	for _, part := range []*data.Data{d, d.HeldOut} {
		if part == nil {
			continue
		}
		if i := slices.IndexFunc(part.Response.Values, func(v float64) bool { return v < 0 }); i >= 0 {
			return fmt.Errorf("the poisson loss needs counts, and %q is negative in row %d", d.Response.Name, part.RowNumber(i))
		}
	}
	switch y := d.Response; {
	case y.Kind != datasets.Number:
		return fmt.Errorf("the poisson loss needs counts, and %q holds %v", y.Name, y.Kind)
	case y.Logged:
		return fmt.Errorf("the poisson loss takes the logarithm of the rate itself, so it cannot be combined with %s; drop that --log", y.Name)
	case y.Max == 0:
		return fmt.Errorf("the poisson loss needs some count above 0, and %q has none", y.Name)
	}
	return nil
}
