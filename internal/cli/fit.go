package cli

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"regpath/datasets"
	"regpath/internal/shell"
	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/saved"
)

func fitCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "fit [DATA]",
		Short: "Fit once, and report the scores or the fitted rows",
		Example: `  regpath fit engel
  regpath fit data.csv -x time -y level --width 0.3 --gamma 1e-4 --json
  regpath fit data.csv --csv > fitted.csv
  regpath fit data.csv --holdout 0.2 --save model.json`,
	})
	var format output
	format.register(c.Flags(), "a line for each row used, with its fit and residuals", "the report as one object")
	c.Flags().BoolVar(&c.settings.Parts, "parts", false, "with --csv, add each term's share of the fit")
	save := c.Flags().String("save", "", "also write the model to `FILE`, for predict")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.fit(ctx, format, *save) })
}

func (c *command) fit(ctx context.Context, format output, save string) error {
	if err := format.check(); err != nil {
		return err
	}
	if c.isInput(save) {
		return usagef("--save names the data itself, which is never overwritten")
	}
	f, err := c.fitAndSave(ctx, model.FitOnce, save)
	if err != nil {
		return err
	}
	c.printNotes(f.Notes)
	switch {
	case format.csv:
		return c.writeRows(ctx, format, f)
	case format.json:
		return writeJSON(c.stdout(), f.Report)
	}
	var l listing
	l.line("data", f.Data.Source.Name)
	l.report(f.Report)
	if f.Report.Sklearn != nil {
		l.sklearn(*f.Report.Sklearn, c.settings)
	}
	if c.settings.Auto == model.AutoOn {
		l.line("flags", shell.Line(f.Report.Args))
	}
	_, err = fmt.Fprint(c.stdout(), l.String())
	return err
}

// A fitter is [model.Fit] or [model.FitOnce].
type fitter func(context.Context, model.World, *data.Data, model.Settings, model.Reporter) (*model.Fitted, error)

func (c *command) fitAndSave(ctx context.Context, fitted fitter, name string) (*model.Fitted, error) {
	m := c.startMeter()
	defer m.stop()
	d, err := c.load(ctx, m)
	if err != nil {
		return nil, err
	}
	f, err := fitted(ctx, c.world(), d, c.settings, m.report)
	if err != nil || name == "" {
		return f, err
	}
	m.report(model.Progress{Task: "saving"})
	var content bytes.Buffer
	notes, err := saved.Write(ctx, &content, f)
	if err != nil {
		return nil, err
	}
	f.Notes = append(f.Notes, notes...)
	return f, c.writeWhole(name, content.Bytes())
}

func (c *command) writeRows(ctx context.Context, format output, f *model.Fitted) error {
	d, rows := f.Data, f.Details().Predictions()
	number := table{numbers("row", d.RowNumbers().Values)}
	results := table{
		numbers("fitted", rows.Fitted), numbers("sd", rows.SD), numbers("residual", rows.Residual),
		numbers("loo_residual", rows.LOOResidual), numbers("leverage", rows.Leverage),
	}
	switch y := d.Response; {
	case y.ManyClasses():
		results = append(results[len(results)-1:], classesOf("class", y, rows.Fitted), classesOf("loo_class", y, rows.Predicted))
	case f.Link == fit.LogOdds || d.Spec.ResponseScale == data.Probability:
		results = append(results, classesOf("class", y, fit.OnResponse(y, rows.Fitted)), classesOf("loo_class", y, rows.Predicted))
	}
	if c.settings.Parts {
		parts, err := f.Terms(ctx)
		if err != nil {
			return err
		}
		for i, part := range parts {
			results = append(results, numbers(fmt.Sprint("part", i+1), part))
		}
	}
	return format.write(c.stdout(), slices.Concat(number, variableColumns(append(slices.Clip(d.Inputs), d.Observed()), slices.Concat(number, results)), results))
}

// classesOf returns a column of the classes that some values of a response stand for.
func classesOf(name string, y data.Variable, values []float64) column {
	c := textOf(name, values, y.ClassOf)
	c.literal = y.Kind != datasets.Text
	return c
}
