package chart

import (
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/text"
)

// tagRoom returns the columns that a chart's tags take between its upright axis and its plot.
// It goes by all the lines, so that the plot holds still as tags come and go.
func tagRoom(c screen.Canvas, chart figure.Chart) (room int) {
	for _, layer := range chart.Layers {
		if line, ok := layer.(figure.Line); ok && chart.Tagged && line.Label != "" {
			room = max(room, c.Width(line.Label)+1)
		}
	}
	return min(room, c.W/4)
}

// tags writes them up to the right edge of c, which is as high as the plot.
func (p plot) tags(c screen.Canvas) {
	for _, tag := range p.Tags(c.H) {
		c.TextRight(c.W-1, c.H-1-tag.Row, text.Abridge(tag.Label, c.W-1), screen.In(tag.Role))
	}
}
