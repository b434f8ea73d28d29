package paper

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/lucasb-eyer/go-colorful"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"regpath/tui/internal/figure"
)

// A frame is the area inside a chart's axes.
type frame struct {
	area
	chart figure.Chart
}

func (f frame) point(p figure.Point) vg.Point {
	return vg.Point{X: f.X(min(max(p.U, 0), 1)), Y: f.Y(min(max(p.V, 0), 1))}
}

func (f frame) layer(layer figure.Layer) {
	switch layer := layer.(type) {
	case figure.Heat:
		f.heat(layer)
	case figure.Contour:
		f.contour(layer)
	case figure.Band:
		f.band(layer)
	case figure.Bars:
		f.bars(layer)
	case figure.Points:
		f.points(layer)
	case figure.Line:
		f.line(layer)
	case figure.Cursor:
		f.line(figure.Line{Key: layer.Key, X: []float64{layer.X, layer.X}, Y: []float64{f.chart.Y.Min, f.chart.Y.Max}})
	case figure.Mark:
		if at := f.chart.Locate(layer.X, layer.Y); at.Inside() {
			f.DrawGlyph(draw.GlyphStyle{Color: f.colour(layer.Role), Radius: 4, Shape: shape(layer.Glyph)}, f.point(at))
		}
	}
}

func shape(glyph rune) draw.GlyphDrawer {
	switch glyph {
	case '▲':
		return draw.PyramidGlyph{}
	case '◆':
		return diamond{}
	case '●':
		return draw.CircleGlyph{}
	case '×', '!':
		return draw.CrossGlyph{}
	default:
		return draw.RingGlyph{}
	}
}

type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := style.Radius
	c.FillPolygon(style.Color, []vg.Point{at.Add(vg.Point{X: r}), at.Add(vg.Point{Y: r}), at.Sub(vg.Point{X: r}), at.Sub(vg.Point{Y: r})})
}

func translucent(c color.Color, opacity float64) color.Color {
	tint, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
	tint.A = uint8(255 * opacity)
	return tint
}

// tint mixes a role's colour with the ground. Unlike opacity, that holds for lines in a PDF.
func (a area) tint(role figure.Role, share float64) color.Color {
	ground, _ := colorful.MakeColor(a.ground())
	return ground.BlendRgb(role.Colour(a.dark).Full(), share)
}

func (f frame) grid(ticks []figure.Tick) {
	style := draw.LineStyle{Color: f.tint(figure.Faint, 0.3), Width: 0.4}
	for _, tick := range ticks {
		y := f.Y(f.chart.Y.Position(tick.Value))
		f.StrokeLine2(style, f.Min.X, y, f.Max.X, y)
	}
}

func (f frame) lineStyle(role figure.Role, stroke figure.Stroke) draw.LineStyle {
	style := draw.LineStyle{Color: f.colour(role), Width: 1.1}
	switch stroke {
	case figure.Thin:
	case figure.Thick:
		style.Width = 1.7
	case figure.Dashed:
		style.Dashes = []vg.Length{4, 2.5}
	case figure.Dotted:
		style.Dashes = []vg.Length{1.2, 1.8}
	}
	return style
}

func (f frame) line(l figure.Line) {
	for _, run := range f.chart.Trace(l) {
		points := make([]vg.Point, len(run))
		for i, p := range run {
			points[i] = f.point(p)
		}
		f.StrokeLines(f.lineStyle(l.Role, l.Stroke), points)
	}
}

func (f frame) band(b figure.Band) {
	var lower, upper []vg.Point
	for i, x := range b.X {
		if !math.IsNaN(b.Low[i] + b.High[i]) {
			lower = append(lower, f.point(f.chart.Locate(x, b.Low[i])))
			upper = append(upper, f.point(f.chart.Locate(x, b.High[i])))
		}
	}
	slices.Reverse(upper)
	f.FillPolygon(f.colour(b.Role), append(lower, upper...))
}

// bars draws one outline, so that thousands of thin bars leave no seams.
func (f frame) bars(b figure.Bars) {
	var outline []vg.Point
	for i, height := range b.Heights {
		centre := b.First + float64(i)*b.Step
		left, right := f.point(f.chart.Locate(centre-b.Step/2, height)), f.point(f.chart.Locate(centre+b.Step/2, height))
		switch {
		case math.IsNaN(height) || left.X == right.X:
		case right.X-left.X > 2.5:
			left.X, right.X = left.X+0.4, right.X-0.4
			outline = append(outline, vg.Point{X: left.X, Y: f.Min.Y}, left, right, vg.Point{X: right.X, Y: f.Min.Y})
		default:
			outline = append(outline, left, right)
		}
	}
	if n := len(outline); n > 0 {
		outline = append(outline, vg.Point{X: outline[n-1].X, Y: f.Min.Y}, vg.Point{X: outline[0].X, Y: f.Min.Y})
		f.FillPolygon(f.colour(b.Role), outline)
	}
}

