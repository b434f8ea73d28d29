package cli

import (
	"context"

	"github.com/spf13/cobra"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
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
	c.Flags().AddFlag(c.flags.Display.Lookup("class"))
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.spectrum(ctx, format) })
}

func (c *command) spectrum(ctx context.Context, format output) error {
	if err := format.check(); err != nil {
		return err
	}
	if err := c.settings.Method().Lacks(fit.Modes); err != nil {
		return usageError{err}
	}
	m := c.startMeter()
	defer m.stop()
	d, err := c.load(ctx, m)
	if err != nil {
		return err
	}
	f, modes, err := model.Spectrum(ctx, c.world(), d, c.settings, m.report)
	if err != nil {
		return err
	}
	m.stop()
	c.printNotes(f.Notes, c.widthNote(f.Problem))
	switch {
	case f.Data.Response.ManyClasses():
		c.printNotes(data.Note("the coefficients are those of %s; --class names another", modes.Data.Response.Name))
	case !f.Method.Spectral():
		c.printNotes(data.Note("these are the modes of the weighted least-squares problem that the %v comes to at this gamma", f.Method))
	}
	if f.Report.Select != nil {
		c.printNotes([]datasets.Note{{Text: "the filter is at gamma " + brief(float64(f.Report.Gamma)) + "; --gamma sets it"}})
	}
	return format.write(c.stdout(), table{
		counter("mode", len(modes.Eigenvalues)),
		numbers("eigenvalue", modes.Eigenvalues),
		numbers("coefficient", modes.Coefficients),
		numbers("filter", modes.Factors),
	})
}
