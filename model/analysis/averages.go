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

// This file holds the averages over rows that effects and slopes are. Each is linear in the fit, so a probe serves every γ.

// Averages are over all the rows up to averagedRows, and otherwise over a fixed sample of sampledRows.
const averagedRows, sampledRows = 500, 200

// A footing is a path with modes and its own fit, on which something was worked out for every γ.
type footing struct {
	path *fit.Path
	own  fit.Fit
}

func footingAt(ctx context.Context, p *fit.Path, gamma float64) (footing, error) {
	own, err := p.Fit(ctx, gamma)
	return footing{p, own}, err
}

// under returns the path's fit at a state's γ. If that would take a job, as it does for an earlier path under a smooth loss, it is the path's own.
func (on footing) under(s *State) fit.Fit {
	if on.path == s.Path {
		return s.Fit
	}
	if on.path.Spectrum != nil {
		return fit.Fit{Step: s.Step, Spectral: fitAt(on.path.Spectrum.Spectrum, s.Gamma)}
	}
	return on.own
}

// variance returns that of the response, on the scale of the fit's sum. Under a smooth loss it is the fit's and the noise's together.
func (on footing) variance() float64 {
	smooth := on.own.Smooth
	if smooth == nil {
		return cmp.Or(on.path.Asked.Data.Response.Variance, 1)
	}
	noise := smooth.NoiseSD * smooth.NoiseSD
	switch smooth.Link {
	case fit.LogOdds:
		noise = math.Pi * math.Pi / 3
	case fit.LogRate:
		noise = math.Log1p(smooth.Dispersion / stat.Mean(on.path.Data.Response.Values, nil))
	case fit.Direct:
	}
	return cmp.Or(stat.PopVariance(smooth.G, nil)+noise, 1)
}

// sumsAt returns a fit at a probe of its own basis, before any link.
func sumsAt(probe *solver.Probe, f fit.Fit) (mean, sd []float64) {
	v, _ := f.At(context.Background(), probe) // which fails only with its context
	return v.Mean, v.SD
}

// An averager averages the fits of a path with modes over some rows.
type averager struct {
	path *fit.Path
	rows *data.Data
}

func averagerOf(p *fit.Path) averager {
	if d := p.Asked.Data; d.Rows() > averagedRows {
		return averager{p, d.Thinned(sampledRows)}
	}
	return averager{p, p.Asked.Data}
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
	rows := len(columns[0])
	return solver.Functional{Points: a.rows.Design.Encode(columns), Weights: slices.Repeat([]float64{1 / float64(rows)}, rows)}
}

// slope returns the mean of the fit's derivative along an input that is not text, after some settings. That along a date is per day.
func (a averager) slope(input int, settings ...setting) solver.Functional {
	const day = 86400
	columns, step, per := a.columns(settings...), a.step(input), 1.0
	if a.rows.Inputs[input].Kind == datasets.Time {
		per = day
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

// step returns half the span of a difference along an input: small beside any detail of the fit, and large beside rounding.
func (a averager) step(input int) float64 {
	v := a.rows.Inputs[input]
	f := a.rows.Design.Features[slices.IndexFunc(a.rows.Design.Features, func(f data.Feature) bool { return f.Input == input })]
	step := 1e-4 * (v.Max - v.Min)
	switch {
	case a.path.Kernel.Traits().Rough: // whose slope at a point could be anything
		step = stat.PopStdDev(a.path.Asked.Data.Inputs[input].Values, nil) / 4
	case f.Warp.Knee > 0:
		step = min(step, 1e-3*f.Warp.Knee)
	case a.path.Kernel.Traits().Length:
		step = min(step, 1e-3*f.Unit*a.path.Width)
	case len(a.rows.Inputs) == 1:
		step = min(step, 0.01*(v.Max-v.Min)/float64(a.path.Data.Rows()))
	}
	return max(step, 1e-14*max(math.Abs(v.Min), math.Abs(v.Max)))
}

// probe prepares functionals for any γ.
func (a averager) probe(ctx context.Context, n int, functional func(i int) solver.Functional) (*solver.Probe, error) {
	return a.probeInTurn(ctx, n, functional)
}

// values returns the fit at some rows, given by their columns, with a column of its own for each γ.
func (a averager) values(ctx context.Context, gammas []float64, sets ...[][]float64) (*mat.Dense, error) {
	columns := make([][]float64, len(a.rows.Inputs))
	for _, set := range sets {
		for k := range columns {
			columns[k] = append(columns[k], set[k]...)
		}
	}
	return a.valuesInTurns(ctx, columns, gammas)
}
