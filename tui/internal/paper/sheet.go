// Package paper draws figures as SVG, PNG or PDF, with gonum/plot.
package paper

import (
	"fmt"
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
	labelSize    = 8.5
)

// Write draws a sheet in a format: "png", "pdf", or else SVG.
func Write(w io.Writer, format string, sheet Sheet) error {
	remarks := sheet.Remarks[:min(len(sheet.Remarks), 4)]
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
	// plate is whether it is part of a figure for a paper, which labels its upright axes and shortens nothing.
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
	if page.Aside.Rows != nil {
		page.Main = append(slices.Clip(page.Main), page.Aside)
	}
	main.row(page.Main)
	a.crop(0, 0, 0, height+gap).row(page.Strip)
}

// leadShares returns how many times the room of another panel the first of a row takes.
func leadShares(panel figure.Panel) vg.Length {
	if chart, ok := panel.(figure.Chart); ok && chart.Tagged || isGrid(panel) {
		return 2
	}
	return 1
}

// row draws panels side by side.
func (a area) row(panels []figure.Panel) {
	before := vg.Length(0)
	for i, panel := range panels {
		shares := vg.Length(len(panels)-1) + leadShares(panels[0])
		width, own := (a.Size().X+gap)/shares, vg.Length(1)
		if i == 0 {
			own = leadShares(panel)
		}
		part := a.crop(before*width, (shares-before-own)*width, 0, 0)
		before += own
		switch panel := panel.(type) {
		case figure.Chart:
			part.chart(panel, 0)
		case figure.Stack:
			part.stack(panel)
		case figure.Grid:
			part.charts(panel)
		case figure.Table:
			part.table(panel)
		case figure.Prose:
			part.prose(panel)
		}
	}
}

func isStack(panels []figure.Panel) bool {
	return slices.ContainsFunc(panels, func(p figure.Panel) bool { _, is := p.(figure.Stack); return is })
}

func isGrid(panel figure.Panel) bool {
	_, is := panel.(figure.Grid)
	return is
}

func (a area) charts(g figure.Grid) {
	const cellWidth, cellHeight = 120, 95
	g.Selected = 0
	columns, rows, _, charts := g.Layout(float64(a.Size().X/cellWidth), float64(a.Size().Y/cellHeight))
	key := figure.Chart{Remarks: g.Caption, Layers: g.LegendOf(charts)}
	if more := len(g.Charts) + g.Beyond - len(charts); more > 0 {
		key.Title = fmt.Sprintf("%d of %d shown", len(charts), len(charts)+more)
	}
	if key.Title != "" || key.Remarks != nil {
		a = a.crop(0, 0, 0, a.heading(key)+2)
	}
	width, height := (a.Size().X+gap/2)/vg.Length(columns), a.Size().Y/vg.Length(rows)
	for i, c := range charts {
		x, y := vg.Length(i%columns), vg.Length(i/columns)
		a.crop(x*width, (vg.Length(columns-1)-x)*width, (vg.Length(rows-1)-y)*height, y*height).chart(c, 0)
	}
}

func (a area) stack(charts figure.Stack) {
	const inset = 38
	height := a.Size().Y / vg.Length(len(charts))
	for i, c := range charts {
		if i < len(charts)-1 {
			c.X.Label = ""
		}
		a.crop(0, 0, vg.Length(len(charts)-1-i)*height, vg.Length(i)*height).chart(c, inset)
	}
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
	if a.plate {
		style = shrunk(style, s, a.Max.X-x)
	}
	for letters := []rune(s); len(letters) > 0 && x+style.Width(s) > a.Max.X+0.01; {
		letters = letters[:len(letters)*15/16]
		s = string(letters) + "…"
	}
	if s != "…" {
		a.FillText(style, vg.Point{X: x, Y: y}, s)
	}
	return x + style.Width(s)
}

// shrunk returns a style that is small enough for s to fit a width, as far as it stays legible.
func shrunk(style plottext.Style, s string, width vg.Length) plottext.Style {
	if need := style.Width(s); need > width {
		style.Font.Size *= max(0.99*width/need, 0.5)
	}
	return style
}

func (a area) fill(r vg.Rectangle, colour color.Color) {
	a.SetColor(colour)
	a.Fill(r.Path())
}
