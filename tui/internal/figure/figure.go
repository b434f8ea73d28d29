// Package figure describes what a view shows without saying how to draw it.
// One renderer turns a description into terminal cells and another into
// vector graphics, so the screen and an export cannot disagree.
//
// Slices in a description are shared with its maker and are only read.
package figure

import (
	"cmp"
	"slices"
	"strconv"
)

// A Page is everything that one view shows.
type Page struct {
	// Main holds the panels that get most of the room, side by side.
	// Strip holds the smaller ones below them. A renderer that is short of
	// room drops panels from the end of each.
	Main, Strip []Panel
	// KeepsMain has the last main panel lead the strip where there is no room for it beside the first.
	KeepsMain bool
	// Readout holds the current figures, most important first.
	Readout []Reading
	// Aside, unless it has no rows, goes under the readout where there is room to spare.
	Aside Table
	// Hint, if it is set, replaces the view's line on how to read it.
	Hint string
	// Enlarged pages are one panel of another, which the readout must not take room from.
	Enlarged bool
	// Absent, unless it is empty, says why the page has no picture of its own.
	Absent string
}

// A Panel is a [Chart], a [Grid], a [Stack], a [Table] or [Prose].
type Panel interface{ panel() }

// A Chart is a set of layers over a pair of axes. Later layers lie on top.
type Chart struct {
	// Remarks follow the title, as many as fit.
	Title   string
	Remarks []Cell
	X, Y    Axis
	Layers  []Layer
	// Bare charts have no legend. Tagged ones name their lines at their left ends, and not in the legend.
	Bare, Tagged bool
	// Square charts have the same scale both ways, and need less width than others.
	Square bool
	// Target says what a click on the chart means.
	Target Target
	Pick   int
}

// A Grid is small charts in rows, as many of the first as fit. If the selected one is not among them, a later page is shown.
type Grid struct {
	Charts []Chart
	// Selected is the chart to mark, counted from 1, or 0.
	Selected int
	// Beyond counts further items, which have no chart.
	Beyond int
	// Ranking, if it is set, lists the items. It leads where there is no room for all the charts.
	Ranking Ranking
	// Caption and Legend explain the charts on paper, which has no line of hints.
	Caption []Cell
	Legend  []Layer
}

// LegendOf returns the entries of the legend that some of these charts draw.
func (g Grid) LegendOf(charts []Chart) []Layer {
	drawn := map[Key]bool{}
	for _, c := range charts {
		for _, layer := range c.Layers {
			drawn[layer.Legend()] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(g.Legend), func(l Layer) bool { return !drawn[l.Legend()] })
}

// A Ranking is a list of bars, the longest first.
type Ranking struct {
	Title string
	Bars  []Rank
}

// A Rank is one bar of a [Ranking]. Length is from 0 to 1, and Pick is the [Input] that it stands for.
type Rank struct {
	Name, Value string
	Length      float64
	Pick        int
}

// More is the mark for n things that there was no room for.
func More(n int) string { return "+" + strconv.Itoa(n) + " more" }

// Layout returns the columns and rows that show the most charts where so many fit across and down, with the
// fewest empty places, and the charts of the page on show, with the index of the first.
func (g Grid) Layout(across, down float64) (columns, rows, first int, charts []Chart) {
	columns, rows = max(int(across), 1), max(int(down), 1)
	for columns*rows > len(g.Charts) {
		narrower, lower := (columns-1)*rows >= len(g.Charts), columns*(rows-1) >= len(g.Charts)
		switch {
		case columns > 1 && narrower && (!lower || across/float64(columns) < 0.8*down/float64(rows)):
			columns--
		case rows > 1 && lower:
			rows--
		default:
			return columns, rows, 0, g.Charts
		}
	}
	first = max(g.Selected-1, 0) / (columns * rows) * (columns * rows)
	return columns, rows, first, g.Charts[first:min(first+columns*rows, len(g.Charts))]
}

// A Stack is charts one above the other, along the same axis.
type Stack []Chart

// A Target is what the position of a click stands for.
type Target uint8

// The targets.
const (
	NoTarget Target = iota
	// Gamma is along X.
	Gamma
	// GammaAndWidth are along X and Y.
	GammaAndWidth
	// Mode is along X.
	Mode
	// Row is the nearest point of the chart's first [Points], which are the rows in order.
	// In a [Table] it is a row's number.
	Row
	// TableColumn and Selector are picked from a [Table], by index.
	TableColumn
	Selector
	// Edit is a row's input along X and its response along Y.
	Edit
	// Input is picked from a [Table], by index, or is the Pick of a chart.
	Input
	// Crosshair is along X.
	Crosshair
)

// MapsMagnitude reports whether the chart lies on a heat map that runs from dark to bright.
func (c Chart) MapsMagnitude() bool {
	return slices.ContainsFunc(c.Layers, func(layer Layer) bool {
		heat, ok := layer.(Heat)
		return ok && heat.Ramp == Magnitude
	})
}

// Legend returns the layers that have a label, in the order of their roles.
func (c Chart) Legend() []Layer {
	labelled := slices.DeleteFunc(slices.Clone(c.Layers), func(l Layer) bool {
		_, line := l.(Line)
		return c.Bare || c.Tagged && line || l.Legend().Label == ""
	})
	slices.SortStableFunc(labelled, func(a, b Layer) int { return cmp.Compare(a.Legend().Role, b.Legend().Role) })
	return labelled
}

// A Table is text in columns.
type Table struct {
	Title   string
	Columns []Column
	Rows    [][]Cell
	// Selected is the row to mark and keep in sight, counted from 1, or 0.
	Selected int
	// Elastic tables take an equal share of the room, and lose the columns that do not fit.
	// Others take the room that they need.
	Elastic bool
	// Picks holds, for each row that can be clicked, the number of the Target that it stands for.
	Target Target
	Picks  []int
}

// Prose is a few paragraphs of text.
type Prose struct {
	Title      string
	Paragraphs []Cell
	// Aside helps with finding the way on a screen, and is shown there if it fits.
	Aside string
}

func (Chart) panel() {}
func (Grid) panel()  {}
func (Stack) panel() {}
func (Table) panel() {}
func (Prose) panel() {}

// A Column heads one column of a [Table].
type Column struct {
	Name    string
	Numeric bool // aligned to the right
	// Widest, unless it is 0, is the most cells that the column takes on a screen.
	Widest int
}

// A Cell holds text or, if Bars is set, a tiny bar chart with heights in [0, 1].
type Cell struct {
	Text string
	Role Role
	Bars []float64
}

// A Reading is one line of the readout. With no Label it continues the line above.
type Reading struct {
	Label, Value, Remark string
	Role                 Role
	// Slider, if set, is drawn under the line.
	Slider *Slider
}

// A Slider shows where γ stands on an axis, and where it is best.
type Slider struct {
	Axis      Axis
	At, Best  float64
	Low, High string
}

// LinesOfText returns the lines that a row of panels needs, unless it has a chart.
func LinesOfText(panels []Panel) (lines int, ok bool) {
	const leastWithProse = 8
	for _, panel := range panels {
		switch panel := panel.(type) {
		case Table:
			lines = max(lines, len(panel.Rows)+2)
		case Prose:
			lines = max(lines, leastWithProse)
		default:
			return 0, false
		}
	}
	return lines, lines > 0
}
