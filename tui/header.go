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
	var tabs []tab
	if _, full := tabLabels(c, c.W, current); c.H > 1 && x+c.Width(strings.Join(heading, separator))+2+full > c.W {
		tabs = drawTabs(c.Row(1), c.W, current)
	} else if tabs = drawTabs(c, c.W-x-c.Width(strings.Join(heading[:min(len(heading), 2)], separator))-2, current); tabs != nil {
		c = c.Part(0, 0, tabs[0].area.Min.X-c.Bounds().Min.X-1, 1)
	}
	for i, phrase := range heading {
		switch {
		case i == 0:
			x = c.Text(x, 0, phrase, screen.Strong(figure.Plain))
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

// tabLabels returns the tabs in the fullest form that fits the room, and their width.
func tabLabels(c screen.Canvas, room int, current model.View) (tabs []tab, width int) {
	// The other views show their number and title, or one of the two, or nothing.
	for _, form := range []string{" %[1]d %[2]s ", " %[2]s ", " %[1]d ", " %[1]d", ""} {
		tabs, width = nil, 0
		for _, v := range view.All() {
			layout := form
			if v.ID == current {
				layout = "[%[1]d %[2]s]"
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
	tabs, width := tabLabels(c, room, current)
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
