package model

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/tune"
	"regpath/solver"
)

// A Forecast is a series carried on at its own step, in the data's units.
type Forecast struct {
	// At holds the values of the input. Lower and Upper bound a new point with 95% probability.
	At                 Variable
	Mean, Lower, Upper []float64
	// Notes are on the data, the fit and the backtest.
	Notes []datasets.Note
}

// leastForecastRows is the fewest rows that a forecast is made from, and so is a backtest.
const leastForecastRows = 12

// UsualHorizon returns how far to forecast where nobody has said: a tenth of the series. The data must have one input.
func (d *Data) UsualHorizon() Horizon {
	input := d.Inputs[0]
	steps := (input.Max - input.Min) / d.prepared.Cadence().Step / 10
	return Horizon{Steps: int(min(max(math.Round(steps), 4), data.MostSteps))}
}

// IsSeries reports whether the data has one input, which is a time or a number.
func (d *Data) IsSeries() bool { return d.prepared.OneAxis() }

// SeriesKernels returns sums of a trend, a season and a wander that suit the data, or nil unless it has one input.
func (d *Data) SeriesKernels() (kernels []string) {
	if !d.IsSeries() {
		return nil
	}
	for _, period := range tune.CalendarPeriods(d.prepared) {
		season := tune.PeriodicTerm(d.prepared, period)
		kernels = append(kernels, "linear + matern(1.5) + "+strings.TrimSuffix(season, ")")+", 1)")
	}
	return append(kernels, "linear + matern(1.5)")
}

// Extrapolate forecasts as far as s.Ahead, or else the usual horizon. To test itself on the latest rows,
// it then does the same from the earlier ones alone, learning afresh.
func Extrapolate(ctx context.Context, w World, d *Data, s Settings, report Reporter) (Forecast, error) {
	if s.Ahead == (Horizon{}) && d.IsSeries() {
		s.Ahead = d.UsualHorizon()
	}
	steps, err := d.prepared.StepsTo(data.Horizon(s.Ahead))
	switch {
	case err != nil:
		return Forecast{}, err
	case d.Rows() < leastForecastRows:
		return Forecast{}, fmt.Errorf("a forecast needs at least %d rows, and there are %d", leastForecastRows, d.Rows())
	case d.Response.Kind != datasets.Number || s.method().Classifies || s.Classes:
		return Forecast{}, fmt.Errorf("a forecast needs a response that is measured, and %q is a class or a time; choose another with -y", d.Response.Name)
	}
	f, err := Fit(ctx, w, d, s, report)
	if err != nil {
		return Forecast{}, err
	}
	cadence, at := d.prepared.Cadence(), d.Inputs[0]
	at.Values = make([]float64, steps)
	for i := range at.Values {
		at.Values[i] = cadence.After(i + 1)
	}
	found := Forecast{At: at, Notes: f.Notes}
	if found.Mean, found.Lower, found.Upper, err = f.intervals(ctx, f.path.Data.Design.Encode([][]float64{at.Values}), nil); err != nil {
		return found, err
	}
	if f.unlog(found.Mean, found.Lower, found.Upper); at.Logged {
		found.At.Name = d.Source.Columns[at.Column].Name
		exponentiate(at.Values)
	}
	if !cadence.Regular {
		found.Notes = append(found.Notes, data.Warning("%s has no regular step, so the forecast takes the median, %s", at.Name, cadence.Length(cadence.Step))...)
	}
	tested, err := backtest(ctx, w, d, s, steps, report)
	found.Notes = append(found.Notes, tested...)
	return found, err
}

func exponentiate(lists ...[]float64) {
	for _, values := range lists {
		for i, v := range values {
			values[i] = math.Exp(v)
		}
	}
}

// unlog brings values of the response back to the data's units.
func (f *Fitted) unlog(lists ...[]float64) {
	if f.Data.Response.Logged {
		exponentiate(lists...)
	}
}

