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
	c.with(c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.spectrum(ctx, format) })
}

func (c *command) spectrum(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	estimate, err := c.estimate(ctx)
	if err != nil {
		return err
	}
	solution := estimate.solution
	printNotes(c.widthNote(solution))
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
