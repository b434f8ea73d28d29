package chart

import (
	"strings"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/text"
)

// heading draws a chart's title, and after it as much of the legend as fits, and counts the rest.
func (r *Renderer) heading(c screen.Canvas, p plot, selected bool) {
	const longestTitle = 48
	title, role := text.Abridge(p.Title, longestTitle), figure.Plain
	if selected {
		title, role = "›"+title, figure.Fit
	}
	if p.Bare && len(p.Remarks) > 0 { // whose title is a name, and whose first remark says more than the end of that
		title = text.Abridge(title, max(c.W-c.Width(p.Remarks[0].Text)-1, c.W/2))
	}
	x := c.Text(0, 0, title, screen.Strong(role))
	for _, remark := range p.Remarks {
		if x+1+c.Width(remark.Text) <= c.W {
			x = c.Text(x+1, 0, remark.Text, screen.In(remark.Role))
		}
	}
	legend, cut := p.Legend(), 0
	labels := r.labels(c, p, legend, c.W-x)
	for i, layer := range legend {
		room := c.W
		if cut > 0 || i < len(legend)-1 {
			room -= 1 + c.Width(figure.More(9))
		}
		if heat, ok := layer.(figure.Heat); ok {
			x = colourBar(c, x, heat)
			continue
		}
		label := labels[i]
		switch sample, style := r.sample(p, layer); {
		case sample == "":
		case x+2+c.Width(sample+" "+label) > room:
			cut++
		default:
			x = c.Text(x+2, 0, sample, style)
			x = c.Text(x+1, 0, label, screen.In(figure.Muted))
		}
	}
	if cut > 0 {
		c.Text(x+1, 0, figure.More(cut), screen.In(figure.Muted))
	}
}

// labels returns those of a legend. It shortens the longest, if that lets all of them into so many cells.
func (r *Renderer) labels(c screen.Canvas, p plot, legend []figure.Layer, room int) []string {
	const leastLabel = 8
	within := func(width int) []string {
		return abridged(c, legend, width, func(layer figure.Layer) string { return layer.Legend().Label })
	}
	for _, layer := range legend {
		sample, _ := r.sample(p, layer)
		room -= 3 + c.Width(sample)
	}
	for width := longestName; width >= leastLabel; width-- {
		if labels := within(width); c.Width(strings.Join(labels, "")) <= room {
			return labels
		}
	}
	return within(longestName)
}

// sample returns how a layer appears in the legend, which is not at all if it is not drawn.
func (r *Renderer) sample(p plot, layer figure.Layer) (string, screen.Style) {
	style := screen.In(layer.Legend().Role)
	switch layer := layer.(type) {
	case figure.Points:
		if p.shadedByGlyphs() && !r.cloud(p, layer).sparse {
			return "", style
		}
		if r.cloud(p, layer).sparse || isClass(layer.Role) {
			return string(bullet(layer.Role)), style
		}
		return p.either("⠢⠂", ".:"), style
	case figure.Line:
		return p.strokeSample(layer.Stroke), style
	case figure.Contour:
		return p.strokeSample(layer.Stroke), style
	case figure.Band:
		if p.Tints() {
			return p.either("▆▆", "##"), style
		}
		return "░░", style
	case figure.Cursor:
		return "│", style
	case figure.Mark:
		return string(layer.Glyph), style
	default:
		return "▇", style
	}
}

func (p plot) strokeSample(stroke figure.Stroke) string {
	switch stroke {
	case figure.Thick:
		return p.either("⠶⠶", "**")
	case figure.Dashed:
		return p.either("⠒ ⠒", "- -")
	case figure.Dotted:
		return p.either("⠂⠂⠂", "...")
	default:
		return p.either("⠒⠒", "--")
	}
}

// either chooses between a braille sample and a seven-bit one.
func (p plot) either(braille, ascii string) string {
	if p.ASCII {
		return ascii
	}
	return braille
}

// colourBar draws a heat map's ramp between its end values, if it fits.
func colourBar(c screen.Canvas, x int, heat figure.Heat) int {
	const length = 10
	low, high := text.Abridge(heat.Label, longestName)+" "+text.Short(heat.Low)+" ", " "+text.Short(heat.High)
	if x+2+c.Width(low+high)+length > c.W {
		return x
	}
	x = c.Text(x+2, 0, low, screen.In(figure.Muted))
	for i := range length {
		shade := heat.Shade(heat.Low + (heat.High-heat.Low)*float64(i)/(length-1))
		if c.Tints() && !c.ASCII {
			c.Set(x+i, 0, '▆', screen.Style{Fore: screen.Shade(heat.Ramp, shade)})
		} else {
			paint(c, x+i, 0, heat.Ramp, shade, shade)
		}
	}
	return c.Text(x+length, 0, high, screen.In(figure.Muted))
}
