package paper

import (
	"cmp"
	"math"
	"slices"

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
	p := plot.New()
	if a.plate {
		c = forPlate(c)
		p.Y.Label.Text = text.Clean(c.Y.Label)
	} else {
		c.Y = c.Y.Abridged(20)
	}
	body := a.crop(0, 0, 0, a.heading(c)+6)
	p.BackgroundColor = nil
	const letter = 5.5 // points
	limit := int(body.Size().X/55) + 1
	room := int((body.Size().X - 3*gap/2) / letter)
	if 4*len(c.X.Names) <= room {
		limit = max(limit, len(c.X.Names))
	}
	if short := c.X.Shortened(room); !a.plate {
		c.X = short
	} else if !slices.Equal(short.Names, c.X.Names) {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/6, draw.XRight, draw.YTop
	}
	a.axis(&p.X, c.X, limit)
	lines := int((body.Size().Y - 2*lineHeight) / labelSize) // a name cannot be guessed from its neighbours, as a number can
	a.axis(&p.Y, c.Y, max(int(body.Size().Y/40)+2, min(len(c.Y.Names), lines)))
	p.X.Label.Text = text.Clean(c.X.Label)
	p.X.Label.TextStyle = shrunk(p.X.Label.TextStyle, p.X.Label.Text, body.Size().X-2*gap)
	p.Y.Label.TextStyle = shrunk(p.Y.Label.TextStyle, p.Y.Label.Text, body.Size().Y-lineHeight)

	p.Y.Padding = a.tagRoom(c)
	if inset > 0 {
		body = body.crop(max(inset-(p.DataCanvas(body.Canvas).Min.X-body.Min.X), 0), 0, 0, 0)
	}
	field := frame{a.on(p.DataCanvas(body.Canvas)), c}
	if size := field.Size(); size.X < 1 || size.Y < 1 {
		return
	}
	field.grid(p.Y.Tick.Marker.Ticks(0, 1))
	for _, layer := range c.Layers {
		field.layer(layer)
	}
	field.tags()
	p.Draw(body.Canvas)
}

// forPlate returns a chart without its pointers, and with a label on its upright axis. On a screen the title serves as that.
func forPlate(c figure.Chart) figure.Chart {
	c.Layers = slices.DeleteFunc(slices.Clone(c.Layers), func(l figure.Layer) bool { return l.Legend().Pointer })
	if c.Y.Label = cmp.Or(c.Y.Label, c.Title); c.Y.Label == c.Title {
		c.Title = ""
	}
	return c
}

func (a area) axis(axis *plot.Axis, of figure.Axis, limit int) {
	for most := limit + 4; limit < most && len(of.Ticks(limit)) < 2; { // one tick gives no scale
		limit++
	}
	var ticks plot.ConstantTicks
	for _, tick := range of.Ticks(limit) {
		ticks = append(ticks, plot.Tick{Value: min(max(of.Position(tick.Value), 0), 1), Label: text.Clean(tick.Label)})
	}
	line := draw.LineStyle{Color: a.colour(figure.Faint), Width: 0.6}
	label := a.font(figure.Muted, labelSize)

	axis.Min, axis.Max, axis.Padding, axis.LineStyle = 0, 1, 0, line
	axis.Tick.Marker, axis.Tick.LineStyle, axis.Tick.Length = ticks, line, 3
	axis.Tick.Label.Handler, axis.Label.TextStyle.Handler = label.Handler, label.Handler
	axis.Tick.Label.Font, axis.Tick.Label.Color = label.Font, label.Color
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color, axis.Label.Padding = label.Font, label.Color, 2
}

// title draws a panel's title, and returns where it ends.
func (a area) title(title string) vg.Length {
	return a.write(a.Min.X, a.Max.Y-lineHeight, title, a.font(figure.Plain, bodySize+0.5))
}

// heading draws the title and, after it, as much of the legend as fits. It returns the height that it took.
func (a area) heading(c figure.Chart) vg.Length {
	const sampleWidth, space = 14, 10
	x, y, style := a.title(c.Title), a.Max.Y-lineHeight, a.font(figure.Muted, labelSize)
	for _, remark := range c.Remarks {
		if style := a.font(remark.Role, labelSize); x+6+style.Width(text.Clean(remark.Text)) <= a.Max.X {
			x = a.write(x+6, y, remark.Text, style)
		}
	}
	for _, layer := range c.Legend() {
		before, label, width := "", layer.Legend().Label, vg.Length(sampleWidth)
		if heat, ok := layer.(figure.Heat); ok {
			before, label, width = label+" "+text.Short(heat.Low), text.Short(heat.High), 3*sampleWidth
		}
		switch {
		case x+space+width+6+style.Width(text.Clean(before+label)) <= a.Max.X:
			x += space
		case a.plate && y-lineHeight > a.Center().Y:
			x, y = a.Min.X, y-lineHeight+1
		default:
			continue
		}
		if before != "" {
			x = a.write(x, y, before, style) + 3
		}
		box := vg.Rectangle{Min: vg.Point{X: x, Y: y + 1.5}, Max: vg.Point{X: x + width, Y: y + 8.5}}
		unit := figure.Axis{Max: 1}
		frame{a.on(draw.Canvas{Canvas: a.Canvas.Canvas, Rectangle: box}), figure.Chart{X: unit, Y: unit}}.layer(sample(layer))
		x = a.write(x+width+3, y, label, style)
	}
	return a.Max.Y - y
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
