package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"regpath/model"
	"regpath/solver"
)

func fitCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "fit [DATA]",
		Short: "Fit once, and report the scores or the fitted rows",
		Example: `  regpath fit engel
  regpath fit data.csv -x time -y level --width 0.3 --gamma 1e-4 --json
  regpath fit data.csv --csv > fitted.csv`,
	})
	var format output
	format.register(c.Flags(), "a line for each row used, with its fit and residuals", "the report as one object")
	c.with(c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.fit(ctx, format) })
}

func (c *command) fit(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	f, err := c.estimate(ctx)
	if err != nil {
		return err
	}
	data := f.solution.Data
	if format.csv {
		return format.write(os.Stdout, rowTable(data, f.details.Rows))
	}
	linear, err := model.LinearR2(ctx, world(), data)
	if err != nil {
		return err
	}
	report := newFitReport(c.settings, f, linear)
	if format.json {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(report)
	}
	_, err = fmt.Print(report.text(data, c.settings))
	return err
}

func rowTable(d *model.Data, rows solver.Rows) table {
	results := table{
		numbers("fitted", rows.Fitted), numbers("sd", rows.SD), numbers("residual", rows.Residual),
		numbers("loo_residual", rows.LOOResidual), numbers("leverage", rows.Leverage),
	}
	t := table{{name: "row", rows: d.Rows(), number: func(i int) float64 { return float64(d.RowNumber(i)) }}}
	for _, v := range append(slices.Clip(d.Inputs), d.Response) {
		// The results keep their names, so that a script can rely on them.
		for slices.ContainsFunc(slices.Concat(t, results), func(c column) bool { return c.name == v.Name }) {
			v.Name += "_"
		}
		t = append(t, variableColumn(v))
	}
	return append(t, results...)
}
