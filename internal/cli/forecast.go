package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
)

func forecastCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "forecast [DATA]",
		Short: "Forecast a series, with 95% intervals and a backtest",
		Example: `  regpath forecast co2 --ahead 5y
  regpath forecast sales.csv -x month -y units --ahead 12 --csv`,
	})
	var format output
	format.register(c.Flags(), "write CSV", "write JSON")
	c.Flags().Var(c.flags.Display.Lookup("ahead").Value, "ahead", "forecast `N` steps, or a span such as 5y, 18mo or 30d (default: a tenth of the series)")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.forecast(ctx, format) })
}

func (c *command) forecast(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	c.settings.Ahead = cmp.Or(c.settings.Ahead, data.Horizon{Usual: true})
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
	return format.write(c.stdout(), forecastTable(f.List))
}

// forecastTable lists forecasts one after another: what tells their series apart, the time, and the results.
func forecastTable(list []model.Forecast) table {
	var all analysis.Prospect
	leading := append(slices.Clone(list[0].Data.Stack.Keys), list[0].Times())
	for i := range leading {
		leading[i].Values = nil
	}
	for _, f := range list {
		stack := f.Data.Stack
		for i, key := range stack.Keys {
			leading[i].Values = append(leading[i].Values, slices.Repeat(key.Values[stack.Shown:][:1], len(f.At))...)
		}
		all.At, all.Mean = append(all.At, f.Times().Values...), append(all.Mean, f.Mean...)
		all.Lower, all.Upper = append(all.Lower, f.Lower...), append(all.Upper, f.Upper...)
	}
	leading[len(leading)-1].Values = all.At
	results := table{numbers("forecast", all.Mean), numbers("lower", all.Lower), numbers("upper", all.Upper)}
	return slices.Concat(variableColumns(leading, results), results)
}
