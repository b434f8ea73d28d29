package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
)

// weighing returns the flag that names a column of weights, error bars or exposures, and that name. It is empty if there is none.
func (s Spec) weighing() (flag, name string) {
	switch {
	case s.Sigma != "":
		return "--sigma", s.Sigma
	case s.Exposure != "":
		return "--exposure", s.Exposure
	default:
		return "--weights", s.Weights
	}
}

// withoutWeights returns the table with the column of weights out of the way of guesses, and that whole column.
func (s Spec) withoutWeights(t *datasets.Table) (*datasets.Table, *Variable, error) {
	flag, name := s.weighing()
	if name == "" {
		return t, nil, nil
	}
	if s.Add != nil {
		return nil, nil, fmt.Errorf("rows from --add have no value for %s; give one of the two", flag)
	}
	i, err := t.Find(name)
	if err == nil {
		err = t.Columns[i].Err
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", flag, err)
	}
	v := variable(t.Columns[i].Numeric(), i)
	if v.Kind != datasets.Number {
		return nil, nil, fmt.Errorf("%s needs numbers, and %q holds %v", flag, v.Name, v.Kind)
	}
	t, err = t.Drop([]string{v.Name})
	return t, &v, err
}

// screenWeights refuses a weight or an error bar that cannot be, and omits the rows of weight 0.
func (d *Data) screenWeights(v Variable, omitted []bool) error {
	for row, value := range v.Values {
		where := func() string { return fmt.Sprintf("%q is %g in row %d", v.Name, value, row+1) }
		switch {
		case omitted[row]:
		case value <= 0 && d.Spec.Exposure != "":
			return fmt.Errorf("--exposure must be above 0, and %s; --where can leave such rows out", where())
		case value < 0 && d.Spec.Sigma != "":
			return fmt.Errorf("--sigma: an error bar cannot be negative, and %s", where())
		case value < 0:
			return fmt.Errorf("--weights: a weight cannot be negative, and %s", where())
		case value == 0 && d.Spec.Sigma != "":
			return fmt.Errorf("--sigma: an error bar of 0 would be an infinite weight, and %s; --where can leave such rows out", where())
		case value == 0:
			omitted[row] = true
			d.Dropped++
		}
	}
	if d.Dropped > 0 {
		d.Notes = append(d.Notes, Note("dropped %s of weight 0", english.Plural(d.Dropped, "row", ""))...)
	}
	return nil
}

// weigh takes the weights of the rows, and of those held out, from a whole column.
func (d *Data) weigh(whole Variable) error {
	parts := slices.DeleteFunc([]*Data{d, d.HeldOut}, func(part *Data) bool { return part == nil })
	for _, part := range parts {
		part.Weights = slices.Clone(whole.keep(part.rows).Values)
		if d.Spec.Sigma != "" && (d.Response.Logged || d.Response.OnLogScale) { // which takes an error bar to its share of the value
			for i, y := range part.Response.Values {
				part.Weights[i] /= math.Exp(y)
			}
		}
	}
	unit, power := floats.Max(d.Weights), 1.0
	if d.Spec.Sigma != "" {
		unit, power = floats.Min(d.Weights), -2
	}
	for _, part := range parts {
		for i, value := range part.Weights {
			part.Weights[i] = math.Pow(value/unit, power)
		}
	}
	mean := stat.Mean(d.Weights, nil)
	for _, part := range parts {
		const most = 1e14
		floats.Scale(1/mean, part.Weights)
		if !(floats.Max(part.Weights) < most*floats.Min(part.Weights)) {
			flag, name := d.Spec.weighing()
			return fmt.Errorf("%s: %q makes the weights too unequal to work with, by a factor of over %g; --where can leave the extreme rows out", flag, name, most)
		}
	}
	d.Response.Variance = stat.PopVariance(d.Response.Values, d.Weights)
	if d.Spec.Sigma != "" {
		d.Bar = unit / math.Sqrt(mean)
	}
	for i := 0; i < len(parts) && d.Spec.Exposure != ""; i++ {
		parts[i].Exposure = unit * mean
	}
	return nil
}

// Weight returns a row's.
func (d *Data) Weight(row int) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[row]
}

// GivenWeights returns the weights that say how much each row matters, or nil. Those of an estimated noise or an exposure do not.
func (d *Data) GivenWeights() []float64 {
	if d.Noise != nil || d.Exposure > 0 {
		return nil
	}
	return d.Weights
}

// Mean returns the weighted mean of a value over the rows.
func (d *Data) Mean(of func(row int) float64) float64 {
	var sum, total float64
	for i := range d.Rows() {
		sum, total = sum+d.Weight(i)*of(i), total+d.Weight(i)
	}
	return sum / total
}

// Share returns the share of the rows, by weight, that meet a condition.
func (d *Data) Share(meets func(row int) bool) float64 {
	return d.Mean(func(i int) float64 {
		if meets(i) {
			return 1
		}
		return 0
	})
}

// ErrorRate returns the share of the rows that are predicted to be in the wrong class, or NaN unless the response is classes.
func (d *Data) ErrorRate(predicted []float64) float64 {
	switch y := d.Response; {
	case floats.HasNaN(predicted):
	case y.ManyClasses():
		return d.Share(func(i int) bool { return predicted[i] != y.Values[i] })
	case y.TwoValued:
		return d.Share(func(i int) bool { return (predicted[i] > y.Threshold()) != (y.Values[i] > y.Threshold()) })
	}
	return math.NaN()
}

// Evened returns residuals as they would be if every row had weight 1.
func (d *Data) Evened(residuals []float64) []float64 {
	if d.Weights == nil {
		return residuals
	}
	evened := make([]float64, len(residuals))
	for i, r := range residuals {
		evened[i] = r * math.Sqrt(d.Weights[i])
	}
	return evened
}
