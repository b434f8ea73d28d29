package chart

import (
	"image"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// A braille cell is so many dots wide and high.
const (
	dotsAcross = 2
	dotsDown   = 4
)

// dotNumbers holds the index in [runes.PatternDots] of each dot of a cell.
var dotNumbers = [dotsAcross][dotsDown]int{{0, 1, 2, 6}, {3, 4, 5, 7}}

// A plot is the area inside a chart's axes.
type plot struct {
	screen.Canvas
	figure.Chart
	// trail, unless it is nil, records what is stamped.
	trail *trail
}

// dot returns the braille dot that holds a position, counted from the top left.
func (p plot) dot(at figure.Point) image.Point {
	return image.Pt(place(at.U, p.W*dotsAcross), p.H*dotsDown-1-place(at.V, p.H*dotsDown))
}

// cell returns the cell that holds a position.
func (p plot) cell(at figure.Point) image.Point {
	return image.Pt(place(at.U, p.W), p.H-1-place(at.V, p.H))
}

// place returns which of n equal parts of [0, 1] holds a position.
func place(position float64, n int) int { return min(max(int(position*float64(n)), 0), n-1) }

// centre returns the middle of the i-th of n equal parts of [0, 1].
func centre(i, n int) float64 { return (float64(i) + 0.5) / float64(n) }

// stamp draws a glyph and keeps the tint behind it.
func (p plot) stamp(x, y int, glyph rune, style screen.Style) {
	beneath, under := p.At(x, y)
	style.Back = under.Back
	if under.Back == 0 && '▅' <= beneath && beneath <= '█' { // most of a bar
		style.Fore, style.Back = p.onBar(style.Fore), under.Fore
	}
	p.Set(x, y, glyph, style)
	if p.trail != nil {
		p.trail.prints = append(p.trail.prints, footprint{image.Pt(x, y), glyph, style.Fore})
	}
}

// A framing says how a chart is set among others.
type framing struct {
	selected bool
	// margin is the least room for the labels at its left, and open is whether it has no axis at its foot.
	margin int
	open   bool
}

func (f framing) plotHeight(c screen.Canvas) int {
	if f.open {
		return c.H - 1
	}
	return c.H - 3 // heading, axis, labels
}

func labelWidth(c screen.Canvas, ticks []figure.Tick) (width int) {
	for _, tick := range ticks {
		width = max(width, c.Width(tick.Label))
	}
	return width
}

// chart draws a heading, the axes and the layers.
func (r *Renderer) chart(c screen.Canvas, chart figure.Chart, f framing) {
	height := f.plotHeight(c)
	if height < 2 || c.W < 12 {
		return
	}
	var yTicks []figure.Tick
	chart.Y, yTicks = verticalScale(chart, height)
	margin := min(max(labelWidth(c, yTicks), f.margin), c.W/3)

	tags := c.Part(margin+1, 1, tagRoom(c, chart), height)
	area := c.Part(margin+1+tags.W, 1, c.W-margin-1-tags.W, height)
	chart.X = horizontalScale(chart, area.W)
	p := plot{Canvas: area, Chart: chart}
	p.Layers = slices.Clone(p.Layers) // whose labels the drawing may change
	if !c.Colours() {
		p.Layers = strokesApart(p.Layers)
	}
	r.plots = append(r.plots, placed{chart: chart, area: area.Bounds()})

	if !f.open {
		p.horizontalAxis(c.Part(0, c.H-2, c.W, 2), margin)
	}
	left := c.Part(0, 1, margin+1, height)
	if p.Y.Lanes && height >= len(p.Y.Names) {
		r.lanes(p, left)
	} else {
		p.Title = figure.PartlyNamed(p.Title, len(yTicks), p.Y.NamesWithin())
		p.verticalAxis(left, yTicks)
		r.layers(p)
		p.tags(tags)
	}
	r.heading(c.Row(0), p, f.selected)
}

// layers draws in order, except that marks, and points that do not crowd the chart, go on top like beads.
// A series that ends up mostly hidden shows through here and there. If it is meant to lie behind, its label says where it is.
func (r *Renderer) layers(p plot) {
	var blends, beads []func()
	var lines, fits, clouds []trail
	for i, layer := range p.Layers {
		switch layer := layer.(type) {
		case figure.Heat:
			r.heat(p, layer)
		case figure.Contour:
			p.contour(layer)
		case figure.Band:
			p.band(layer)
		case figure.Bars:
			p.bars(layer)
		case figure.Cursor:
			p.cursor(layer)
		case figure.Line:
			switch {
			case layer.Behind:
				t := p.tracked(0, 1, func(p plot) { p.line(layer) })
				blends = append(blends, func() {
					p.blend(t)
					p.Layers[i] = p.relabelled(layer, t)
				})
			case layer.Label == "" || p.Bare || p.Tagged:
				p.line(layer)
			default:
				t := p.tracked(2, 7, func(p plot) { p.line(layer) })
				lines = append(lines, t)
				if layer.Role == figure.Fit && layer.Stroke <= figure.Thick {
					fits = append(fits, t)
				}
			}
		case figure.Mark:
			beads = append(beads, func() { p.mark(layer) })
		case figure.Points:
			cloud := r.cloud(p, layer)
			draw := func(p plot) { p.scatter(cloud, layer.Role) }
			switch {
			case !cloud.sparse && p.shadedByGlyphs(): // so many points would wipe the shading out
			case layer.Behind:
				draw(p)
			case cloud.sparse:
				beads = append(beads, func() { p.scatter(p.sparing(fits, cloud, layer.Role), layer.Role) })
			default:
				clouds = append(clouds, p.tracked(1, 4, draw))
				clouds[len(clouds)-1].wins = !cloud.crowded && layer.Role == figure.Data
			}
		}
	}
	p.untangle(lines, clouds)
	for _, draw := range slices.Concat(blends, beads) {
		draw()
	}
	if p.Tints() && len(beads)+len(clouds) > 0 {
		for _, t := range fits {
			p.underlay(t)
		}
	}
	p.smoothBands()
}

func (p plot) cursor(c figure.Cursor) {
	at := p.X.Position(c.X)
	if math.IsNaN(at) {
		return
	}
	for y := range p.H {
		p.stamp(place(at, p.W), y, runes.LineVertical, screen.In(c.Role))
	}
}

func (p plot) mark(m figure.Mark) {
	if at := p.Locate(m.X, m.Y); at.Inside() {
		cell := p.cell(at)
		if p.MapsMagnitude() { // on the terminal's own ground, it looks as it does in the legend
			p.Set(cell.X, cell.Y, m.Glyph, screen.Strong(m.Role))
		} else {
			p.stamp(cell.X, cell.Y, m.Glyph, screen.Strong(m.Role))
		}
	}
}
