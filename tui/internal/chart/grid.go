package chart

import (
	"math"
	"slices"
	"strings"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// The least room for one chart of a grid, in cells. A large grid gives each more.
const leastCellWidth, leastCellHeight = 25, 9

// grid draws the charts that fit. If those are not all, any ranking leads.
func (r *Renderer) grid(c screen.Canvas, g figure.Grid) {
	width, height := float64(max(leastCellWidth, c.W/4)+gutter), float64(max(leastCellHeight, c.H/4+1))
	layout := func() (columns, rows, first int, charts []figure.Chart) {
		return g.Layout(float64(c.W+gutter)/width, float64(c.H)/height)
	}
	total := len(g.Charts) + g.Beyond
	columns, rows, first, charts := layout()
	if len(charts) < total && g.Ranking.Bars != nil {
		room := c.W
		if rows > 1 {
			room /= 2
		}
		taken := r.ranking(c.Part(0, 0, room, c.H), g.Ranking, total, c.W) + gutter
		if c = c.Part(taken, 0, c.W-taken, c.H); c.W < leastCellWidth {
			return
		}
		columns, rows, first, charts = layout()
		total = 0 // the ranking has told of the rest
	}
	if more := total - first - len(charts); more > 0 {
		c.Text(0, c.H-1, figure.More(more)+namesOf(g.Charts[first+len(charts):], g.Beyond), screen.In(figure.Muted))
		c = c.Part(0, 0, c.W, c.H-1)
	}
	const besideTitle = 6 // cells, for the mark of the selected chart and the first remark
	titles := abridged(c, g.Charts, (c.W+gutter)/columns-gutter-besideTitle, func(chart figure.Chart) string { return chart.Title })
	for i, chart := range charts {
		if chart.Bare {
			chart.Title = titles[first+i]
		}
		left, right := i%columns*(c.W+gutter)/columns, (i%columns+1)*(c.W+gutter)/columns-gutter
		top, bottom := i/columns*c.H/rows, (i/columns+1)*c.H/rows
		r.chart(c.Part(left, top, right-left, bottom-top), chart, framing{selected: first+i+1 == g.Selected})
	}
}

// namesOf lists the titles of charts that had no room, and trails off if there are others beyond them.
func namesOf(charts []figure.Chart, beyond int) string {
	var names []string
	for _, chart := range charts {
		names = append(names, chart.Title)
	}
	if names == nil {
		return ""
	}
	return ": " + strings.Join(names, ", ") + strings.Repeat(", …", min(beyond, 1))
}

// ranking draws bars down as many columns as they need and c holds, counts the rest of the total, and returns the width that it took.
// The bars grow into what is left of the whole width, if that is too little for a chart.
func (r *Renderer) ranking(c screen.Canvas, ranking figure.Ranking, total, whole int) int {
	const leastBar, valueWidth = 5, 5
	lines := c.H - 1
	if lines < 1 {
		return 0
	}
	columns := min((len(ranking.Bars)+lines-1)/lines, max((c.W+gutter)/(leastCellWidth+gutter), 1))
	bars, names := ranking.Bars[:min(len(ranking.Bars), columns*lines)], 0
	for _, bar := range bars {
		names = max(names, min(c.Width(bar.Name), longestName))
	}
	width := min(max(names+valueWidth+2*leastBar, leastCellWidth), (c.W+gutter)/columns-gutter)
	if whole-columns*(width+gutter) < leastCellWidth {
		width = (c.W+gutter)/columns - gutter
	}
	names = min(names, width-valueWidth-1-leastBar)
	x := c.Text(0, 0, ranking.Title, screen.Strong(figure.Plain))
	if len(bars) < total {
		c.Text(x+2, 0, figure.More(total-len(bars)), screen.In(figure.Muted))
	}
	short := abridged(c, ranking.Bars, names, func(bar figure.Rank) string { return bar.Name })
	for i, bar := range bars {
		row := c.Part(i/lines*(width+gutter), 1+i%lines, width, 1)
		row.Part(0, 0, names, 1).Text(0, 0, short[i], screen.Style{})
		row.TextRight(names+valueWidth, 0, bar.Value, screen.In(figure.Score))
		track := row.Part(names+valueWidth+1, 0, width, 1)
		track.Part(0, 0, int(math.Round(bar.Length*float64(track.W))), 1).Fill('━', screen.In(figure.Fit))
		r.plots = append(r.plots, placed{figure.Chart{Target: figure.Input}, row.Bounds(), []int{bar.Pick}})
	}
	return columns*(width+gutter) - gutter
}

// stack draws as many of the charts as fit, over one axis.
func (r *Renderer) stack(c screen.Canvas, charts figure.Stack) {
	const leastHeight, axisHeight = 3, 2
	if room := max((c.H-axisHeight)/leastHeight, 1); room < len(charts) {
		more := figure.More(len(charts) - room)
		charts = slices.Clone(charts[:room])
		charts[room-1].X.Label = more
	}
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
