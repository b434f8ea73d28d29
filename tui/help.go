package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// help lists the keys that work in a view, says what the view shows, and gives every remark in full.
type help struct {
	view     view.View
	bindings []binding
	remarks  []figure.Cell
	// scroll is the first line in sight; last is the greatest it can be at the size last drawn.
	scroll, last int
}

func (x *Explorer) openHelp(s view.State) {
	x.overlay = &help{view: view.Find(s.Settings.View), bindings: active(x.keymap, s.Settings.View), remarks: view.Remarks(s)}
}

func (h *help) press(x *Explorer, msg tea.KeyMsg) {
	switch key := msg.String(); {
	case h.last > 0 && (key == "down" || key == "j"):
		h.scroll = min(h.scroll+1, h.last)
	case h.last > 0 && (key == "up" || key == "k"):
		h.scroll = max(h.scroll-1, 0)
	default:
		x.overlay = nil
	}
}

func (h *help) draw(c screen.Canvas) {
	const columnWidth = 37
	columns := min(max((c.W-4)/columnWidth, 1), 3)
	width := min(columns*columnWidth, c.W-4)

	var prose []figure.Cell
	for _, paragraph := range append([]figure.Cell{{}, {Text: h.view.About}}, h.remarks...) {
		for _, line := range c.Wrap(paragraph.Text, width) {
			prose = append(prose, figure.Cell{Text: line, Role: paragraph.Role})
		}
	}
	keyLines := (len(h.bindings) + columns - 1) / columns
	box := drawBox(c, "Help: "+h.view.Title, width, keyLines+len(prose))
	h.last = max(keyLines+len(prose)-box.H, 0)
	h.scroll = min(h.scroll, h.last)

	for i, b := range h.bindings {
		line := box.Row(i%keyLines-h.scroll).Part(i/keyLines*columnWidth, 0, columnWidth-1, 1)
		x := line.Text(0, 0, b.Help().Key, screen.Strong(figure.Fit))
		line.Text(max(x+1, 6), 0, b.Help().Desc, screen.Style{})
	}
	for i, line := range prose {
		box.Row(keyLines+i-h.scroll).Text(0, 0, line.Text, screen.In(max(line.Role, figure.Muted)))
	}
	if h.scroll < h.last {
		box.TextRight(box.W, box.H-1, " ↓ more", screen.Strong(figure.Fit))
	}
}
