package paper

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
)

// A grade says how well a panel fits its area.
type grade uint8

const (
	cramped grade = iota // it cannot be read
	cut                  // it leaves something out, and says so
	whole
)

// A layout is something that has been measured, and is ready to draw.
type layout struct {
	grade grade
	steps []func()
}

func (l layout) and(other layout) layout {
	return layout{min(l.grade, other.grade), slices.Concat(l.steps, other.steps)}
}

func (l layout) draw() {
	for _, step := range l.steps {
		step()
	}
}

func drawnBy(g grade, draw func()) layout { return layout{g, []func(){draw}} }

func (p *plan) layout() layout { return drawnBy(p.grade, p.draw) }

// row sets panels side by side. A table takes the width that it needs, within reason, and the others share the rest.
func (a area) row(panels []figure.Panel) layout {
	widths, shares := make([]vg.Length, len(panels)), make([]vg.Length, len(panels))
	spare, all := a.Size().X-gap*vg.Length(len(panels)-1), vg.Length(0)
	for i, panel := range panels {
		chart, _ := panel.(figure.Chart)
		_, isGrid := panel.(figure.Grid)
		switch t, isTable := panel.(figure.Table); {
		case isTable && len(panels) > 1:
			widths[i] = min(a.tableWidth(t), a.Size().X*3/4/vg.Length(len(panels)-1))
		case i == 0 && (chart.Tagged || isGrid):
			shares[i] = 2
		default:
			shares[i] = 1
		}
		spare, all = spare-widths[i], all+shares[i]
	}
	l, x := layout{grade: whole}, vg.Length(0)
	for i, panel := range panels {
		width := widths[i] + spare*shares[i]/max(all, 1)
		l = l.and(a.crop(x, a.Size().X-x-width, 0, 0).panel(panel))
		x += width + gap
	}
	return l
}

func (a area) panel(panel figure.Panel) layout {
	switch panel := panel.(type) {
	case figure.Chart:
		return a.plan(panel, margins{}, false).layout()
	case figure.Stack:
		return a.stack(panel)
	case figure.Grid:
		return a.grid(panel)
	case figure.Table:
		return a.table(panel)
	default:
		return drawnBy(whole, func() { a.prose(panel.(figure.Prose)) })
	}
}

// stack sets plots of one size above one axis.
func (a area) stack(charts figure.Stack) (l layout) {
	n, least, around := len(charts), margins{}, make([]vg.Length, len(charts))
	for range 3 { // to find the margins, then the room for the names in plots of that height, and then to use both
		height := a.Size().Y
		for _, taken := range around {
			height -= taken
		}
		l = layout{grade: whole}
		rest := a
		for i, c := range charts {
			own := height/vg.Length(n) + around[i]
			p := rest.crop(0, 0, rest.Size().Y-own, 0).plan(c, least, i < n-1)
			l, rest = l.and(p.layout()), rest.crop(0, 0, 0, own)
			if around[i] > 0 {
				least.left = max(least.left, p.left)
			}
			around[i] = p.top + p.bottom
		}
	}
	return l
}

// grid sets the most charts that can be read. If those are not all, any ranking leads.
func (a area) grid(g figure.Grid) layout {
	const cellWidth, cellHeight, rankingWidth = 115, 80, 170
	g.Selected = 0
	total := len(g.Charts) + g.Beyond
	var l layout
	var shown int
	for across, down := int((a.Size().X+gap/2)/cellWidth), int(a.Size().Y/cellHeight); ; {
		if l, shown = a.cells(g, max(across, 1), max(down, 1)); l.grade == whole || across <= 1 && down <= 1 {
			break
		}
		if down > 1 && (across <= 1 || a.Size().X/cellWidth/vg.Length(across) > a.Size().Y/cellHeight/vg.Length(down)) {
			down--
		} else {
			across--
		}
	}
	switch ranking := g.Ranking; {
	case shown == total:
		return l
	case ranking.Bars == nil:
		l.grade = min(l.grade, cut)
		return l
	default:
		bars, rest := a.crop(0, a.Size().X-rankingWidth, 0, 0).ranking(ranking, total), a.crop(rankingWidth+gap, 0, 0, 0)
		for n := min(int(rest.Size().X/cellWidth), len(g.Charts)); n > 0 && bars.grade == whole; n-- {
			if beside, _ := rest.cells(figure.Grid{Charts: g.Charts[:n], Legend: g.Legend}, n, 1); beside.grade == whole {
				return bars.and(beside)
			}
		}
		return a.ranking(ranking, total)
	}
}

// cells sets as many of a grid's charts as there are places, with their plots in line, and returns how many that is.
func (a area) cells(g figure.Grid, across, down int) (l layout, shown int) {
	columns, rows, _, charts := g.Layout(float64(across), float64(down))
	key := figure.Chart{Remarks: g.Caption, Layers: g.LegendOf(charts)}
	if total := len(g.Charts) + g.Beyond; len(charts) < total {
		key.Title = fmt.Sprintf("%d of %d shown", len(charts), total)
	}
	head, least := a.headingOf(key), margins{}
	body := a.crop(0, 0, 0, head.height())
	width, height := (body.Size().X+gap/2)/vg.Length(columns), body.Size().Y/vg.Length(rows)
	for range 2 { // to find the margins, and then to use them
		l = drawnBy(whole, func() { a.heading(head) })
		for i, c := range charts {
			x, y := vg.Length(i%columns), vg.Length(i/columns)
			p := body.crop(x*width, (vg.Length(columns-1)-x)*width, (vg.Length(rows-1)-y)*height, y*height).plan(c, least, false)
			l, least.top = l.and(p.layout()), max(least.top, p.top)
		}
	}
	return l, len(charts)
}

// ranking sets the first bars of so many, each after its name and before its value.
func (a area) ranking(r figure.Ranking, total int) layout {
	const leastBar, leastLines = 30, 3
	name, value := a.font(figure.Plain, labelSize), a.font(figure.Score, labelSize)
	room := a.Size().Y - lineHeight - 4
	bars := r.Bars[:min(len(r.Bars), max(int(room/labelLine), 0))]
	var names, values vg.Length
	for _, bar := range bars {
		names, values = max(names, name.Width(text.Clean(bar.Name))), max(values, value.Width(bar.Value))
	}
	g, track := whole, a.Size().X-names-values-2*tickRoom
	if track < leastBar || len(bars) < min(leastLines, len(r.Bars)) {
		g = cramped
	}
	if len(bars) < total {
		r.Title += fmt.Sprintf(", top %d of %d", len(bars), total)
	}
	return drawnBy(g, func() {
		a.title(r.Title)
		pitch := min(room/vg.Length(len(bars)), 2*labelLine)
		for i, bar := range bars {
			x, y := a.Min.X+names+tickRoom, a.Min.Y+room-pitch*(vg.Length(i)+0.5)
			end := x + max(track, 0)*vg.Length(max(bar.Length, 0))
			a.write(x-tickRoom-name.Width(text.Clean(bar.Name)), y-labelLine/2, bar.Name, name)
			a.fill(vg.Rectangle{Min: vg.Point{X: x, Y: y - pitch/3}, Max: vg.Point{X: end, Y: y + pitch/3}}, a.colour(figure.Fit))
			a.write(end+3, y-labelLine/2, bar.Value, value)
		}
	})
}
