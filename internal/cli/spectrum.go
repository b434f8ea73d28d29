package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"regpath/datasets"
)

func spectrumCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "spectrum [DATA]",
		Short: "List the eigenvalues, coefficients and filter factors",
		Example: `  regpath spectrum nile
  regpath spectrum data.csv --width 0.6 --gamma 1e-3 --csv`,
	})
	var format output
	format.register(c.Flags(), "write CSV", "write JSON")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.spectrum(ctx, format) })
}

func (c *command) spectrum(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	if c.settings.Trained() {
		return usagef("--loss hinge, --penalty l1 and --units are not filters of a spectrum; use fit or path")
	}
	m := startMeter()
	defer m.stop()
	solution, err := c.solve(ctx, m)
	if err != nil {
		return err
	}
	estimate, _, err := solution.Estimate(ctx, c.settings, m.report)
	if err != nil {
		return err
	}
	m.stop()
	printNotes(solution.Data.Notes, estimate.Notes, c.widthNote(solution.Width))
	if estimate.Chosen {
		printNotes([]datasets.Note{{Text: "the filter is at gamma " + brief(estimate.Gamma) + "; --gamma sets it"}})
	}
	eigenvalues := solution.Spectrum.Eigenvalues()
	return format.write(os.Stdout, table{
		counter("mode", len(eigenvalues)),
		numbers("eigenvalue", eigenvalues),
		numbers("coefficient", solution.Spectrum.Coefficients()),
		numbers("filter", estimate.Factors()),
	})
}
