package cli

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"regpath/tui"
)

func exportCommand() *cobra.Command {
	c := newCommand(&cobra.Command{
		Use:   "export [DATA] -o FILE",
		Short: "Save a view as SVG, PNG or PDF",
		Example: `  regpath export co2 -o co2.svg
  regpath export data.csv -x time -y level --gamma 1e-4 --theme dark -o fit.png
  regpath export nile --panel 1 --size 85x60mm --font-size 8 --title "The Nile" -o nile.pdf`,
	})
	name := c.Flags().StringP("output", "o", "", "the `FILE` to write; its ending gives the format, and - prints SVG")
	var figure tui.Figure
	c.Flags().Var(&figureSize{figure: &figure}, "size", "make a figure for a paper, with no readout or prose, of `WxH` in mm, cm, in, pt or px (default: 6x4in)")
	c.Flags().StringVar(&figure.Title, "title", "", "make a figure for a paper, with the title `TEXT`")
	c.Flags().Float64Var(&figure.FontSize, "font-size", 0, "make a figure for a paper, with a font size of `POINTS` (default: 8, or more in a large one)")
	c.with(c.flags.Columns, c.flags.Fitting, c.flags.Display)
	return c.runs(func(ctx context.Context) error { return c.export(ctx, *name, figure) })
}

func (c *command) export(ctx context.Context, name string, figure tui.Figure) error {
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
	if c.Flags().Changed("font-size") && figure.FontSize == 0 {
		figure.FontSize = -1 // which is refused, where 0 would be the default
	}
	if err := figure.Check(); err != nil {
		return usagef("%w", err)
	}
	e, err := c.finished(ctx)
	if err != nil {
		return err
	}
	if err := tui.CheckFocus(e); err != nil {
		return usagef("%w", err)
	}
	var image bytes.Buffer
	notes, err := tui.Export(&image, e, format, figure)
	if err != nil {
		return err
	}
	c.printNotes(notes)
	if name == "-" {
		_, err = image.WriteTo(c.stdout())
		return err
	}
	return c.writeWhole(name, image.Bytes())
}

// figureSize is the flag value of a figure's size.
type figureSize struct {
	figure *tui.Figure
	text   string
}

func (*figureSize) Type() string     { return "size" }
func (s *figureSize) String() string { return s.text }

func (s *figureSize) Set(text string) error {
	sides := strings.NewReplacer("×", "x", " ", "").Replace(strings.ToLower(text))
	for unit, points := range map[string]float64{"mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72, "pt": 1, "px": 0.75} {
		if !strings.HasSuffix(sides, unit) {
			continue
		}
		across, down, _ := strings.Cut(strings.Replace(strings.TrimSuffix(sides, unit), unit+"x", "x", 1), "x")
		width, _ := strconv.ParseFloat(across, 64)
		height, _ := strconv.ParseFloat(down, 64)
		if width > 0 && height > 0 {
			s.text, s.figure.Width, s.figure.Height, s.figure.Pixels = text, width*points, height*points, unit == "px"
			return nil
		}
	}
	return errors.New("give a width, a height and their unit, as in 85x60mm, 6x4in or 1600x900px")
}
