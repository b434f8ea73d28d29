package tui

import (
	"cmp"

	"regpath/model"
	"regpath/tui/internal/chart"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// The largest frame that is drawn. A larger window is left blank beyond it.
const (
	MaxWidth  = 1000
	MaxHeight = 500
)

// Frame returns the state of an exploration that [Finish] has completed, as so many lines of text.
func Frame(e *model.Exploration, t Terminal, width, height int) string {
	return newPainter(t).frame(e, width, height, live{})
}

// A painter draws frames for one terminal.
type painter struct {
	watcher
	terminal Terminal
	theme    *screen.Theme
	// charts and tabs know where the parts of the last frame are.
	charts chart.Renderer
	tabs   []tab
}

func newPainter(t Terminal) *painter {
	return &painter{terminal: t, theme: screen.NewTheme(t.Renderer)}
}

// live is what an interactive frame has beyond the state of the exploration.
// A still frame leaves out keys and timings, so it is the same on every run.
type live struct {
	message figure.Cell
	overlay overlay
	actions actions
	tour    *tour
	// role is the explorer's part in a class, and steered whether the presenter has its keys.
	role    figure.Cell
	steered bool
	// opening is whether no key has been pressed yet.
	opening bool
	// waited counts the beats that the work in hand has taken.
	waited int
}

func (l live) interactive() bool { return l.actions != nil }

func (p *painter) dark(s model.Settings) bool {
	return s.Theme == model.Dark || s.Theme == model.AutoTheme && p.terminal.Dark
}

func (p *painter) ascii(s model.Settings) bool {
	return s.Charset == model.ASCII || s.Charset == model.AutoCharset && p.terminal.ASCII
}

// frame lays the screen out: a header, the view, a line for remarks and a status line.
// In a low window, a remark takes the status line's place.
func (p *painter) frame(e *model.Exploration, width, height int, l live) string {
	const leastWithRemarks = 16
	settings := e.Settings()
	p.theme.Dark, p.theme.ASCII = p.dark(settings), p.ascii(settings)
	whole := screen.New(p.theme, min(width, MaxWidth), min(height, MaxHeight))
	c := whole.Part(1, 0, whole.W-2, whole.H)

	state, ready := view.StateOf(e)
	current := view.Find(settings.View)
	air := min(c.H/32, 1)
	header, body := c.Part(0, 0, c.W, 2), c.Part(0, 2+air, c.W, c.H-4-2*air)
	remarks, status := c.Row(c.H-2), c.Row(c.H-1)
	if c.H < leastWithRemarks {
		header, body, remarks = c.Row(0), c.Part(0, 1, c.W, c.H-2), status
	}

	if l.tour != nil {
		body = l.tour.draw(c.Part(0, 0, c.W, c.H-1), body, !l.steered)
	}

	var heading []string
	var page figure.Page
	if ready {
		heading, page = view.Heading(state), p.pageOf(state)
	}
	if l.tour != nil {
		page = withoutText(page)
	}
	p.charts.Page(body, page)
	p.tabs = drawHeader(header, heading, current.ID)
	drawStatus(status, e, state, l)
	switch {
	case l.message.Text != "" && l.tour != nil && c.Width(l.message.Text) <= c.W:
		drawMessage(status, l.message) // and leave the lesson whole
	case l.message.Text != "":
		drawMessage(c.Part(0, 0, c.W, remarks.Bounds().Max.Y), l.message)
	case ready && c.H >= leastWithRemarks && l.tour == nil:
		drawFoot(remarks, current.ID, view.Remarks(state), cmp.Or(page.Hint, current.Hint))
	}
	if l.overlay != nil {
		l.overlay.draw(c.Part(0, 0, c.W, max(c.H-1, 1)))
	}
	return whole.String()
}
