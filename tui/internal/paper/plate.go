package paper

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"regpath/tui/internal/figure"
)

// A Plate says how a page is set for a paper: its charts and tables, with no heading, readout, notes, prose or pointers.
type Plate struct {
	Title string
	// Width and Height are in points, 72 to the inch: both 0, for 6 by 4 inches, or from 1 to 48 inches.
	Width, Height float64
	// FontSize is that of the labels, from 4 to 96 points, or 0 to suit the size.
	FontSize float64
	// Pixels makes a PNG of 96 pixels to the inch, as CSS counts them, in place of 300.
	Pixels bool
}

// Check refuses sizes that are out of range.
func (p Plate) Check() error {
	const inch = 72
	within := func(v, least, most float64) bool { return v >= least && v <= most }
	switch {
	case (p.Width != 0 || p.Height != 0) && (!within(p.Width, inch, 48*inch) || !within(p.Height, inch, 48*inch)):
		return errors.New("each side of --size must be from 1 to 48in, which is 26 to 1219mm, or 96 to 4608px")
	case p.FontSize != 0 && !within(p.FontSize, 4, 96):
		return errors.New("--font-size must be from 4 to 96 points")
	}
	return nil
}

// The room, in points at the usual font size, that the first panel needs, and that is worth giving to others.
const (
	leastWidth, leastHeight = 100, 64
	panelWidth, panelHeight = 190, 125
)

// Write draws a page on the plate as [Write] does a sheet. Panels that do not fit are left off the end of each row.
func (p Plate) Write(w io.Writer, format string, page figure.Page, dark bool) error {
	const rim, printDPI, mostPixels = 4, 300, 6000
	main, strip := figures(page.Main), figures(page.Strip)
	if page.Aside.Rows != nil {
		main = append(main, page.Aside)
	}
	if len(main) == 0 {
		main, strip = strip, nil
	}
	if len(main) == 0 {
		return errors.New("there is only text here, and no chart or table to make a figure of")
	}
	width, height := cmp.Or(p.Width, 432), cmp.Or(p.Height, 288)
	size := cmp.Or(p.FontSize, max(8, min(width/55, height/32)))
	scale := vg.Length(size / labelSize)
	dpi := min(printDPI, int(mostPixels*72/max(width, height)))
	if p.Pixels {
		dpi = 96
	}

	surface := newSurface(format, vg.Length(width), vg.Length(height), dpi)
	whole := area{Canvas: draw.NewCanvas(scaled{surface, scale}, vg.Length(width)/scale, vg.Length(height)/scale), dark: dark, plate: true}
	whole.fill(whole.Rectangle, whole.ground())
	a := whole.crop(rim, rim, rim, 0)
	style := a.font(figure.Plain, bodySize+2)
	for _, line := range wrap(p.Title, style, a.Size().X) {
		a = a.crop(0, 0, 0, lineHeight+3)
		a.write(a.Center().X-min(style.Width(line), a.Size().X)/2, a.Max.Y, line, style)
	}
	least := vg.Length(leastHeight)
	if stack, ok := main[0].(figure.Stack); ok {
		least *= vg.Length(len(stack)) * 3 / 4
	}
	if a.Size().X < leastWidth || a.Size().Y < least {
		return fmt.Errorf("the figure is too small for text of %.3g points; give a larger --size or a smaller --font-size", size)
	}
	across := max(int(a.Size().X/panelWidth), 1)
	if low := max(a.Size().Y*2/5-gap/2, 0); len(strip) > 0 && low >= panelHeight*3/4 && a.Size().Y-low >= least {
		a.crop(0, 0, 0, a.Size().Y-low).row(strip[:min(len(strip), across)])
		a = a.crop(0, 0, low+gap/2, 0)
	}
	a.row(main[:min(len(main), across)])
	_, err := surface.WriteTo(w)
	return err
}

func figures(panels []figure.Panel) []figure.Panel {
	return slices.DeleteFunc(slices.Clone(panels), figure.IsProse)
}
