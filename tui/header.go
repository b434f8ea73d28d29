package tui

import (
	"fmt"
	"image"
	"strings"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

const separator = " · "

// drawHeader draws the program's name, what is fitted, and the tabs, which it returns.
// They take the second line, if there is one and they would crowd the first.
func drawHeader(c screen.Canvas, heading []string, current model.View) []tab {
	x := c.Text(0, 0, "regpath", screen.Strong(figure.Fit)) + 2
	room := func(phrases int) int {
		return c.W - x - c.Width(strings.Join(heading[:min(len(heading), max(phrases, 0))], separator)) - 2
	}
	_, titled := tabLabels(c, 0, current, tabForms()[1:2])
	_, numbered := tabLabels(c, 0, current, tabForms()[2:3])
	var tabs []tab
	switch {
	case titled <= room(len(heading)-1): // the last phrase can be spared
		tabs = drawTabs(c, max(room(len(heading)), titled), current)
	case c.H > 1:
		tabs = drawTabs(c.Row(1), c.W, current)
	default:
		tabs = drawTabs(c, max(room(2), min(numbered, c.W*2/5)), current)
	}
	if tabs != nil && tabs[0].area.Min.Y == c.Bounds().Min.Y {
		c = c.Part(0, 0, tabs[0].area.Min.X-c.Bounds().Min.X-1, 1)
	}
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

// A tab is a view's label in the header, and where it is on the screen.
type tab struct {
	view  model.View
	label string
	area  image.Rectangle
}

// tabForms returns the ways to label a view that is not on show, the fullest
// first: by its number and title, by one of the two, or not at all.
func tabForms() []string { return []string{" %[1]d %[2]s ", " %[2]s ", " %[1]d", ""} }

// tabLabels returns the tabs in the first form that fits the room, or else the last, and their width.
func tabLabels(c screen.Canvas, room int, current model.View, forms []string) (tabs []tab, width int) {
	for _, form := range forms {
		tabs, width = nil, 0
		for _, v := range view.All() {
			layout := form
			if v.ID == current {
				layout = " [%[1]d %[2]s]" + form[len(strings.TrimRight(form, " ")):]
			}
			if layout != "" {
				label := fmt.Sprintf(layout, int(v.ID)+1, v.Title)
				tabs, width = append(tabs, tab{view: v.ID, label: label}), width+c.Width(label)
			}
		}
		if width <= room {
			break
		}
	}
	return tabs, width
}

// drawTabs draws the tabs at the right, unless they would crowd out the heading.
func drawTabs(c screen.Canvas, room int, current model.View) []tab {
	tabs, width := tabLabels(c, room, current, tabForms())
	if width > c.W/3 && width > room {
		return nil
	}
	x := c.W - width
	for i, t := range tabs {
		style := screen.In(figure.Muted)
		if t.view == current {
			style = screen.Strong(figure.Fit)
		}
		tabs[i].area = c.Part(x, 0, c.Width(t.label), 1).Bounds()
		x = c.Text(x, 0, t.label, style)
	}
	return tabs
}
