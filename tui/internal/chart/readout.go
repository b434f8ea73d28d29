package chart

import (
	"math"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// readout draws readings in a column, as many as fit. If all fit with room to
// spare, blank lines set the labelled ones apart.
func (r *Renderer) readout(c screen.Canvas, readings []figure.Reading) {
	indent, lines := 0, 0
	for _, reading := range readings {
		indent = max(indent, c.Width(reading.Label)+2)
		lines++
		if reading.Label != "" {
			lines++
		}
		if reading.Slider != nil {
			lines += 2
		}
	}
	y := 0
	for i, reading := range readings {
		if i > 0 && reading.Label != "" && lines < c.H {
			y++
		}
		x := c.Text(0, y, reading.Label, screen.In(figure.Muted)) + 1
		if start := c.W - c.Width(reading.Value+" "+reading.Remark); start >= x && y < c.H-1 { // it moves left rather than take two lines
			x = min(start, indent)
		} else {
			x = indent
		}
		x = c.Text(x, y, reading.Value, screen.Strong(reading.Role))
		if reading.Value != "" {
			x++
		}
		if x+c.Width(reading.Remark) > c.W && reading.Value != "" {
			x, y = max(min(indent, c.W-c.Width(reading.Remark)), 0), y+1
		}
		c.Text(x, y, reading.Remark, screen.In(figure.Muted))
		y++
		if reading.Slider != nil {
			part := c.Part(0, y, c.W, 2)
			slider(part, *reading.Slider)
			r.plots = append(r.plots, placed{chart: figure.Chart{X: reading.Slider.Axis, Target: figure.Gamma}, area: part.Bounds()})
			y += 2
		}
	}
	if y > c.H {
		markBelow(c)
	}
}

// markBelow says that there is more below. The mark takes the place of any word that it would cut into.
func markBelow(c screen.Canvas) {
	for x := c.W - 2; x >= 0; x-- {
		if glyph, _ := c.At(x, c.H-1); glyph <= ' ' {
			break
		}
		c.Set(x, c.H-1, ' ', screen.Style{})
	}
	c.TextRight(c.W, c.H-1, " ↓", screen.In(figure.Muted))
}

func slider(c screen.Canvas, s figure.Slider) {
	faint := screen.In(figure.Faint)
	knob := place(s.Axis.Position(s.At), c.W)
	c.Row(0).Fill('─', faint)
	c.Part(0, 0, knob, 1).Fill('━', screen.In(figure.Fit))
	if !math.IsNaN(s.Best) {
		c.Set(place(s.Axis.Position(s.Best), c.W), 0, '▲', screen.In(figure.Score))
	}
	c.Set(knob, 0, '●', screen.Strong(figure.Fit))
	c.Text(0, 1, s.Low, screen.In(figure.Muted))
	c.TextRight(c.W, 1, s.High, screen.In(figure.Muted))
}

// readoutLine draws on one line the labelled readings that fit.
func readoutLine(c screen.Canvas, readings []figure.Reading) {
	x := 0
	for _, reading := range readings {
		if reading.Label == "" {
			continue
		}
		if x+c.Width(reading.Label+" "+reading.Value) > c.W {
			c.Text(x-1, 0, "…", screen.In(figure.Muted))
			return
		}
		x = c.Text(x, 0, reading.Label, screen.In(figure.Muted)) + 1
		x = c.Text(x, 0, reading.Value, screen.Strong(reading.Role)) + 2
	}
}
