package model

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/tune"
)

// A Forecast is a series carried on at its own step, in the data's units.
type Forecast struct {
	// At holds the values of the input. Lower and Upper bound a new point with 95% probability.
	At                 data.Variable
	Mean, Lower, Upper []float64
	// Notes are on the data, the fit and the backtest.
	Notes []datasets.Note
}

// leastForecastRows is the fewest rows that a forecast is made from, and so is a backtest.
const leastForecastRows = 12

// UsualHorizon returns how far to forecast where nobody has said: a tenth of the series. The data must have one input.
func UsualHorizon(d *data.Data) data.Horizon {
	input := d.Inputs[0]
	steps := (input.Max - input.Min) / d.Cadence().Pace / 10
	return data.Horizon{Steps: int(min(max(math.Round(steps), 4), data.MostSteps))}
}

// SeriesKernels returns sums of a trend, a season and a wander that suit the data, or nil unless it has one input.
func SeriesKernels(d *data.Data) (kernels []string) {
	if !d.OneAxis() {
		return nil
	}
	for _, period := range tune.CalendarPeriods(d) {
		season := tune.PeriodicTerm(d, period)
		kernels = append(kernels, "linear + matern(1.5) + "+strings.TrimSuffix(season, ")")+", 1)")
	}
	return append(kernels, "linear + matern(1.5)")
}

// Extrapolate forecasts as far as s.Ahead, or else the usual horizon. To test itself on the latest rows,
// it then does the same from the earlier ones alone, learning afresh.
func Extrapolate(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (Forecast, error) {
	if s.Ahead == (data.Horizon{}) && d.OneAxis() {
		s.Ahead = UsualHorizon(d)
	}
	steps, err := d.StepsTo(s.Ahead)
	switch {
	case err != nil:
		return Forecast{}, err
	case d.Rows() < leastForecastRows:
		return Forecast{}, fmt.Errorf("a forecast needs at least %d rows, and there are %d", leastForecastRows, d.Rows())
	case d.Response.Kind != datasets.Number || s.Method().Classifies || s.Classes:
		return Forecast{}, fmt.Errorf("a forecast needs a response that is measured, and %q is a class or a time; choose another with -y", d.Response.Name)
	}
	f, err := Fit(ctx, w, d, s, report)
	if err != nil {
		return Forecast{}, err
	}
	cadence, at := d.Cadence(), d.Inputs[0]
	at.Values = cadence.Next(steps)
	found := Forecast{At: at, Notes: f.Notes}
	if found.Mean, found.Lower, found.Upper, err = f.intervals(ctx, f.Data.Design.Encode([][]float64{at.Values}), nil); err != nil {
		return found, err
	}
	f.unlog(found.Mean, found.Lower, found.Upper)
	if at.Logged {
		found.At.Name = d.Source.Columns[at.Column].Name
		exponentiate(at.Values)
	}
	found.Notes = append(found.Notes, cadence.Notes()...)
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

// backtest says how the same settings do on the latest rows, beside repeating the last season or the last value.
func backtest(ctx context.Context, w World, d *data.Data, s Settings, steps int, report Reporter) ([]datasets.Note, error) {
	rows := min(max(steps, leastForecastRows), d.Rows()/4, d.Rows()-leastForecastRows)
	if rows < 1 || s.Holdout != (data.Holdout{}) || s.Group != nil || s.Add != nil {
		return data.Note("no backtest: that needs more than %d rows, with none held out or added", leastForecastRows), nil
	}
	s.Holdout = data.Holdout{Latest: rows, ByInput: true}
	earlier, err := Select(d.Source, s)
	var f *Fitted
	if err == nil {
		f, err = Fit(ctx, w, earlier, s, report)
	}
	if err != nil {
		return data.Note("no backtest: %v", err), ctx.Err()
	}
	past, held := f.Data, f.Data.HeldOut
	mean, _, _, err := f.intervals(ctx, held.Design.X, held)
	if err != nil {
		return nil, err
	}
	period := slices.Max(append(f.Kernel.Periods(), 0))
	truth, naive := slices.Clone(held.Observed().Values), seasonalNaive(past, held.Inputs[0].Values, period)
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
	times, values, naive := d.InOrder(d.Inputs[0].Values), d.InOrder(d.Observed().Values), make([]float64, len(later))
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
