package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"regpath/datasets"
	"regpath/model"
	"regpath/solver"
)

// usualCoordinates is how many components --rows lists, unless --count says.
const usualCoordinates = 10

func componentsCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "components [DATA]",
		Short: "Find components by kernel PCA, LDA, CCA or ICA",
		Example: `  regpath components rings --method pca --rows --count 3
  regpath components data.csv --method lda -y species
  regpath components data.csv --method cca -x a,b --with c,d --holdout 0.2
  regpath components signals --method ica --rows --csv`,
	})
	var format output
	format.register(c.Flags(), "write CSV", "write JSON")
	c.Flags().AddFlag(c.flags.Display.Lookup("method"))
	c.Flags().AddFlag(c.flags.Display.Lookup("with"))
	c.Flags().Lookup("method").Usage = "the method, by `NAME`: pca, lda, cca, ica (default: pca)"
	rows := c.Flags().Bool("rows", false, "a line for each row used, with its coordinates")
	count := c.Flags().Int("count", 0, "only the first `N` components (default: all, or 10 with --rows)")
	c.with(c.flags.Columns, c.flags.Fitting)
	return c.runs(func(ctx context.Context) error { return c.components(ctx, format, *rows, *count) })
}

func (c *command) components(ctx context.Context, format output, rows bool, count int) error {
	if err := cmp.Or(format.check(), c.settings.CheckComponents()); err != nil {
		return usageError{err}
	}
	if c.Flags().Changed("count") && count < 1 {
		return usagef("--count must be 1 or above, not %d", count)
	}
	wanted := wantedComponents(rows, count)
	m := c.startMeter()
	c.beginReading(m)
	found, err := model.FindComponents(ctx, c.world(), c.settings, wanted, m.report)
	m.stop()
	if err != nil {
		return err
	}
	c.printNotes(found.Notes)
	if !rows {
		return format.write(c.stdout(), valuesTable(found, min(wanted.Values, len(found.Values))))
	}
	if count == 0 && len(found.Values) > wanted.Coordinates {
		c.printNotes([]datasets.Note{{Text: fmt.Sprintf("these are the first %d components; --count lists more", wanted.Coordinates)}})
	}
	t := table{numbers("row", found.Rows)}
	for k, values := range found.Coordinates {
		t = append(t, numbers(fmt.Sprint("c", k+1), values))
	}
	for k, values := range found.With {
		t = append(t, numbers(fmt.Sprint("with", k+1), values))
	}
	return format.write(c.stdout(), t)
}

// wantedComponents returns what the flags --rows and --count ask for.
func wantedComponents(rows bool, count int) solver.Wanted {
	switch {
	case !rows:
		return solver.Wanted{Values: cmp.Or(count, math.MaxInt)}
	case count == 0:
		return solver.Wanted{Values: usualCoordinates + 1, Coordinates: usualCoordinates} // which shows whether there are more
	}
	return solver.Wanted{Values: count, Coordinates: count}
}

func valuesTable(found *model.Components, count int) table {
	t := table{counter("component", count), numbers("value", found.Values[:count])}
	if found.HeldOut != nil {
		t = append(t, numbers("held_out", found.HeldOut[:count]))
	}
	return t
}
