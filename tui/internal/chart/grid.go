package chart

import (
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// The least room for one chart of a grid, in cells. A large grid gives each more.
const leastCellWidth, leastCellHeight = 25, 9

func (r *Renderer) grid(c screen.Canvas, g figure.Grid) {
	width, height := float64(max(leastCellWidth, c.W/4)+gutter), float64(max(leastCellHeight, c.H/4+1))
	columns, rows, first, charts := g.Layout(float64(c.W+gutter)/width, float64(c.H)/height)
	for i, chart := range charts {
		left, right := i%columns*(c.W+gutter)/columns, (i%columns+1)*(c.W+gutter)/columns-gutter
		top, bottom := i/columns*c.H/rows, (i/columns+1)*c.H/rows
		r.chart(c.Part(left, top, right-left, bottom-top), chart, first+i+1 == g.Selected)
	}
}
