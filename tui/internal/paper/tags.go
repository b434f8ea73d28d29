package paper

import (
	"gonum.org/v1/plot/vg"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// tagGap parts a tag from the end of its line.
const tagGap = 4

// tagRoom returns the width that a chart's tags take between its upright axis and its plot.
func (a area) tagRoom(c figure.Chart) (room vg.Length) {
	for _, layer := range c.Layers {
		if line, ok := layer.(figure.Line); ok && c.Tagged && line.Label != "" {
			room = max(room, a.font(line.Role, labelSize).Width(text.Clean(line.Label))+tagGap)
		}
	}
	return room
}

func (f frame) tagLines() int { return max(int(f.Size().Y/(labelSize+1)), 0) }

// tags writes them to the left of the frame. A short stroke leads from each to its line.
func (f frame) tags() {
	rows := f.tagLines()
	for _, tag := range f.chart.Tags(rows) {
		style := f.font(tag.Role, labelSize)
		y := f.Y((float64(tag.Row) + 0.5) / float64(rows))
		f.StrokeLine2(f.lineStyle(tag.Role, figure.Thin), f.Min.X-tagGap+1, y, f.Min.X, f.Y(tag.End))
		f.write(f.Min.X-tagGap-style.Width(text.Clean(tag.Label)), y-labelSize/2, tag.Label, style)
	}
}
