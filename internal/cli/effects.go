package cli

import (
	"context"

	"github.com/spf13/cobra"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
)

func effectsCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "effects [DATA]",
		Short: "Rank the inputs by how much they move the fit, or trace one",
		Example: `  regpath effects friedman
  regpath effects data.csv -y price --along age --steps 20 --csv`,
	})
	var format output
	format.register(c.Flags(), "write CSV", "write JSON")
	c.Flags().StringVar(&c.settings.Along, "along", "", "list the effect of `COL` at evenly spaced values, or at each level")
	c.Flags().StringVar(&c.settings.Class, "class", "", "of three or more classes, list the effects on `NAME` alone")
	steps := c.Flags().Int("steps", 21, "with --along, list `N` values")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.effects(ctx, format, *steps) })
}

func (c *command) effects(ctx context.Context, format output, steps int) error {
	const mostSteps = 10_000
	switch err := format.check(); {
	case err != nil:
		return err
	case steps < 2 || steps > mostSteps:
		return usagef("--steps must be from 2 to %d, not %d", mostSteps, steps)
	case c.Flags().Changed("steps") && c.settings.Along == "":
		return usagef("--steps goes with --along, which names the input to step along")
	}
	f, err := c.fitAndSave(ctx, model.Fit, "")
	if err != nil {
		return err
	}
	m := c.startMeter()
	t, notes, err := effectsTable(ctx, f, c.settings.Along, steps, m.report)
	m.stop()
	if err != nil {
		return err
	}
	c.printNotes(f.Notes, notes)
	return format.write(c.stdout(), t)
}

func effectsTable(ctx context.Context, f *model.Fitted, along string, steps int, report model.Reporter) (table, []datasets.Note, error) {
	if along != "" {
		t, err := f.Trace(ctx, along, steps, report)
		t.At.Name = "at"
		return append(classColumn(f.Data, t.Class), variableColumn(t.At), numbers("effect", t.Effect), numbers("sd", t.SD), numbers("slope", t.Slope), numbers("slope_sd", t.SlopeSD)), t.Notes, err
	}
	list, notes, err := f.Influences(ctx, report)
	return table{
		textOf("input", list, func(i analysis.Effect) string { return i.Input.Name }),
		numbersOf("importance", list, func(i analysis.Effect) float64 { return i.Importance }),
		numbersOf("slope", list, func(i analysis.Effect) float64 { return i.Slope }),
		numbersOf("slope_sd", list, func(i analysis.Effect) float64 { return i.SlopeSD }),
	}, notes, err
}

// classColumn names each line's class, if there are three or more.
func classColumn(d *data.Data, classes []string) table {
	if !d.Response.ManyClasses() {
		return nil
	}
	return table{textOf("class", classes, func(class string) string { return class })}
}
