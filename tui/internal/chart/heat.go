package chart

import (
	"image"
	"math"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// shadeKey identifies a heat map by its storage, which is never written to.
type shadeKey struct {
	values *float64
	size   image.Point
}

// heat paints two values in each cell, one above the other.
func (r *Renderer) heat(p plot, h figure.Heat) {
	shades := r.shades.get(shadeKey{&h.Field.Values[0], image.Pt(p.W, p.H)}, func() []float64 {
		shades, matrix := make([]float64, 2*p.H*p.W), p.showsMatrix(h.Field)
		for i := range shades {
			x, y := i%p.W, i/p.W
			if matrix {
				shades[i] = h.Shade(entry(h.Field, x, p.W, 2*p.H-1-y, 2*p.H))
			} else {
				shades[i] = h.ShadeAt(centre(x, p.W), 1-centre(y, 2*p.H))
			}
		}
		return shades
	})
	for y := range p.H {
		for x := range p.W {
			if upper, lower := shades[2*y*p.W+x], shades[(2*y+1)*p.W+x]; !math.IsNaN(lower + upper) {
				p.heatCell(x, y, h, lower, upper)
			}
		}
	}
}

// showsMatrix reports whether both axes count the rows of a square field, so that nothing lies between its values.
func (p plot) showsMatrix(f figure.Field) bool {
	n := float64(f.Columns)
	return f.Rows() == f.Columns && p.X.Min == 1 && p.Y.Min == 1 && p.X.Max == n && p.Y.Max == n
}

// entry returns the entry of a matrix that stands for one of width × height patches.
// That is the middle one, unless the patch holds a piece of the diagonal, which must not fall between two.
func entry(f figure.Field, x, width, y, height int) float64 {
	n := f.Columns
	column, row := place(centre(x, width), n), place(centre(y, height), n)
	for i := max(x*n/width-1, 0); i < min((x+1)*n/width+1, n); i++ {
		if (i == column || place(centre(i, n), width) == x) && (i == row || place(centre(i, n), height) == y) {
			return f.Values[i*n+i]
		}
	}
	return f.Values[row*n+column]
}

// heatCell paints one cell of a heat map, faded if no data is near.
func (p plot) heatCell(x, y int, h figure.Heat, lower, upper float64) {
	switch support := h.SupportAt(centre(x, p.W), 1-centre(y, p.H)); {
	case h.Ramp == figure.Regions && (p.ASCII || !p.Tints()): // their boundaries must do
	case h.Ramp == figure.Classes && p.Tints():
		kept := 0.35 + 0.65*support
		paint(p.Canvas, x, y, h.Ramp, 0.5+kept*(lower-0.5), 0.5+kept*(upper-0.5))
	case h.Ramp != figure.Magnitude || support > 0.5:
		paint(p.Canvas, x, y, h.Ramp, lower, upper)
	case p.Gradients():
		paint(p.Canvas, x, y, figure.Faded, lower, upper)
	}
}

// paint colours the two halves of a cell. Without tints it shades the cell by weight of ink.
func paint(c screen.Canvas, x, y int, ramp figure.Ramp, lower, upper float64) {
	mean := (lower + upper) / 2
	switch {
	case !c.Tints() && ramp == figure.Classes:
		c.Set(x, y, []rune(" ·")[place(mean, 2)], screen.In(figure.Faint))
	case !c.Tints() && c.ASCII:
		c.Set(x, y, []rune(" .:-=+%#")[place(mean, 8)], screen.In(figure.Muted))
	case !c.Tints():
		c.Set(x, y, []rune(" ·░▒▓█")[place(mean, 6)], screen.In(figure.Muted))
	case c.ASCII || screen.Shade(ramp, lower) == screen.Shade(ramp, upper):
		c.Set(x, y, ' ', screen.Style{Back: screen.Shade(ramp, mean)})
	default:
		c.Set(x, y, '▄', screen.Style{Fore: screen.Shade(ramp, lower), Back: screen.Shade(ramp, upper)})
	}
}

// shadedByGlyphs reports whether the plot is a map of magnitudes that has no colours to be drawn in.
func (p plot) shadedByGlyphs() bool { return !p.Tints() && p.MapsMagnitude() }

// visibleAt returns a style that can be seen in a cell: black or white on a
// heat map of magnitudes, and otherwise the one given.
func (p plot) visibleAt(x, y int, style screen.Style) screen.Style {
	switch _, under := p.At(x, y); {
	case under.Back < screen.Shade(figure.Magnitude, 0) || under.Back > screen.Shade(figure.Magnitude, 1):
	case under.Back > screen.Shade(figure.Magnitude, 0.55):
		style.Fore = screen.Black
	default:
		style.Fore = screen.White
	}
	return style
}

// contour draws the dots at which the field crosses the level.
func (p plot) contour(c figure.Contour) {
	width, height := p.W*dotsAcross, p.H*dotsDown
	above, previous := make([]bool, width), make([]bool, width)
	var dots []image.Point
	for y := range height {
		for x := range width {
			above[x] = c.Field.At(centre(x, width), 1-centre(y, height)) > c.Level
			if x > 0 && above[x] != above[x-1] || y > 0 && above[x] != previous[x] {
				dots = append(dots, image.Pt(x, y))
			}
		}
		above, previous = previous, above
	}
	stroke := c.Stroke
	if p.ASCII && stroke != figure.Dotted {
		stroke = figure.Thick // the dots are in no order, so they have no slope to draw
	}
	p.stroke(dots, stroke, c.Role)
}
