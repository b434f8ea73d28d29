package chart

import (
	"strconv"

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
		if more := len(g.Charts) - first - len(charts); more > 0 && i == len(charts)-1 {
			chart.X.Label = "+" + strconv.Itoa(more) + " more"
		}
		r.chart(c.Part(left, top, right-left, bottom-top), chart, framing{selected: first+i+1 == g.Selected})
	}
}

// stack draws as many of the charts as fit, over one axis.
func (r *Renderer) stack(c screen.Canvas, charts figure.Stack) {
	const leastHeight, axisHeight = 3, 2
	charts = charts[:min(len(charts), max((c.H-axisHeight)/leastHeight, 1))]
	n, margin := len(charts), 0
	place := func(i int) (screen.Canvas, framing) {
		top, bottom := c.H-axisHeight-(n-i)*(c.H-axisHeight)/n, c.H-axisHeight-(n-i-1)*(c.H-axisHeight)/n
		if i == n-1 {
			bottom = c.H
		}
		return c.Part(0, top, c.W, bottom-top), framing{margin: margin, open: i < n-1}
	}
	for i, chart := range charts {
		part, f := place(i)
		_, ticks := verticalScale(chart, max(f.plotHeight(part), 2))
		margin = max(margin, labelWidth(c, ticks))
	}
	for i, chart := range charts {
		part, f := place(i)
		r.chart(part, chart, f)
	}
}
