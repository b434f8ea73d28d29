package cli

import (
	"context"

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
	f, err := c.fitAndSave(ctx, "")
	if err == nil {
		f, err = f.WithModes(ctx, nil)
	}
	if err != nil {
		return err
	}
	c.printNotes(f.Notes, c.widthNote(float64(f.Report.Width)))
	if f.Report.Select != nil {
		c.printNotes([]datasets.Note{{Text: "the filter is at gamma " + brief(float64(f.Report.Gamma)) + "; --gamma sets it"}})
	}
	eigenvalues, coefficients, factors := f.Modes()
	return format.write(c.stdout(), table{
		counter("mode", len(eigenvalues)),
		numbers("eigenvalue", eigenvalues),
		numbers("coefficient", coefficients),
		numbers("filter", factors),
	})
}