// points draws a glyph for each point, smaller and fainter as they crowd.
// A great many become an image of their density, which keeps the file small.
func (f frame) points(p figure.Points) {
	const mostGlyphs = 6000
	if len(p.X) > mostGlyphs {
		f.density(p)
		return
	}
	crowding := math.Log(float64(len(p.X)+1)) / math.Log(mostGlyphs)
	style := draw.GlyphStyle{
		Color:  translucent(f.colour(p.Role), min(1.3-0.85*crowding, 0.85)),
		Radius: vg.Length(min(3.2-2.4*crowding, 2)),
		Shape:  draw.CircleGlyph{},
	}
	switch p.Role {
	case figure.SecondClass:
		style.Shape, style.Radius = draw.PyramidGlyph{}, 1.3*style.Radius
	case figure.Unit:
		style.Shape, style.Radius = draw.RingGlyph{}, 2*style.Radius
	case figure.HeldOut:
		style.Shape, style.Radius = draw.PlusGlyph{}, 1.5*style.Radius
	default:
	}
	halo := draw.GlyphStyle{Color: f.ground(), Radius: style.Radius + 0.5, Shape: draw.CircleGlyph{}}
	for i, x := range p.X {
		if at := f.chart.Locate(x, p.Y[i]); at.Inside() {
			if f.chart.MapsMagnitude() {
				f.DrawGlyph(halo, f.point(at))
			}
			f.DrawGlyph(style, f.point(at))
		}
	}
}

// pixels returns the size of an image over the frame: a pixel to a point, unless that makes a large one.
func (f frame) pixels() (width, height int) {
	const most = 720
	return min(int(f.Size().X), most), min(int(f.Size().Y), most)
}

// raster draws an image over the frame, asking for each pixel's colour from the bottom left.
func (f frame) raster(width, height int, colourAt func(x, y int) color.Color) {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.Set(x, height-1-y, colourAt(x, y))
		}
	}
	f.DrawImage(f.Rectangle, picture)
}

func (f frame) density(p figure.Points) {
	width, height := f.pixels()
	counts := make([]float64, width*height)
	for i, x := range p.X {
		if at := f.chart.Locate(x, p.Y[i]); at.Inside() {
			counts[min(int(at.V*float64(height)), height-1)*width+min(int(at.U*float64(width)), width-1)]++
		}
	}
	busiest, ink := slices.Max(counts), f.colour(p.Role)
	f.raster(width, height, func(x, y int) color.Color {
		if count := counts[y*width+x]; count > 0 {
			return translucent(ink, 0.15+0.7*math.Sqrt(count/busiest))
		}
		return color.Transparent
	})
}

func (f frame) heat(h figure.Heat) {
	var ramp [256]colorful.Color
	ground, _ := colorful.MakeColor(f.ground())
	for i := range ramp {
		ramp[i] = h.Ramp.At(float64(i)/255, f.dark)
	}
	width, height := f.pixels()
	f.raster(width, height, func(x, y int) color.Color {
		u, v := (float64(x)+0.5)/float64(width), (float64(y)+0.5)/float64(height)
		shade := h.ShadeAt(u, v)
		if math.IsNaN(shade) {
			return color.Transparent
		}
		return ground.BlendRgb(ramp[int(255*shade)], 0.25+0.75*h.SupportAt(u, v))
	})
}

func (f frame) contour(c figure.Contour) {
	contour := plotter.NewContour(unitGrid{c.Field}, []float64{c.Level}, nil)
	contour.LineStyles = []draw.LineStyle{f.lineStyle(c.Role, c.Stroke)}
	unit := plot.New()
	unit.X.Min, unit.X.Max, unit.Y.Min, unit.Y.Max = 0, 1, 0, 1
	contour.Plot(f.Canvas, unit)
}

// unitGrid is a field as gonum/plot takes it.
type unitGrid struct{ figure.Field }

func (g unitGrid) Dims() (c, r int)   { return g.Columns, g.Rows() }
func (g unitGrid) Z(c, r int) float64 { return g.Values[r*g.Columns+c] }
func (g unitGrid) X(c int) float64    { return float64(c) / float64(g.Columns-1) }
func (g unitGrid) Y(r int) float64    { return float64(r) / float64(g.Rows()-1) }
