package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file holds what a fit predicts for other rows, and how well.

// Stretch returns the factor that widens the interval for a new point. It is 1 unless the kernel was learned. Then it makes the
// interval hold 95% of the residuals of rows that are left out and are no outliers, and allows for their having been tuned on.
func (f *Fitted) Stretch(ctx context.Context) (float64, error) {
	const mostRows = 20_000
	if l := f.Settings.learned; l == nil || l.optimism == 0 || !(f.NoiseSD > 0) {
		return 1, nil
	}
	d, rows, sample := f.Data, f.Details(), data.Spread(f.Data.Rows(), mostRows)
	noise, err := d.Noise.At(ctx, data.PickRows(d.Design.X, sample))
	if err != nil {
		return 0, err
	}
	var sizes []float64 // of the residuals, in their own deviations
	for k, i := range sample {
		if d.Noise == nil {
			noise[k] /= math.Sqrt(d.Weight(i))
		}
		size := math.Sqrt(math.Abs(rows.Unseen[i]*rows.Residual[i])) / (f.NoiseSD * noise[k])
		if size < math.Inf(1) && math.Abs(rows.Unseen[i]) <= f.Reach() {
			sizes = append(sizes, size)
		}
	}
	if sizes == nil {
		return 1, nil
	}
	slices.Sort(sizes)
	return fit.Round(math.Sqrt(f.Settings.Optimism())*max(stat.Quantile(0.95, stat.Empirical, sizes, nil)/fit.Z95, 1), 3), nil
}

// intervals returns the predictions at some points, with the 95% interval for a new point or NaN.
// rows is nil unless the points are its own, whose weights or exposures then count.
func (f *Fitted) intervals(ctx context.Context, x *mat.Dense, rows *data.Data) (mean, lower, upper []float64, err error) {
	values, err := fit.ValuesAt(ctx, f.Path, f.Fit, solver.Reading{Points: x})
	if err != nil {
		return nil, nil, nil, err
	}
	noise, err := f.Data.Noise.At(ctx, x)
	if err != nil {
		return nil, nil, nil, err
	}
	switch {
	case rows == nil:
	case rows.Exposure > 0:
		for i, exposure := range rows.Exposures() {
			values.Mean[i] *= exposure
			values.G[i] += math.Log(exposure)
		}
	default:
		for i, w := range rows.Weights {
			noise[i] = 1 / math.Sqrt(w)
		}
	}
	stretch, err := f.Stretch(ctx)
	if err != nil {
		return nil, nil, nil, err
	}
	lower, upper = f.Band(f.Data.Response, values, stretch, noise)
	if values.SD == nil {
		lower = slices.Repeat([]float64{math.NaN()}, len(values.Mean))
		upper = slices.Clone(lower)
	}
	c := f.Details().Calibration
	for i, g := range values.Mean {
		values.Mean[i], lower[i], upper[i] = c.Mean(g), c.Quantile(lower[i]), c.Quantile(upper[i])
	}
	return values.Mean, lower, upper, nil
}

// testIntervals gives the report the share of the held-out rows that lie within their intervals. Of very many it takes a sample.
func (f *Fitted) testIntervals(ctx context.Context) error {
	const mostRows = 5000
	if f.Data.HeldOut == nil || f.Method.Classifies || f.Data.Spec.ResponseScale == data.Probability || f.Data.Response.ManyClasses() {
		return nil
	}
	held := f.Data.HeldOut.Thinned(mostRows)
	_, lower, upper, err := f.intervals(ctx, held.Design.X, held)
	if err != nil || floats.HasNaN(lower) {
		return err
	}
	within := 0.0
	for i, y := range held.Observed().Values {
		if lower[i] <= y && y <= upper[i] {
			within++
		}
	}
	f.Report.HoldoutCoverage = Score(within / float64(held.Rows()))
	return nil
}
