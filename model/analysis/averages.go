package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file holds the averages over rows that effects and slopes are. Each is linear in the fit, so along a linear path one probe serves every γ.

// Averages are over all the rows up to averagedRows, and otherwise over a fixed sample of sampledRows.
const averagedRows, sampledRows = 500, 200

// A footing is a path and its own fit, on which something was worked out: for every γ if the path is linear.
type footing struct {
	path fit.Path
	own  fit.Fit
}

// under returns the path's fit at a state's γ. If that would take a job, it is the path's own.
func (on footing) under(s *State) fit.Fit {
	if _, linear := on.path.(fit.Linear); linear && on.path == s.Path {
		return s.Fit
	}
	if on.path.Traits().Cost == fit.Instant {
		f, _ := on.path.Fit(context.Background(), s.Gamma) // at a γ that has served
		return f
	}
	return on.own
}

// footingGamma returns the γ at which to work out what depends on the fit, and whether that is due.
func (s *State) footingGamma() (gamma float64, due bool) {
	if _, linear := s.Path.(fit.Linear); linear {
		return s.Scores.Open.Gamma, s.cache.Current && !s.Scores.Pending
	}
	return s.Gamma, s.cache.Current
}

// variance returns that of the response, on the scale of the fit's sum. Under a smooth loss it is the fit's and the noise's together.
func (on footing) variance() float64 {
	if on.path.Traits().Measures[0] != fit.Deviance {
		return cmp.Or(on.path.Request().Data.Response.Variance, 1)
	}
	r := on.own.Result()
	noise := r.NoiseSD * r.NoiseSD
	switch r.Link {
	case fit.LogOdds:
		noise = math.Pi * math.Pi / 3
	case fit.LogRate:
		noise = math.Log1p(cmp.Or(r.Dispersion, 1) / stat.Mean(on.path.Problem().Data.Response.Values, nil))
	case fit.Direct:
	}
	rows, _ := on.own.Rows(context.Background(), &r.Step, nil) // which it has at hand
	if math.IsNaN(noise) {                                     // as it is for a fit through every row
		noise = 0
	}
	return cmp.Or(stat.PopVariance(rows.Sums, nil)+noise, 1)
}

// An averager averages a path's fits over some rows.
type averager struct {
	footing
	rows *data.Data
	// centre is the mean of their points if the kernel is linear, and otherwise nil.
	centre []float64
}

func averagerAt(ctx context.Context, p fit.Path, gamma float64) (averager, error) {
	own, err := p.Fit(ctx, gamma)
	return averagerOf(p, own), err
}

func averagerOf(p fit.Path, own fit.Fit) averager {
	a := averager{footing: footing{p, own}, rows: p.Request().Data}
	if a.rows.Rows() > averagedRows {
		a.rows = a.rows.Thinned(sampledRows)
	}
	if p.Problem().Kernel.Traits().Linear {
		a.centre = meanPoint(a.rows.Design.X)
	}
	return a
}

// A setting gives an input a value at every row.
type setting struct {
	input int
	value float64
}

// columns returns each input's values at the rows, after some settings. With every input set, one row is all of them.
func (a averager) columns(settings ...setting) [][]float64 {
	columns, rows := a.rows.Columns(), a.rows.Rows()
	if len(settings) == len(columns) {
		rows = 1
	}
	for _, s := range settings {
		columns[s.input] = slices.Repeat([]float64{s.value}, rows)
	}
	return columns
}

// mean returns the mean of the fit over the rows, after some settings.
func (a averager) mean(settings ...setting) solver.Functional {
	columns := a.columns(settings...)
	if a.centre != nil {
		return solver.Functional{Points: mat.NewDense(1, len(a.centre), a.moved(columns, settings)), Weights: []float64{1}}
	}
	rows := len(columns[0])
	return solver.Functional{Points: a.rows.Design.Encode(columns), Weights: slices.Repeat([]float64{1 / float64(rows)}, rows)}
}

// slope returns the mean of the fit's derivative along an input that is not text, after some settings. That along a date is per day.
// With no settings, that of a series is its trend's.
func (a averager) slope(input int, settings ...setting) solver.Functional {
	columns, step, per := a.columns(settings...), a.step(input), slopeSpan(a.rows.Inputs[input])
	if lag := a.trendLag(input); lag > 0 && settings == nil {
		step, columns[input] = lag/2, drawnIn(a.rows.Inputs[input], lag/2)
	}
	if a.centre != nil {
		return a.planeSlope(columns, input, step, per, settings)
	}
	rows := len(columns[0])
	for k, column := range columns {
		columns[k] = slices.Concat(column, column)
	}
	values, weights := columns[input], make([]float64, 2*rows)
	for i := range rows {
		values[i], values[rows+i] = values[i]+step, values[i]-step
		weights[i] = per / (values[i] - values[rows+i]) / float64(rows)
		weights[rows+i] = -weights[i]
	}
	return solver.Functional{Points: a.rows.Design.Encode(columns), Weights: weights}
}

// trendLag returns the span of the differences that give a series' trend, or 0 if the input has no seasons or jumps to see past.
// It is a whole number of the longest season, which then cancels, and long enough to make little of the others.
func (a averager) trendLag(input int) float64 {
	v, kernel := a.rows.Inputs[input], a.path.Problem().Kernel
	period, lag := slices.Max(append(kernel.Periods(), 0)), (v.Max-v.Min)/4
	if period > 0 {
		lag = period * math.Ceil(lag/period)
	}
	isTime := v.Kind == datasets.Time || v.InYears() || len(a.rows.Inputs) == 1
	if !isTime || period == 0 && !kernel.Traits().Jumps || lag >= v.Max-v.Min {
		return 0
	}
	return lag
}

// drawnIn returns an input's values, squeezed so as to leave a margin at either end of its range.
func drawnIn(v data.Variable, margin float64) []float64 {
	values := make([]float64, len(v.Values))
	for i, value := range v.Values {
		values[i] = value + margin*(1-2*(value-v.Min)/(v.Max-v.Min))
	}
	return values
}

// step returns half the span of a difference along an input: small beside any detail of the fit, and large beside rounding.
func (a averager) step(input int) float64 {
	v := a.rows.Inputs[input]
	f := a.rows.Design.Features[slices.IndexFunc(a.rows.Design.Features, func(f data.Feature) bool { return f.Input == input })]
	step := 1e-4 * (v.Max - v.Min)
	switch {
	case a.path.Problem().Kernel.Traits().Rough: // whose slope at a point could be anything
		step = stat.PopStdDev(a.path.Request().Data.Inputs[input].Values, nil) / 4
	case f.Warp.Knee > 0:
		step = min(step, 1e-3*f.Warp.Knee)
	case a.path.Problem().Kernel.Traits().Length:
		step = min(step, 1e-3*f.Unit*a.path.Problem().Width)
	case len(a.rows.Inputs) == 1:
		step = min(step, 0.01*(v.Max-v.Min)/float64(a.path.Problem().Data.Rows()))
	}
	return max(step, 1e-14*max(math.Abs(v.Min), math.Abs(v.Max)))
}
