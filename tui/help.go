package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/tui/internal/action"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// help gives the dozen keys that matter in a view, what the view shows, and every remark in full. The palette has the other keys.
type help struct {
	view    view.View
	groups  []keyGroup
	remarks []figure.Cell
	// scroll is the first line in sight; last is the greatest it can be at the size last drawn.
	scroll, last int
}

type keyGroup struct {
	title string
	keys  actions
}

func (x *Explorer) openHelp(s view.State) {
	const mostOwn = 4
	suited := x.suited()
	named := func(names ...action.Name) (found actions) {
		for _, name := range names {
			if a, ok := suited.Named(name); ok {
				found = append(found, a)
			}
		}
		return found
	}
	own := slices.DeleteFunc(slices.Clone(suited), func(a action.Action[*Explorer]) bool { return a.Hint == "" || !a.Local() && a.Name != "rule" })
	own = append(own, named("forecast", "parts", "along", "zoom", "band")...)
	x.overlay = &help{view: view.Find(s.Settings.View), remarks: view.Remarks(s), groups: []keyGroup{
		{"Change the fit", named("gamma", "width", "choose", "undo", "kernel", "objective")},
		{"In this view", own[:min(len(own), mostOwn)]},
		{"Go further", named(wanderAction, followAction, "tab", "enlarge-panel", "tour", paletteAction)},
	}}
}

func (h *help) press(x *Explorer, msg tea.KeyMsg) {
	switch key := msg.String(); {
	case h.last > 0 && (key == "down" || key == "j"):
		h.scroll = min(h.scroll+1, h.last)
	case h.last > 0 && (key == "up" || key == "k"):
		h.scroll = max(h.scroll-1, 0)
	case key == ":":
		x.overlay = nil
		x.dispatch(msg)
	default:
		x.overlay = nil
	}
}

func (h *help) draw(c screen.Canvas) {
	const leastColumn, widestColumn = 37, 42
	columns := min(max((c.W-4)/leastColumn, 1), 2)
	width := min(columns*widestColumn, c.W-4)

	var lines []func(screen.Canvas)
	say := func(text string, style screen.Style) {
		lines = append(lines, func(row screen.Canvas) { row.Text(0, 0, text, style) })
	}
	for _, group := range h.groups {
		if len(group.keys) > 0 {
			say(group.title, screen.Strong(figure.Plain))
			lines = append(lines, keyLines(c, group.keys, columns)...)
		}
	}
	for _, paragraphs := range [][]figure.Cell{h.remarks, {{Text: h.view.About}}} {
		if len(paragraphs) > 0 {
			say("", screen.Style{})
		}
		for _, paragraph := range paragraphs {
			for _, line := range c.Wrap(paragraph.Text, width) {
				say(line, screen.In(max(paragraph.Role, figure.Muted)))
			}
		}
	}

	box := drawBox(c, "Help: "+h.view.Title, width, len(lines))
	h.last = max(len(lines)-box.H, 0)
	h.scroll = min(h.scroll, h.last)
	for y, line := range lines[h.scroll:min(h.scroll+max(box.H, 0), len(lines))] {
		line(box.Row(y))
	}
	if h.scroll < h.last {
		markMore(c, box, "↓ more")
	}
}

// markMore writes, on the lower border of a box, what lies below it.
func markMore(c, box screen.Canvas, mark string) {
	foot := box.Bounds().Max.Sub(c.Bounds().Min)
	c.TextRight(foot.X, foot.Y, " "+mark+" ", screen.Strong(figure.Fit))
}

// keyLines lays actions out down columns, each with room for the widest of its keys.
func keyLines(c screen.Canvas, table actions, columns int) (lines []func(screen.Canvas)) {
	height := (len(table) + columns - 1) / columns
	indents := make([]int, columns)
	for i, a := range table {
		indents[i/height] = max(indents[i/height], c.Width(a.Label)+1, 4)
	}
	for y := range height {
		lines = append(lines, func(row screen.Canvas) {
			width := (row.W + 1) / columns
			for i := y; i < len(table); i += height {
				cell := row.Part(i/height*width, 0, row.W-i/height*width, 1)
				if i+height < len(table) {
					cell = cell.Part(0, 0, width-1, 1)
				}
				cell.Text(0, 0, table[i].Label, screen.Strong(figure.Fit))
				cell.Text(indents[i/height], 0, table[i].Summary(), screen.Style{})
			}
		})
	}
	return lines
}
