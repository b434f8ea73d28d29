package cli

import (
	"bytes"
	"context"

	"github.com/spf13/cobra"

	"regpath/tui"
)

func exportCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "export [DATA] -o FILE",
		Short: "Save a view as SVG, PNG or PDF",
		Example: `  regpath export co2 -o co2.svg
  regpath export data.csv -x time -y level --gamma 1e-4 --theme dark -o fit.png`,
	})
	name := c.Flags().StringP("output", "o", "", "the `FILE` to write; its ending gives the format, and - prints SVG")
	c.with(c.flags.Columns, c.flags.Fitting, c.flags.Display).learning()
	return c.runs(func(ctx context.Context) error { return c.export(ctx, *name) })
}

func (c *command) export(ctx context.Context, name string) error {
	format, err := tui.FormatOf(name)
	switch {
	case name == "-":
		format = tui.SVG
	case c.visitor != nil:
		return usagef("give -o -, and send the SVG to a file of your own with >")
	case name == "":
		return usagef("name the file to write with -o, as in -o fit.svg")
	case err != nil:
		return usagef("-o: %w", err)
	case c.isInput(name):
		return usagef("-o names the data itself, which is never overwritten")
	}
	e, err := c.finished(ctx)
	if err != nil {
		return err
	}
	var image bytes.Buffer
	if err := tui.Export(&image, e, format); err != nil {
		return err
	}
	if name == "-" {
		_, err = image.WriteTo(c.stdout())
		return err
	}
	return c.writeWhole(name, image.Bytes())
}