// intervals returns the fit at some points, with the 95% interval for a new point or NaN. weights is nil unless theirs are known.
func (f *Fitted) intervals(ctx context.Context, x *mat.Dense, weights []float64) (mean, lower, upper []float64, err error) {
	values, err := f.path.ValuesAt(ctx, f.fit, solver.Reading{Points: x})
	if err != nil {
		return nil, nil, nil, err
	}
	noise, err := f.path.Data.Noise.At(ctx, x)
	if values.SD == nil || err != nil {
		none := slices.Repeat([]float64{math.NaN()}, len(values.Mean))
		return values.Mean, none, slices.Clone(none), err
	}
	for i, w := range weights {
		noise[i] = 1 / math.Sqrt(w)
	}
	lower, upper = f.fit.Band(values, f.stretch(), noise)
	return values.Mean, lower, upper, nil
}

// testIntervals gives the report the share of the held-out rows that lie within their intervals. Of very many it takes a sample.
func (f *Fitted) testIntervals(ctx context.Context) error {
	const mostRows = 5000
	if f.path.Data.HeldOut == nil || f.path.Method.Classifies {
		return nil
	}
	held := f.path.Data.HeldOut.Thinned(mostRows)
	_, lower, upper, err := f.intervals(ctx, held.Design.X, held.Weights)
	if err != nil || floats.HasNaN(lower) {
		return err
	}
	within := 0.0
	for i, y := range held.Response.Values {
		if lower[i] <= y && y <= upper[i] {
			within++
		}
	}
	f.Report.HoldoutCoverage = Score(within / float64(held.Rows()))
	return nil
}

// backtest says how the same settings do on the latest rows, beside repeating the last season or the last value.
func backtest(ctx context.Context, w World, d *Data, s Settings, steps int, report Reporter) ([]datasets.Note, error) {
	rows := min(max(steps, leastForecastRows), d.Rows()/4, d.Rows()-leastForecastRows)
	if rows < 1 || s.Holdout != (Holdout{}) || s.Group != nil || s.Add != nil {
		return data.Note("no backtest: that needs more than %d rows, with none held out or added", leastForecastRows), nil
	}
	s.Holdout = Holdout{Latest: rows}
	earlier, err := d.Source.Select(s)
	var f *Fitted
	if err == nil {
		f, err = Fit(ctx, w, earlier, s, report)
	}
	if err != nil {
		return data.Note("no backtest: %v", err), ctx.Err()
	}
	past, held := f.path.Data, f.path.Data.HeldOut
	mean, _, _, err := f.intervals(ctx, held.Design.X, nil)
	if err != nil {
		return nil, err
	}
	period := slices.Max(append(f.path.Kernel.Periods(), 0))
	truth, naive := slices.Clone(held.Response.Values), seasonalNaive(past, held.Inputs[0].Values, period)
	f.unlog(mean, truth, naive)
	rmse := func(guess []float64) float64 { return floats.Distance(guess, truth, 2) / math.Sqrt(float64(rows)) }
	rival := "repeating the last value"
	if period > 0 {
		rival = "the seasonal naive forecast"
	}
	note := data.Note("backtest on the latest %s: RMSE %.4g, against %.4g for %s", english.Plural(rows, "row", ""), rmse(mean), rmse(naive), rival)
	if coverage := float64(f.Report.HoldoutCoverage); !math.IsNaN(coverage) {
		note[0].Text += fmt.Sprintf("; the 95%% intervals held %.0f%%", 100*coverage)
	}
	note[0].Warning = rmse(mean) > 1.25*rmse(naive) || f.Report.HoldoutCoverage < 0.8
	return note, nil
}

// seasonalNaive returns, for each later time, the response at the row nearest to the same place in the last period. With no period, that is the last row.
func seasonalNaive(d *data.Data, later []float64, period float64) []float64 {
	times, values, naive := d.InOrder(d.Inputs[0].Values), d.InOrder(d.Response.Values), make([]float64, len(later))
	last := len(times) - 1
	for k, t := range later {
		if period > 0 {
			t -= period * math.Ceil((t-times[last]-d.Cadence().Step/2)/period)
		}
		i, _ := slices.BinarySearch(times, t)
		if i = min(i, last); i > 0 && t-times[i-1] < times[i]-t {
			i--
		}
		naive[k] = values[i]
	}
	return naive
}
