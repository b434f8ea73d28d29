package tui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

const separator = " · "

// drawHeader draws the program's name, what is fitted, and the tabs, which it returns.
// They take the second line, or if there is none a part of the first.
func drawHeader(c screen.Canvas, heading []string, current model.View) []tab {
	bar := c.Row(1)
	if c.H < 2 {
		bar = c.Part(c.W*3/5, 0, c.W, 1)
		c = c.Part(0, 0, c.W*3/5-1, 1)
	}
	tabs := drawTabs(bar, current)
	x := c.Text(0, 0, "regpath", screen.Strong(figure.Fit)) + 2
	subset := len(heading) > 1 && strings.HasPrefix(heading[1], view.SubsetLead) // which is always shown, if only in part
	for i, phrase := range heading {
		switch {
		case i == 0 && subset:
			share := max(c.W-x-c.Width(separator+heading[1]), (c.W-x)/2, 1)
			x += min(c.Part(x, 0, share, 1).Text(0, 0, phrase, screen.Strong(figure.Plain)), share)
		case i == 0:
			x = c.Text(x, 0, phrase, screen.Strong(figure.Plain))
		case i == 1 && subset:
			x = c.Text(c.Text(x, 0, separator, screen.In(figure.Muted)), 0, phrase, screen.In(figure.Score))
		case x+c.Width(separator+phrase) <= c.W:
			x = c.Text(x, 0, separator+phrase, screen.In(figure.Muted))
		}
	}
	return tabs
}

// A tab is where a view's label is on the screen.
type tab struct {
	view model.View
	area image.Rectangle
}

// drawTabs draws each view's number and name. If not all fit, it draws those around the current one and marks the cuts.
func drawTabs(c screen.Canvas, current model.View) (tabs []tab) {
	const roomy = 90 // columns, for two spaces between tabs
	gap := 1 + min(c.W/roomy, 1)
	views := view.All()
	labels := make([]string, len(views))
	for i, v := range views {
		labels[i] = fmt.Sprintf("%d %s", i+1, v.Title)
	}
	labels[current] = "[" + labels[current] + "]"
	first, end := 0, len(views)
	shown := func() []string {
		return slices.Concat([]string{"…"}[:min(first, 1)], labels[first:end], []string{"…"}[:min(len(views)-end, 1)])
	}
	for end-first > 1 && c.Width(strings.Join(shown(), " ")) > c.W {
		if int(current)-first > end-1-int(current) {
			first++
		} else {
			end--
		}
	}
	x := 0
	for i, label := range shown() {
		at, style := first+i-min(first, 1), screen.In(figure.Muted)
		if at == int(current) {
			style = screen.Strong(figure.Fit)
		}
		tabs = append(tabs, tab{views[at].ID, c.Part(x, 0, c.Width(label), 1).Bounds()}) // a mark leads to the next view
		x = c.Text(x, 0, label, style) + gap
	}
	return tabs
}
