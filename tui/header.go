package tui

import (
	"strconv"
	"strings"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

const separator = " · "

// drawHeader draws the program's name, what is fitted, and the tabs.
func drawHeader(c screen.Canvas, heading []string, current model.View) {
	x := c.Text(0, 0, "regpath", screen.Strong(figure.Fit)) + 2
	essential := c.Width(strings.Join(heading[:min(len(heading), 2)], separator))
	c = c.Part(0, 0, drawTabs(c, c.W-x-essential-2, current)-2, 1)
	for i, phrase := range heading {
		switch {
		case i == 0:
			x = c.Text(x, 0, phrase, screen.Strong(figure.Plain))
		case x+c.Width(separator+phrase) <= c.W:
			x = c.Text(x, 0, separator+phrase, screen.In(figure.Muted))
		}
	}
}

// A tab is a view's label in the header.
type tab struct {
	label   string
	current bool
}

// drawTabs draws the tabs at the right in the fullest form that fits the room,
// and returns the column where they start.
func drawTabs(c screen.Canvas, room int, current model.View) int {
	var tabs []tab
	width := 0
	for _, form := range []struct{ others, titles bool }{{true, true}, {true, false}, {false, false}} {
		tabs, width = nil, 0
		for _, v := range view.All() {
			label := strconv.Itoa(int(v.ID) + 1)
			switch {
			case v.ID == current:
				label = "[" + label + " " + v.Title + "]"
			case form.titles:
				label = " " + label + " " + v.Title + " "
			case form.others:
				label = " " + label
			default:
				continue
			}
			tabs, width = append(tabs, tab{label, v.ID == current}), width+c.Width(label)
		}
		if width <= room {
			break
		}
	}
	if width > c.W/3 && width > room {
		return c.W + 2
	}
	x := c.W - width
	for _, t := range tabs {
		style := screen.In(figure.Muted)
		if t.current {
			style = screen.Strong(figure.Fit)
		}
		x = c.Text(x, 0, t.label, style)
	}
	return c.W - width
}
