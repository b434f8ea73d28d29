package tune

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/dsp/window"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// This file finds the periods that a series may have, in its input's own units.

// leastSteps is just under the shortest season that a series can show, which is two of its steps.
const leastSteps = 1.95

// CalendarPeriods returns those of the calendar that a series is long enough and fine enough to show, the shortest first.
func CalendarPeriods(d *data.Data) (periods []float64) {
	input, all := d.Inputs[0], []float64{1} // a number may count years, or weeks
	if input.Kind == datasets.Time {
		all = []float64{data.Day, data.Week, data.Year}
	}
	for _, period := range all {
		if period > leastSteps*d.Cadence().Step && input.Max-input.Min > 1.5*period {
			periods = append(periods, period)
		}
	}
	return periods
}

// A peak is a frequency that stands out of a periodogram.
type peak struct {
	period, power float64
	// height is its power over the median nearby.
	height float64
	// blur is the relative change of period that would slip a whole cycle over the data.
	blur float64
}

// peaks returns those of the periodogram, the strongest first.
func peaks(d *data.Data) (found []peak) {
	const (
		leastCycles = 3
		standsOut   = 8 // times the median nearby
	)
	values, step := onGrid(d)
	n := len(values)
	if n < 16 {
		return nil
	}
	size := 1 << int(math.Ceil(math.Log2(float64(n)*min(max(1<<19/float64(n), 1), 8))))
	padded := append(window.Tukey{Alpha: 0.3}.Transform(values), make([]float64, size-n)...)
	power := make([]float64, size/2+1)
	for k, c := range fourier.NewFFT(size).Coefficients(nil, padded) {
		power[k] = math.Pow(cmplx.Abs(c), 2)
	}
	power = append(power, power[len(power)-2]) // it is symmetric about a period of two steps
	perCycle := float64(size) / float64(n)
	var tops []int
	for k := int(leastCycles * perCycle); k < len(power)-1; k++ {
		if power[k] > power[k-1] && power[k] >= power[k+1] {
			tops = append(tops, k)
		}
	}
	slices.SortFunc(tops, func(a, b int) int { return cmp.Compare(power[b], power[a]) })
	for _, k := range tops[:min(len(tops), 200)] {
		near := power[max(min(k/2, k-int(6*perCycle)), 1):min(max(3*k/2, k+int(6*perCycle)), len(power))]
		near = data.Pick(near, data.Spread(len(near), 300))
		slices.Sort(near)
		if power[k] > standsOut*near[len(near)/2] {
			depths := [3]float64{-math.Log(power[k-1]), -math.Log(power[k]), -math.Log(power[k+1])}
			offset, _, _ := solver.Vertex([3]float64{-1, 0, 1}, depths)
			at := float64(k) + offset
			found = append(found, peak{float64(size) / at * step, power[k], power[k] / near[len(near)/2], perCycle / at})
		}
	}
	return found
}

// onGrid returns the response less its straight line, averaged at even steps of the input, and 0 where there is no row.
func onGrid(d *data.Data) (values []float64, step float64) {
	const mostSteps = 1 << 20
	input, y := d.Inputs[0], d.Response.Values
	step = d.Cadence().Step
	if !d.Cadence().Regular {
		step /= 2
	}
	step = max(step, (input.Max-input.Min)/mostSteps)
	values = make([]float64, int(math.Round((input.Max-input.Min)/step))+1)
	counts := make([]float64, len(values))
	level, slope := stat.LinearRegression(input.Values, y, nil, false)
	for i, x := range input.Values {
		k := int(math.Round((x - input.Min) / step))
		counts[k]++
		values[k] += ((y[i]-level-slope*x)/math.Sqrt(d.Response.Variance) - values[k]) / counts[k]
	}
	return values, step
}

// unmistakable reports whether a peak is high, and has many cycles in the data.
func (p peak) unmistakable() bool { return p.height > 30 && p.blur < 0.1 }

// explains reports whether a peak is a period's own, or one of its first harmonics.
func (p peak) explains(period float64) bool {
	ratio := period / p.period
	return ratio > 0.9 && ratio < 6.5 && math.Abs(ratio/math.Round(ratio)-1) < max(3*p.blur, 0.01)
}

// fundamentals returns the periods that a peak may be a harmonic of. Each is made a whole number of steps if the data cannot tell it from that.
func (p peak) fundamentals(d *data.Data) (periods []float64) {
	input, step := d.Inputs[0], d.Cadence().Step
	for _, multiple := range []float64{1, 2, 3, 4} {
		period := multiple * p.period
		if whole := step * math.Round(period/step); d.Cadence().Regular && math.Abs(whole/period-1) < p.blur/3 {
			period = whole
		}
		if period > leastSteps*step && 2.5*period < input.Max-input.Min {
			periods = append(periods, period)
		}
	}
	return periods
}
