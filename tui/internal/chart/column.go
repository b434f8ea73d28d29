package chart

import (
	"slices"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// inOneColumn joins two leading panels of prose, if others follow them and c is large enough. The others get the room saved.
func inOneColumn(c screen.Canvas, panels []figure.Panel) []figure.Panel {
	const leastRoom = 120
	if len(panels) < 3 || c.W < leastRoom {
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
		lines += len(c.Wrap(paragraph.Text, (c.W+gutter)/(len(panels)-1)-gutter))
	}
	if lines > c.H {
		return panels
	}
	return append([]figure.Panel{upper}, panels[2:]...)
}
