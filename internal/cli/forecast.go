package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"regpath/model"
	"regpath/model/data"
)

func forecastCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "forecast [DATA]",
		Short: "Carry a series on, with 95% intervals and a backtest",
		Example: `  regpath forecast co2 --ahead 5y
  regpath forecast sales.csv -x month -y units --ahead 12 --csv`,
	})
	var format output
	format.register(c.Flags(), "write CSV", "write JSON")
	c.Flags().Var(c.flags.Display.Lookup("ahead").Value, "ahead", "go on for `N` steps, or a span such as 5y, 18mo or 30d (default: a tenth of the series)")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.forecast(ctx, format) })
}

func (c *command) forecast(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	m := c.startMeter()
	defer m.stop()
	d, err := c.load(ctx, m)
	if err != nil {
		return err
	}
	f, err := model.Extrapolate(ctx, c.world(), d, c.settings, m.report)
	m.stop()
	if err != nil {
		return err
	}
	c.printNotes(f.Notes)
	results := table{numbers("forecast", f.Mean), numbers("lower", f.Lower), numbers("upper", f.Upper)}
	return format.write(c.stdout(), slices.Concat(variableColumns([]data.Variable{f.At}, results), results))
}
