package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/solver"
)

// Fitted is data fitted once, under any objective.
type Fitted struct {
	Data   *Data
	Report Report
	// Rows holds NaN for what does not apply to the objective.
	Rows solver.Rows
	// Notes are on the data and on the fit.
	Notes []datasets.Note

	settings  Settings
	predictor func(context.Context) (*solver.Predictor, error)
}

// Fit fits data as the settings say, choosing whatever they leave open.
func Fit(ctx context.Context, w World, d *Data, s Settings, report Reporter) (*Fitted, error) {
	f, fit := &Fitted{Data: d, settings: s}, (*Fitted).byFilter
	if s.Trained() {
		fit = (*Fitted).byTraining
	}
	if err := fit(f, ctx, w, report); err != nil {
		return nil, err
	}
	linear, err := linearR2(ctx, w, d)
	f.Report.LOOR2, f.Report.LinearR2 = 1-f.Report.LOOMSE/Score(d.Response.Variance), Score(linear)
	f.Notes = slices.Concat(d.Notes, f.Notes, s.idleFlags())
	return f, err
}

// idleFlags warns of flags that have no effect on one fit. An explorer can still use them.
func (s Settings) idleFlags() []datasets.Note {
	_, width := s.Width.Value()
	switch _, gamma := s.Gamma.Value(); {
	case s.Noise > 0 && s.Select != solver.Discrepancy:
		return warning("--noise does nothing without --select discrepancy")
	case s.Select != solver.LOO && (gamma || s.DF > 0) && (width || !s.Kernel.HasWidth() || !s.Select.ComparesKernels()):
		return warning("--select %v has nothing to choose, since the regularization is given", s.Select)
	default:
		return nil
	}
}

func (f *Fitted) byFilter(ctx context.Context, w World, report Reporter) error {
	solution, err := Solve(ctx, w, f.Data, f.settings, report)
	if err != nil {
		return err
	}
	e, details, err := solution.Estimate(ctx, f.settings, report)
	if err != nil {
		return err
	}
	f.Report, f.Rows, f.Notes, f.predictor = spectralReport(f.settings, solution, e, details), details.Rows, e.Notes, e.Predictor
	return nil
}

func (f *Fitted) byTraining(ctx context.Context, w World, report Reporter) error {
	trainer, err := NewTrainer(ctx, w, f.Data, f.settings, report)
	if err != nil {
		return err
	}
	fit, err := trainer.estimate(ctx, f.settings, report)
	if err != nil {
		return err
	}
	none := slices.Repeat([]float64{math.NaN()}, f.Data.Rows())
	f.Rows = solver.Rows{Fitted: fit.Fitted, SD: none, Residual: none, LOOResidual: none, Leverage: none}
	if !fit.Hinge {
		f.Rows.Residual = floats.SubTo(make([]float64, len(none)), f.Data.Response.Values, fit.Fitted)
	}
	f.Report, f.Notes = trainedReport(f.settings, trainer, fit), fit.Notes
	f.predictor = func(context.Context) (*solver.Predictor, error) {
		return &solver.Predictor{Expansion: fit.Expansion}, nil
	}
	return nil
}
