package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// help lists the keys that work in a view, says what the view shows, and gives every remark in full.
type help struct {
	view    view.View
	actions actions
	remarks []figure.Cell
	// scroll is the first line in sight; last is the greatest it can be at the size last drawn.
	scroll, last int
}

func (x *Explorer) openHelp(s view.State) {
	x.overlay = &help{view: view.Find(s.Settings.View), actions: x.actions.In(s.Settings.View), remarks: view.Remarks(s)}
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

	wrapped := func(paragraphs ...figure.Cell) (lines []figure.Cell) {
		for _, paragraph := range paragraphs {
			for _, line := range c.Wrap(paragraph.Text, width) {
				lines = append(lines, figure.Cell{Text: line, Role: max(paragraph.Role, figure.Muted)})
			}
		}
		return lines
	}
	// The remarks come first, since the screen sends the reader here for them.
	remarks, about := wrapped(h.remarks...), wrapped(figure.Cell{}, figure.Cell{Text: h.view.About})
	if len(remarks) > 0 {
		remarks = append(remarks, figure.Cell{})
	}
	keyLines := (len(h.actions) + columns - 1) / columns
	prose := slices.Concat(remarks, make([]figure.Cell, keyLines), about)
	box := drawBox(c, "Help: "+h.view.Title, width, len(prose))
	h.last = max(len(prose)-box.H, 0)
	h.scroll = min(h.scroll, h.last)

	for i, line := range prose {
		box.Row(i-h.scroll).Text(0, 0, line.Text, screen.In(line.Role))
	}
	for i, a := range h.actions {
		line := box.Row(len(remarks)+i%keyLines-h.scroll).Part(i/keyLines*columnWidth, 0, columnWidth-1, 1)
		x := line.Text(0, 0, a.Label, screen.Strong(figure.Fit))
		line.Text(max(x+1, 6), 0, a.Help, screen.Style{})
	}
	if h.scroll < h.last {
		box.TextRight(box.W, box.H-1, " ↓ more", screen.Strong(figure.Fit))
	}
}
