package chart

import (
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// verticalTicks returns ticks for a plot of so many lines: airy if it is tall,
// and two at least if that can be had.
func verticalTicks(axis figure.Axis, height int) []figure.Tick {
	limit := min(height/3+2, (height+1)/2, 9)
	ticks := axis.Ticks(limit)
	for len(ticks) < 2 && limit < height {
		limit++
		ticks = axis.Ticks(limit)
	}
	return ticks
}

// verticalAxis draws the axis down the right edge of c, with labels before it.
func (p plot) verticalAxis(c screen.Canvas, ticks []figure.Tick) {
	edge := c.W - 1
	c.Part(edge, 0, 1, c.H).Fill(runes.LineVertical, screen.In(figure.Faint))
	for _, tick := range ticks {
		y := p.cell(figure.Point{V: p.Y.Position(tick.Value)}).Y
		if glyph, _ := c.At(edge-1, y); glyph == 0 {
			c.TextRight(edge, y, tick.Label, screen.In(figure.Muted))
			c.Set(edge, y, runes.LineVerticalLeft, screen.In(figure.Faint))
		}
	}
}

// horizontalAxis draws the axis and its labels on the two lines of c. The
// axis' name sits on the line itself, where it costs no room.
func (p plot) horizontalAxis(c screen.Canvas, margin int) {
	faint := screen.In(figure.Faint)
	c.Set(margin, 0, runes.LineUpRight, faint)
	c.Part(margin+1, 0, p.W, 1).Fill(runes.LineHorizontal, faint)
	for _, label := range p.spacedLabels(c, margin+1) {
		c.Set(label.tick, 0, runes.LineHorizontalDown, faint)
		c.Text(label.start, 1, label.text, screen.In(figure.Muted))
	}
	if p.X.Label != "" {
		name := c.Part(c.W-p.W/2, 0, p.W/2, 1)
		name.TextRight(name.W, 0, " "+p.X.Label, screen.In(figure.Muted))
	}
}

// A label is a tick's text, with the columns of the tick and of its first letter.
type label struct {
	text        string
	tick, start int
}

// spacedLabels returns the most ticks whose labels keep well apart.
func (p plot) spacedLabels(c screen.Canvas, offset int) []label {
	const gap = 2
search:
	for limit := min(p.W/8+2, 12); limit > 0; limit-- {
		var labels []label
		free := 0
		for _, tick := range p.X.Ticks(limit) {
			x, width := offset+place(p.X.Position(tick.Value), p.W), c.Width(tick.Label)
			start := min(max(x-width/2, 0), c.W-width)
			if start < free {
				continue search
			}
			labels, free = append(labels, label{tick.Label, x, start}), start+width+gap
		}
		return labels
	}
	return nil
}
