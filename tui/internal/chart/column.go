package chart

import (
	"slices"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// inOneColumn joins two leading panels of prose, if a chart follows them and c is large enough. The chart gets the room saved.
func inOneColumn(c screen.Canvas, panels []figure.Panel) []figure.Panel {
	const leastRoom = 120
	if len(panels) != 3 || c.W < leastRoom {
		return panels
	}
	upper, first := panels[0].(figure.Prose)
	lower, second := panels[1].(figure.Prose)
	if !first || !second {
		return panels
	}
	upper.Paragraphs = slices.Concat(upper.Paragraphs, []figure.Cell{{}}, lower.Paragraphs)
	lines := 1
	for _, paragraph := range upper.Paragraphs {
		lines += len(c.Wrap(paragraph.Text, (c.W-gutter)/2))
	}
	if lines > c.H {
		return panels
	}
	return []figure.Panel{upper, panels[2]}
}
