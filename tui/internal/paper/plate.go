package paper

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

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

// Write draws a page on the plate as [Write] does a sheet. It takes the first panel, and each other that then leaves all of them whole.
// The note, unless it is empty, says which panels those are. It refuses a size at which the first cannot be read.
func (p Plate) Write(w io.Writer, format string, page figure.Page, dark bool) (note string, err error) {
	const printDPI, mostPixels = 300, 6000
	panels := slices.DeleteFunc(page.Panels(), figure.IsProse)
	if len(panels) == 0 {
		return "", errors.New("there is only text here, and no chart or table to make a figure of")
	}
	p.Width, p.Height = cmp.Or(p.Width, 432), cmp.Or(p.Height, 288)
	p.FontSize = cmp.Or(p.FontSize, max(8, min(p.Width/55, p.Height/32)))
	dpi := min(printDPI, int(mostPixels*72/max(p.Width, p.Height)))
	if p.Pixels {
		dpi = 96
	}

	surface := newSurface(format, vg.Length(p.Width), vg.Length(p.Height), dpi)
	a, ground := p.on(surface, dark)
	best, shown := a.panel(panels[0]), []string{"1"}
	if best.grade == cramped {
		return "", p.tooSmall(surface, panels[0])
	}
	rows, above := [2][]figure.Panel{panels[:1:1]}, len(panels)-len(slices.DeleteFunc(slices.Clone(page.Strip), figure.IsProse))
	for i := 1; i < len(panels); i++ {
		more, row := rows, 0
		if i >= above && above > 0 {
			row = 1
		}
		more[row] = append(slices.Clip(more[row]), panels[i])
		if l := a.rows(more[0], more[1]); l.grade == whole {
			best, rows, shown = l, more, append(shown, strconv.Itoa(i+1))
		}
	}
	if len(shown) < len(panels) {
		note = fmt.Sprintf("the figure has room for %d of the view's %d panels (%s); --panel N takes any one, and a larger --size with --font-size %.3g holds more",
			len(shown), len(panels), strings.Join(shown, ", "), p.FontSize)
	}
	ground.and(best).draw()
	_, err = surface.WriteTo(w)
	return note, err
}

// on returns the area of a canvas that is left for the panels, and what draws the ground and the title.
func (p Plate) on(c vg.Canvas, dark bool) (area, layout) {
	const rim = 4
	scale := vg.Length(p.FontSize / labelSize)
	all := area{Canvas: draw.NewCanvas(scaled{c, scale}, vg.Length(p.Width)/scale, vg.Length(p.Height)/scale), dark: dark, plate: true}
	a, style := all.crop(rim, rim, rim, 0), all.font(figure.Plain, bodySize+2)
	lines := wrap(p.Title, style, a.Size().X)
	return a.crop(0, 0, 0, vg.Length(len(lines))*(lineHeight+3)), drawnBy(whole, func() {
		all.fill(all.Rectangle, all.ground())
		for i, line := range lines {
			a.write(a.Center().X-min(style.Width(line), a.Size().X)/2, a.Max.Y-vg.Length(i+1)*(lineHeight+3), line, style)
		}
	})
}

// rows sets a strip of panels under the main ones. It is cramped unless each has room enough to be worth showing.
func (a area) rows(main, strip []figure.Panel) layout {
	const panelWidth, panelHeight = 190, 95
	low, places := a.Size().Y*2/5-gap/2, len(main)
	if len(figure.ChartsOf(main[0])) > 1 && places > 1 {
		places++
	}
	switch {
	case a.Size().X < panelWidth*vg.Length(max(places, len(strip))), strip != nil && low < panelHeight:
		return layout{}
	case strip == nil:
		return a.row(main)
	default:
		return a.crop(0, 0, low+gap/2, 0).row(main).and(a.crop(0, 0, 0, a.Size().Y-low).row(strip))
	}
}

// tooSmall names a size of the same shape at which a panel can be read.
func (p Plate) tooSmall(c vg.Canvas, panel figure.Panel) error {
	const mm = 72 / 25.4
	size := "a larger --size"
	for larger := p; larger.Check() == nil; {
		larger.Width, larger.Height = math.Ceil(1.05*larger.Width/mm)*mm, math.Ceil(1.05*larger.Height/mm)*mm
		if a, _ := larger.on(c, false); a.panel(panel).grade > cramped {
			size = fmt.Sprintf("--size %.0fx%.0fmm --font-size %.3g", larger.Width/mm, larger.Height/mm, p.FontSize)
			break
		}
	}
	return fmt.Errorf("the figure is too small for text of %.3g points; give %s, or a smaller --font-size", p.FontSize, size)
}
