package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"regpath/tui/internal/figure"
)

func TestWhatIsCutIsMarked(t *testing.T) {
	table := figure.Table{Title: "title", Rows: slices.Repeat([][]figure.Cell{make([]figure.Cell, 12)}, 12)}
	table.Columns = slices.Repeat([]figure.Column{{Name: "class", Numeric: true}}, 12)
	lines := unitChart(slices.Repeat([]figure.Layer{level(figure.Fit, 0.5)}, 9)...)
	for mark, panel := range map[string]figure.Panel{
		"title (in part)": table,
		"line +6 more":    lines,
		"+3 more":         figure.Stack(slices.Repeat([]figure.Chart{unitChart()}, 5)),
		"+36 more":        figure.Grid{Charts: slices.Repeat([]figure.Chart{unitChart()}, 24), Beyond: 13},
	} {
		c := inColour(40, 10)
		new(Renderer).Page(c, figure.Page{Main: []figure.Panel{panel}})
		if got := ansi.Strip(c.String()); !strings.Contains(got, mark) {
			t.Errorf("no %q in\n%s", mark, got)
		}
	}
}

func TestARankingLeadsWhereTheChartsDoNotFit(t *testing.T) {
	grid := figure.Grid{Charts: slices.Repeat([]figure.Chart{unitChart()}, 24), Beyond: 49}
	for i := range 73 {
		grid.Ranking.Bars = append(grid.Ranking.Bars, figure.Rank{Name: "input" + strconv.Itoa(i+1), Length: 1, Pick: i})
	}
	c, r := inColour(54, 12), new(Renderer)
	r.Page(c, figure.Page{Main: []figure.Panel{grid}})
	if got := c.String(); !strings.Contains(got, "input22") || !strings.Contains(got, "+51 more") {
		t.Errorf("got\n%s", got)
	}
	if hit, _ := r.Hit(30, 1); hit.Target != figure.Input || hit.Pick != 11 {
		t.Errorf("a click picks %d", hit.Pick)
	}
}

func TestTicksAreEvenlySpacedAndBarsStartAtZero(t *testing.T) {
	for height := 2; height < 40; height++ {
		for _, top := range []float64{1, 1.35, 4.2, 67, 873} {
			bars := figure.Chart{Y: figure.Axis{Max: top}, Layers: []figure.Layer{figure.Bars{}}}
			if axis, _ := verticalScale(bars, height); math.Abs(axis.Position(0)*float64(height)-0.5) > 1e-9 || axis.Max < top*(1-1e-9) {
				t.Errorf("bars to %v on %d lines have the axis %v", top, height, axis)
			}
			for _, chart := range []figure.Chart{bars, {Y: figure.Axis{Min: -0.3 * top, Max: top}}} {
				axis, ticks := verticalScale(chart, height)
				line := func(i int) int { return place(axis.Position(ticks[i].Value), height) }
				for i := 2; i < len(ticks); i++ {
					if line(i)-line(i-1) != line(1)-line(0) {
						t.Errorf("%v on %d lines has uneven ticks %v", chart.Y, height, ticks)
					}
				}
			}
		}
	}
}

func TestARankingTakesTheRoomThatNoChartCanUse(t *testing.T) {
	grid := figure.Grid{Charts: slices.Repeat([]figure.Chart{unitChart()}, 8)}
	grid.Ranking.Bars = slices.Repeat([]figure.Rank{{Name: "blast_furnace_slag", Length: 1}}, 8)
	c := inColour(54, 12)
	new(Renderer).Page(c, figure.Page{Main: []figure.Panel{grid}})
	if glyph, _ := c.At(c.W-1, 1); glyph != '━' {
		t.Errorf("the longest bar stops short:\n%s", c)
	}
}

func TestAReadingMovesLeftRatherThanTakeTwoLines(t *testing.T) {
	c := inColour(22, 5)
	new(Renderer).readout(c, []figure.Reading{{Label: "width", Value: "1"}, {Label: "R²", Value: "0.99955", Remark: "new rows"}})
	if got := ansi.Strip(c.String()); !strings.Contains(got, "0.99955 new rows") {
		t.Errorf("got\n%s", got)
	}
}
