package paper

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// An entry is one part of a heading: some words, after a sample of a layer if it has one.
type entry struct {
	figure.Cell
	size   vg.Length
	layer  figure.Layer
	before string
	// x is where it starts from the left, and line counts from 1.
	x    vg.Length
	line int
}

// sampleWidth is the room that an entry's sample takes.
func (e entry) sampleWidth() vg.Length {
	switch e.layer.(type) {
	case nil:
		return 0
	case figure.Heat:
		return 42
	case figure.Points, figure.Mark, figure.Cursor:
		return 9
	default:
		return 16
	}
}

// A heading is a title, remarks and a legend, set in lines.
type heading []entry

func (h heading) height() vg.Length {
	if len(h) == 0 {
		return 0
	}
	return vg.Length(h[len(h)-1].line) * lineHeight
}

// headingOf sets a chart's heading on as many lines as it needs.
func (a area) headingOf(c figure.Chart) (h heading) {
	const space = 7
	words := func(cell figure.Cell, size vg.Length) {
		for _, line := range wrap(cell.Text, a.font(cell.Role, size), a.Size().X) {
			h = append(h, entry{Cell: figure.Cell{Text: line, Role: cell.Role}, size: size})
		}
	}
	words(figure.Cell{Text: c.Title, Role: figure.Plain}, titleSize)
	for _, remark := range c.Remarks {
		words(remark, labelSize)
	}
	for _, layer := range c.Legend() {
		e := entry{Cell: figure.Cell{Text: layer.Legend().Label, Role: figure.Muted}, size: labelSize, layer: layer}
		if heat, ok := layer.(figure.Heat); ok {
			e.before, e.Text = e.Text+" "+text.Short(heat.Low)+" ", text.Short(heat.High)
		}
		h = append(h, e)
	}
	x, line := vg.Length(0), 1
	for i, e := range h {
		width := a.font(e.Role, e.size).Width(text.Clean(e.before+e.Text)) + e.sampleWidth()
		if x > 0 && x+width > a.Size().X {
			x, line = 0, line+1
		}
		h[i].x, h[i].line = x, line
		x += width + space
	}
	return h
}

// heading draws one at the top of the area.
func (a area) heading(h heading) {
	for _, e := range h {
		x, y, style := a.Min.X+e.x, a.Max.Y-vg.Length(e.line)*lineHeight, a.font(e.Role, e.size)
		if e.layer != nil {
			x = a.write(x, y, e.before, style)
			box := vg.Rectangle{Min: vg.Point{X: x, Y: y + 1.5}, Max: vg.Point{X: x + e.sampleWidth() - 3, Y: y + 8.5}}
			unit := figure.Axis{Max: 1}
			frame{a.on(draw.Canvas{Canvas: a.Canvas.Canvas, Rectangle: box}), figure.Chart{X: unit, Y: unit}}.layer(sample(e.layer))
		}
		a.write(x+e.sampleWidth(), y, e.Text, style)
	}
}

// title draws a panel's title on one line.
func (a area) title(title string) {
	a.write(a.Min.X, a.Max.Y-lineHeight, title, a.font(figure.Plain, titleSize))
}

// sample returns a layer that looks like the given one and fills the unit square.
func sample(layer figure.Layer) figure.Layer {
	key, ends, middle := layer.Legend(), []float64{0, 1}, []float64{0.5, 0.5}
	switch layer := layer.(type) {
	case figure.Points:
		return figure.Points{Key: key, X: middle[:1], Y: middle[:1]}
	case figure.Line:
		return figure.Line{Key: key, X: ends, Y: middle, Stroke: layer.Stroke}
	case figure.Contour:
		return figure.Line{Key: key, X: ends, Y: middle, Stroke: layer.Stroke}
	case figure.Cursor:
		return figure.Cursor{Key: key, X: 0.5}
	case figure.Mark:
		return figure.Mark{Key: key, X: 0.5, Y: 0.5, Glyph: layer.Glyph}
	case figure.Heat:
		layer.Support = figure.Field{}
		layer.Field = figure.Field{Columns: 2, Values: []float64{layer.Low, layer.High, layer.Low, layer.High}}
		return layer
	default:
		return figure.Band{Key: key, X: ends, Low: []float64{0, 0}, High: []float64{1, 1}}
	}
}
