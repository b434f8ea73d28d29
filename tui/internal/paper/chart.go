package paper

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// chart lets gonum/plot lay out the axes. Both run from 0 to 1, since the
// figure owns the scales and the ticks. The plot starts at least inset from the left.
func (a area) chart(c figure.Chart, inset vg.Length) {
	c.X = c.X.Within(int(a.Size().X / 4))
	body := a.crop(0, 0, 0, lineHeight+6)

	p := plot.New()
	p.BackgroundColor = nil
	const letter = 5.5 // points
	limit := int(body.Size().X/55) + 1
	if room := int((body.Size().X - 3*gap/2) / letter); 4*len(c.X.Names) <= room {
		c.X, limit = c.X.Shortened(room), max(limit, len(c.X.Names))
	}
	a.axis(&p.X, c.X, limit)
	a.axis(&p.Y, c.Y, int(body.Size().Y/40)+2)
	p.X.Label.Text = printable(c.X.Label)

	if inset > 0 {
		body = body.crop(max(inset-(p.DataCanvas(body.Canvas).Min.X-body.Min.X), 0), 0, 0, 0)
	}
	field := frame{area{p.DataCanvas(body.Canvas), a.dark}, c}
	field.grid(p.Y.Tick.Marker.Ticks(0, 1))
	for _, layer := range c.Layers {
		field.layer(layer)
	}
	p.Draw(body.Canvas)
	a.heading(c)
}

func (a area) axis(axis *plot.Axis, of figure.Axis, limit int) {
	var ticks plot.ConstantTicks
	for _, tick := range of.Ticks(limit) {
		ticks = append(ticks, plot.Tick{Value: min(max(of.Position(tick.Value), 0), 1), Label: printable(tick.Label)})
	}
	line := draw.LineStyle{Color: a.colour(figure.Faint), Width: 0.6}
	label := a.font(figure.Muted, bodySize-0.5)

	axis.Min, axis.Max, axis.Padding, axis.LineStyle = 0, 1, 0, line
	axis.Tick.Marker, axis.Tick.LineStyle, axis.Tick.Length = ticks, line, 3
	axis.Tick.Label.Font, axis.Tick.Label.Color = label.Font, label.Color
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = label.Font, label.Color, 2
}

// title draws a panel's title, and returns where it ends.
func (a area) title(title string) vg.Length {
	return a.write(a.Min.X, a.Max.Y-lineHeight, title, a.font(figure.Plain, bodySize+1.5))
}

// heading draws the title and, after it, as much of the legend as fits.
func (a area) heading(c figure.Chart) {
	const sampleWidth = 14
	x, y, style := a.title(c.Title), a.Max.Y-lineHeight, a.font(figure.Muted, bodySize-0.5)
	for _, remark := range c.Remarks {
		if style := a.font(remark.Role, bodySize-0.5); x+6+style.Width(printable(remark.Text)) <= a.Max.X {
			x = a.write(x+6, y, remark.Text, style)
		}
	}
	for _, layer := range c.Legend() {
		label, width := layer.Legend().Label, vg.Length(sampleWidth)
		if x+10+width+3+style.Width(label) > a.Max.X {
			continue
		}
		x += 10
		if heat, ok := layer.(figure.Heat); ok {
			x = a.write(x, y, label+"  "+text.Short(heat.Low), style) + 3
			label, width = text.Short(heat.High), 3*sampleWidth
		}
		box := vg.Rectangle{Min: vg.Point{X: x, Y: y + 1.5}, Max: vg.Point{X: x + width, Y: y + 8.5}}
		unit := figure.Axis{Max: 1}
		frame{area{draw.Canvas{Canvas: a.Canvas.Canvas, Rectangle: box}, a.dark}, figure.Chart{X: unit, Y: unit}}.layer(sample(layer))
		x = a.write(x+width+3, y, label, style)
	}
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
