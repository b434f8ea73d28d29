// Package paper draws figures as SVG, PNG or PDF, with gonum/plot.
package paper

import (
	"image/color"
	"io"
	"slices"

	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// A Sheet is a page with what a reader needs to place it.
type Sheet struct {
	Title, Subtitle string
	Page            figure.Page
	Remarks         []figure.Cell
	Dark            bool
}

// Sizes, in points.
const (
	sheetWidth   = 720
	mainHeight   = 290
	stripHeight  = 150
	readoutWidth = 140
	margin       = 18
	gap          = 16
	lineHeight   = 13
	bodySize     = 9
	titleSize    = 9.5
	labelSize    = 8.5
)

// Write draws a sheet in a format: "png", "pdf", or else SVG.
func Write(w io.Writer, format string, sheet Sheet) error {
	remarks := sheet.Remarks
	height := vg.Length(2*margin + 2*lineHeight + mainHeight + lineHeight*len(remarks))
	if len(sheet.Page.Strip) > 0 || isStack(sheet.Page.Main) {
		height += gap + stripHeight
	}
	surface := newSurface(format, sheetWidth, height, 200)
	whole := area{Canvas: draw.New(surface), dark: sheet.Dark}
	whole.fill(whole.Rectangle, whole.ground())
	a := whole.crop(margin, margin, margin, margin)
	x := a.write(a.Min.X, a.Max.Y-lineHeight, sheet.Title, a.font(figure.Plain, 14))
	a.write(x+gap/2, a.Max.Y-lineHeight, sheet.Subtitle, a.font(figure.Muted, 10))
	for i, remark := range remarks {
		a.write(a.Min.X, a.Min.Y+vg.Length(len(remarks)-1-i)*lineHeight-4, remark.Text, a.font(remark.Role, 8))
	}
	a.crop(0, 0, lineHeight*vg.Length(len(remarks)), 2*lineHeight).page(sheet.Page)

	_, err := surface.WriteTo(w)
	return err
}

// An area is a part of the sheet.
type area struct {
	draw.Canvas
	dark bool
	// plate is whether it is part of a figure for a paper, which has no pointers.
	plate bool
}

// on returns an area like a, on another canvas.
func (a area) on(c draw.Canvas) area {
	a.Canvas = c
	return a
}

// crop takes so much off each side.
func (a area) crop(left, right, bottom, top vg.Length) area {
	return a.on(draw.Crop(a.Canvas, left, -right, bottom, -top))
}

func (a area) page(page figure.Page) {
	height := vg.Length(mainHeight)
	if lines, ok := figure.LinesOfText(page.Main); ok {
		height = min(height, vg.Length(lines+1)*lineHeight)
	}
	if isStack(page.Main) {
		height = a.Size().Y
	}
	main := a.crop(0, 0, a.Size().Y-height, 0)
	if len(page.Readout) > 0 {
		main.crop(main.Size().X-readoutWidth, 0, 0, lineHeight).readout(page.Readout)
		main = main.crop(0, readoutWidth+gap, 0, 0)
	}
	if both := append(slices.Clip(page.Main), page.Aside); page.Aside.Rows != nil && main.row(both).grade >= main.row(page.Main).grade {
		page.Main = both
	}
	main.row(page.Main).draw()
	a.crop(0, 0, 0, height+gap).row(page.Strip).draw()
}

func isStack(panels []figure.Panel) bool {
	return slices.ContainsFunc(panels, func(p figure.Panel) bool { _, is := p.(figure.Stack); return is })
}

func (a area) ground() color.Color {
	if a.dark {
		return color.RGBA{R: 0x14, G: 0x17, B: 0x1c, A: 0xff}
	}
	return color.White
}

func (a area) colour(role figure.Role) color.Color { return role.Colour(a.dark).Full() }

func (a area) font(role figure.Role, size vg.Length) plottext.Style {
	style := plottext.Style{Color: a.colour(role), Font: sans(), Handler: typesetter()}
	style.Font.Size = size
	return style
}

// write sets text from a point at its bottom left, cut to the area, and returns where it ends.
func (a area) write(x, y vg.Length, s string, style plottext.Style) vg.Length {
	s = text.Clean(s)
	for letters := []rune(s); len(letters) > 0 && x+style.Width(s) > a.Max.X+0.01; {
		letters = letters[:len(letters)*15/16]
		s = string(letters) + "…"
	}
	if s != "…" {
		a.FillText(style, vg.Point{X: x, Y: y}, s)
	}
	return x + style.Width(s)
}

func (a area) fill(r vg.Rectangle, colour color.Color) {
	a.SetColor(colour)
	a.Fill(r.Path())
}
