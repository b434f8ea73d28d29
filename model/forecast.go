package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/tune"
	"regpath/solver"
)

// A Forecast is one series carried on, at the times that it would have.
type Forecast struct {
	// Data is the series as it was fitted.
	Data *data.Data
	analysis.Prospect
	// Fitted holds the fit at the data's rows, on the scale of its response.
	Fitted []float64
	// Notes are on the data, the fit and the backtest.
	Notes []datasets.Note
}

// Times returns those of the forecast as a variable, in the column's own units.
func (f Forecast) Times() data.Variable {
	at := f.Data.Inputs[0]
	if at.Values = slices.Clone(f.At); at.Logged {
		at.Name = f.Data.Table.Columns[at.Column].Name
		for i, v := range at.Values {
			at.Values[i] = math.Exp(v)
		}
	}
	return at
}

// SeriesKernels returns sums of a trend, a season and short-term variation that suit the data, or nil unless it has one input.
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

// stepsAhead returns the number of steps that the settings forecast the data for, or says why it cannot be forecast.
func (s Settings) stepsAhead(d *data.Data) (int, error) {
	switch {
	case d.Forward != nil:
		return 0, errors.New("an inverse problem has no forecast; solve gives its solution, and --operator none fits the data as it is")
	case d.OneAxis() && d.Rows() < data.LeastForecastRows:
		return 0, fmt.Errorf("a forecast needs at least %d rows, and there are %d", data.LeastForecastRows, d.Rows())
	case d.Response.Kind != datasets.Number || s.Method().Classifies || s.Classes:
		return 0, fmt.Errorf("a forecast needs a response that is measured, and %q is a class or a time; choose another with -y", d.Response.Name)
	}
	return d.StepsTo(s.Ahead)
}

// forecast carries the data's one series on as far as s.Ahead.
func forecast(ctx context.Context, w World, d *data.Data, s Settings, report Reporter) (Forecast, error) {
	steps, err := s.stepsAhead(d)
	if err != nil {
		return Forecast{}, err
	}
	f, err := FitOnce(ctx, w, d, s, report)
	if err != nil {
		return Forecast{}, err
	}
	cadence := f.Data.Cadence()
	at := cadence.Next(steps)
	x := f.Data.Design.Encode([][]float64{at})
	values, err := fit.ValuesAt(ctx, f.Path, f.Fit, solver.Reading{Points: x})
	if err != nil {
		return Forecast{}, err
	}
	noise, err := f.Data.Noise.At(ctx, x)
	if err != nil {
		return Forecast{}, err
	}
	tested, err := f.Backtesting(steps).Run(ctx, report)
	found := Forecast{f.Data, tested.Prospect(f.Result, f.Data.Response, at, values, noise), f.Details().Fitted, f.Notes}
	found.Notes = append(found.Notes, cadence.Notes()...)
	if f.Data.Response.Nonnegative && slices.Min(values.Mean) < 0 {
		found.Notes = append(found.Notes, data.Note("the forecast stops at 0, since the series has never been negative; --response-scale none lets it go below")...)
	}
	found.Notes = append(found.Notes, backtestNote(tested))
	return found, err
}

// backtestNote says how a backtest went. It warns if the forecast was clearly worse than a naive one, or if its intervals fail.
func backtestNote(b analysis.Backtest) datasets.Note {
	if b.Origins == 0 {
		return data.Note("no backtest: that needs more than %d rows", data.LeastForecastRows)[0]
	}
	rival := "repeating the last value"
	if b.Seasonal {
		rival = "the seasonal naive forecast"
	}
	note := datasets.Note{Text: fmt.Sprintf("backtest from %s, up to %s ahead: RMSE %.4g, against %.4g for %s",
		english.Plural(b.Origins, "origin", ""), english.Plural(b.Steps, "step", ""), b.RMSE, b.NaiveRMSE, rival)}
	if !math.IsNaN(b.Coverage) {
		note.Text += fmt.Sprintf("; the 95%% intervals held %.0f%%", 100*b.Coverage)
	}
	widened := b.Widening() >= 1.05
	if widened {
		note.Text += fmt.Sprintf(" before being widened by %.0f%%, to allow for recent errors and for tuning on the same rows", 100*(b.Widening()-1))
	}
	note.Warning = b.NaiveRMSE > 0 && b.RMSE > 1.5*b.NaiveRMSE || b.Coverage < 0.7 && !widened
	return note
}
