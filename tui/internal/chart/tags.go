package chart

import (
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// tagRoom returns the columns that a chart's tags take between its upright axis and its plot.
// It goes by all the lines, so that the plot holds still as tags come and go.
func tagRoom(c screen.Canvas, chart figure.Chart) (room int) {
	for _, layer := range chart.Layers {
		if line, ok := layer.(figure.Line); ok && chart.Tagged && line.Label != "" {
			room = max(room, min(c.Width(line.Label), longestName)+1)
		}
	}
	return min(room, c.W/3)
}

// shared returns what to draw of a line in a cell. The lines of a tagged chart are many, and none may hide
// another, so where two meet the cell has the dots of both, and their colours take turns along the row.
func (p plot) shared(x, y int, glyph rune, style screen.Style) (rune, screen.Style) {
	beneath, under := p.At(x, y)
	switch {
	case !runes.IsBraillePattern(beneath):
		return glyph, style
	case p.liesBehind(under.Fore):
	case !p.Tagged || under.Fore == screen.In(figure.Faint).Fore:
		return glyph, style
	case x/2%2 == 1:
		style.Fore = under.Fore
	}
	return glyph | beneath, style
}

// liesBehind reports whether an ink is that of a line which others merge with.
func (p plot) liesBehind(ink screen.Ink) bool {
	return slices.ContainsFunc(p.Layers, func(layer figure.Layer) bool {
		line, ok := layer.(figure.Line)
		return ok && line.Behind && screen.Of(line.Role) == ink
	})
}

// tags writes them up to the right edge of c, which is as high as the plot.
func (p plot) tags(c screen.Canvas) {
	tags := p.Tags(c.H)
	labels := abridged(c, tags, c.W-1, func(tag figure.Tag) string { return tag.Label })
	for i, tag := range tags {
		c.TextRight(c.W-1, c.H-1-tag.Row, labels[i], screen.In(tag.Role))
	}
}
