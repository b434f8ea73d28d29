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

// A Plate is a page's charts and tables alone, as a figure for a paper.
type Plate struct {
	Title string
	Page  figure.Page
	// Width, Height and FontSize are in points, and DPI is a PNG's pixels to the inch. Each has a default.
	Width, Height, FontSize float64
	DPI                     int
	Dark                    bool
}

// The room, in points at the usual font size, that the first panel needs, and that is worth giving to others.
const (
	leastWidth, leastHeight = 100, 64
	panelWidth, panelHeight = 190, 125
)

// WritePlate draws a plate as [Write] does a sheet. Panels that do not fit are left off the end of each row.
func WritePlate(w io.Writer, format string, p Plate) error {
	const rim, printDPI, mostPixels = 4, 300, 6000
	main, strip := figures(p.Page.Main), figures(p.Page.Strip)
	if p.Page.Aside.Rows != nil {
		main = append(main, p.Page.Aside)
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
	dpi := cmp.Or(p.DPI, min(printDPI, int(mostPixels*72/max(width, height))))

	surface := newSurface(format, vg.Length(width), vg.Length(height), dpi)
	whole := area{Canvas: draw.NewCanvas(scaled{surface, scale}, vg.Length(width)/scale, vg.Length(height)/scale), dark: p.Dark, wraps: true}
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
