// Package chart draws figures in terminal cells. It owns scales, clipping and
// layout, and leaves braille and block glyphs to ntcharts.
//
// Of ntcharts it uses the sparkline, the braille grid, the line routine and the glyphs. Axes, legends, bands and layout are
// our own, because one figure must serve the screen, ASCII and paper. Besides, ntcharts' bar chart has only categories on a
// linear scale, its heat map is blank without colour, and its line charts have no logarithmic axes, round ticks or clipping.
package chart

import (
	"image"
	"slices"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// A Renderer draws pages. It remembers the scatters and heat maps of the last
// page, so that redrawing costs nothing in the number of rows.
// The zero Renderer is ready; it is not safe for concurrent use.
type Renderer struct {
	clouds recent[cloudKey, cloud]
	shades recent[shadeKey, []float64]
	plots  []placed
}

// recent keeps what this page or the one before has used.
type recent[K comparable, V any] struct{ now, before map[K]V }

func (r *recent[K, V]) turn() { r.now, r.before = map[K]V{}, r.now }

func (r *recent[K, V]) get(key K, compute func() V) V {
	value, ok := r.now[key]
	if !ok {
		if value, ok = r.before[key]; !ok {
			value = compute()
		}
		r.now[key] = value
	}
	return value
}

// A Hit is a place on a chart.
type Hit struct {
	figure.Chart
	At figure.Point
	// Cell is the size of a terminal cell on the chart.
	Cell figure.Point
	// Pick is what a row of a table stands for, or a chart's own. Of Chart, a table sets only the target.
	Pick int
}

// Hit returns the place on a chart of the last page that a cell of the screen shows.
func (r *Renderer) Hit(x, y int) (Hit, bool) {
	for _, p := range r.plots {
		at, size := image.Pt(x, y).Sub(p.area.Min), p.area.Size()
		if image.Pt(x, y).In(p.area) {
			return Hit{
				p.chart, figure.Point{U: centre(at.X, size.X), V: 1 - centre(at.Y, size.Y)},
				figure.Point{U: 1 / float64(size.X), V: 1 / float64(size.Y)}, append(p.pick, p.chart.Pick)[0],
			}, true
		}
	}
	return Hit{}, false
}

// placed is a chart and the cells that its plot took, or a row of a table and the one thing that it picks.
type placed struct {
	chart figure.Chart
	area  image.Rectangle
	pick  []int
}

// The least room, in cells, in which a part is worth drawing.
const (
	leastPanelWidth  = 30
	leastMainHeight  = 11
	leastStripHeight = 6
	leastWithReadout = 72
	leastWithPair    = 100
	leastWithAside   = 24
	gutter           = 2
)

// Below both of these, a page has room for only two charts, or a trio.
const roomyWidth, roomyHeight = 90, 26

// Page draws a page over the whole canvas, leaving out panels that do not fit.
func (r *Renderer) Page(c screen.Canvas, page figure.Page) {
	r.clouds.turn()
	r.shades.turn()
	r.plots = nil

	if len(page.Readout) > 0 && (c.W < leastWithReadout || page.Enlarged) && c.H > 4 {
		readoutLine(c.Row(c.H-1), page.Readout)
		c, page.Readout = c.Part(0, 0, c.W, c.H-1), nil
	}
	if last := len(page.Main) - 1; page.KeepsMain && c.W < leastWithPair {
		page.Main, page.Strip = page.Main[:last], slices.Concat(page.Main[last:], page.Strip[:min(len(page.Strip), 1)])
	}
	main, leastStrip := c, leastStripHeight
	if c.W < roomyWidth && c.H < roomyHeight && !isTrio(page) {
		page.Strip, leastStrip = crampedStrip(c, page), leastStripHeight+2
	}
	if len(page.Strip) > 0 && c.H >= leastMainHeight+leastStripHeight {
		height := min(max(c.H*31/100+1, leastStrip), c.H-leastMainHeight, 16)
		air := min(c.H/28, 1)
		if lines, ok := figure.LinesOfText(page.Main); ok && lines+1 < c.H-height {
			height, air = c.H-lines-1, 1
		}
		r.row(c.Part(0, c.H-height, c.W, height), inOneColumn(c.Part(0, 0, c.W, height), page.Strip), false)
		main = c.Part(0, 0, c.W, c.H-height-air)
	}
	if len(page.Readout) > 0 && c.W >= leastWithReadout {
		width := min(max(c.W/5+1, 22), 28)
		height := main.H
		if wide, low := tableWidth(c, page.Aside)-gutter, max(main.H/2, main.H-2*len(page.Readout)); page.Aside.Rows != nil && wide <= c.W*3/8 && main.H >= leastWithAside {
			width, height = max(width, wide), main.H-min(low, len(page.Aside.Rows)+2)-1
			height = min(height, 2*len(page.Readout))
			r.table(main.Part(main.W-width, height+1, width, main.H-height-1), page.Aside)
		}
		r.readout(main.Part(main.W-width, 0, width, height), page.Readout)
		main = main.Part(0, 0, main.W-width-gutter, main.H)
	}
	r.row(main, page.Main, true)
}

// isTrio reports whether a page shows one chart, or a ranking, over two charts, which each keep a readable share of a small screen.
func isTrio(page figure.Page) bool {
	notChart := func(p figure.Panel) bool { _, ok := p.(figure.Chart); return !ok }
	if len(page.Main) == 0 || len(page.Strip) != 2 || slices.ContainsFunc(page.Strip, notChart) {
		return false
	}
	grid, _ := page.Main[0].(figure.Grid)
	return grid.Ranking.Bars != nil || (len(page.Main) == 1 || page.Readout != nil) && !notChart(page.Main[0])
}

// crampedStrip returns a strip as far as its first chart, or nothing if the main panels are two already and it has no words.
func crampedStrip(c screen.Canvas, page figure.Page) []figure.Panel {
	_, onlyText := figure.LinesOfText(page.Main)
	if len(page.Main) > 1 && len(page.Readout) == 0 && !onlyText && !slices.ContainsFunc(page.Strip, figure.IsProse) {
		first, _ := leastWidth(c, page.Main[0])
		if second, _ := leastWidth(c, page.Main[1]); first+gutter+second <= c.W {
			return nil
		}
	}
	if i := slices.IndexFunc(page.Strip, func(p figure.Panel) bool { return figure.ChartsOf(p) != nil }); i >= 0 {
		return page.Strip[:i+1]
	}
	return page.Strip
}

// row draws panels side by side, as many as fit. If lead is set, the first gets the most room.
func (r *Renderer) row(c screen.Canvas, panels []figure.Panel, lead bool) {
	// needs holds each panel's least width; the spare room goes to those that can use it.
	var needs []int
	spare, growing := c.W+gutter, 0
	for i, panel := range panels {
		need, grows := leastWidth(c, panel)
		if i > 0 && need+gutter > spare {
			break
		}
		needs, spare = append(needs, need), spare-need-gutter
		if grows {
			growing++
		}
	}
	x := 0
	for i, width := range needs {
		if _, grows := leastWidth(c, panels[i]); grows {
			share := spare / growing
			if i == 0 && lead {
				share = min(2*spare/(growing+1)+gutter, spare)
			}
			width, spare, growing = width+share, spare-share, growing-1
		}
		r.panel(c.Part(x, 0, width, c.H), panels[i])
		x += width + gutter
	}
}

func leastWidth(c screen.Canvas, panel figure.Panel) (width int, grows bool) {
	if t, ok := panel.(figure.Table); ok && !t.Elastic {
		return tableWidth(c, t), false
	}
	if g, ok := panel.(figure.Grid); ok {
		return min(len(g.Charts), 2) * (leastCellWidth + gutter), true
	}
	if chart, ok := panel.(figure.Chart); ok && chart.Square {
		return leastCellWidth, true
	}
	return leastPanelWidth, true
}

func (r *Renderer) panel(c screen.Canvas, panel figure.Panel) {
	switch panel := panel.(type) {
	case figure.Chart:
		r.chart(c, panel, framing{})
	case figure.Stack:
		r.stack(c, panel)
	case figure.Grid:
		r.grid(c, panel)
	case figure.Table:
		r.table(c, panel)
	case figure.Prose:
		prose(c, panel)
	}
}
