package data

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
)

// A ResponseScale says how a response is fitted, and how the fit is taken back to the response's units.
type ResponseScale uint8

// The scales.
const (
	AsItIs ResponseScale = iota
	// LogScale fits the logarithm.
	LogScale
	// Nonnegative cuts predictions and intervals off at 0.
	Nonnegative
	// Probability turns the fit to classes into their probabilities.
	Probability
)

// ScaleNames returns the name of each scale, as flags, reports and model files spell it.
func ScaleNames() []string {
	return []string{AsItIs: "none", LogScale: "log", Nonnegative: "nonnegative", Probability: "probability"}
}

// String returns the scale's name.
func (s ResponseScale) String() string { return ScaleNames()[s] }

// rescale turns a whole column into the response that is fitted: its logarithm, or its rate for a whole column of exposures.
func (s Spec) rescale(y, exposures *Variable) error {
	y.Nonnegative = s.ResponseScale == Nonnegative
	switch {
	case s.ResponseScale != LogScale && s.Exposure == "":
		return nil
	case s.Exposure != "" && (y.Kind != datasets.Number || y.Logged):
		return fmt.Errorf("--exposure needs a response of counts, which %q is not", y.Name)
	case s.Exposure != "":
		y.Values, y.Unit = slices.Clone(y.Values), "per "+exposures.Name
		for i, exposure := range exposures.Values {
			y.Values[i] /= exposure
		}
		return nil
	case y.Kind != datasets.Number || y.Logged:
		return fmt.Errorf("--response-scale log needs numbers in their own units, which %q is not", y.Name)
	}
	y.Values, y.OnLogScale = logarithms(y.Values), true
	return nil
}

// checkScale refuses a response that its scale does not suit.
func (d *Data) checkScale() error {
	switch y := d.Response; {
	case d.Spec.ResponseScale == Probability && !y.IsClasses():
		return fmt.Errorf("--response-scale probability needs classes, which %q is not", y.Name)
	case d.Spec.ResponseScale == Nonnegative && (y.Min < 0 || y.Kind != datasets.Number || y.Logged):
		return fmt.Errorf("--response-scale nonnegative needs numbers of 0 or above, which %q is not", y.Name)
	}
	return nil
}

// IsClasses reports whether a response is two classes or more.
func (v Variable) IsClasses() bool { return v.TwoValued || v.ManyClasses() }

// Whole reports whether the variable is whole numbers.
func (v Variable) Whole() bool {
	return v.Kind == datasets.Number && !slices.ContainsFunc(v.Values, func(value float64) bool { return value != math.Round(value) })
}

// Exposures returns that of each row, which is 1 if there are none.
func (d *Data) Exposures() []float64 {
	exposures := slices.Repeat([]float64{1}, d.Rows())
	for i := 0; i < len(exposures) && d.Exposure > 0; i++ {
		exposures[i] = d.Exposure * d.Weight(i)
	}
	return exposures
}

// Observed returns the response as its column has it, whatever scale or rate it is fitted as.
func (d *Data) Observed() Variable {
	y := d.Response
	if !y.OnLogScale && d.Exposure == 0 {
		return y
	}
	column := d.Table.Columns[y.Column].Numeric()
	y.Values, y.Unit, y.OnLogScale = make([]float64, d.Rows()), column.Unit, false
	for i := range y.Values {
		y.Values[i] = math.Exp(d.Response.Values[i]) // of a row that was added
		if row := d.RowNumber(i) - 1; row < len(column.Values) {
			y.Values[i] = column.Values[row]
		}
	}
	y = y.summarized()
	y.Variance = stat.PopVariance(y.Values, d.GivenWeights())
	return y
}
