package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// A tour leads through a list of live states. Every other key works meanwhile.
type tour struct {
	steps []lesson
	at    int
	// before is the settings to go back to if the tour is left early.
	before model.Settings
}

// StartTour opens the guided tour at its first step.
func (x *Explorer) StartTour() {
	x.tour = &tour{steps: lessons(), before: x.exploration.Settings()}
	x.tour.goTo(x, 0)
}

func (x *Explorer) openTour(view.State) { x.StartTour() }

func (t *tour) goTo(x *Explorer, step int) {
	t.at = step
	s, err := t.steps[step].settings()
	if err != nil {
		x.warn(err.Error())
		return
	}
	now := x.exploration.Settings()
	s.Theme, s.Charset = now.Theme, now.Charset
	x.history = history{} // undo stays within a step
	x.exploration.Set(s)
}

// press acts on the tour's own keys, and reports whether this was one.
func (t *tour) press(x *Explorer, msg tea.KeyMsg) bool {
	switch {
	case msg.Type == tea.KeyEnter && t.at == len(t.steps)-1:
		x.tour = nil
	case msg.Type == tea.KeyEnter:
		t.goTo(x, t.at+1)
	case msg.Type == tea.KeyBackspace:
		t.goTo(x, max(t.at-1, 0))
	case msg.Type == tea.KeyEsc:
		x.tour = nil
		x.set(t.before)
	default:
		return false
	}
	return true
}

// draw puts the step's words at the foot of c, and returns what they leave of the body.
func (t *tour) draw(c, body screen.Canvas) screen.Canvas {
	step := t.steps[t.at]
	lines := c.Wrap(step.words, min(c.W, 100))
	top := max(c.H-len(lines)-1, 0)

	x := c.Text(0, top, fmt.Sprintf("%d/%d %s", t.at+1, len(t.steps), step.title), screen.Strong(figure.Score))
	x = c.Text(x+2, top, step.try, screen.Strong(figure.Fit))
	for _, keys := range []string{"enter next  backspace back  esc leave", "enter next  esc leave", "enter next"} {
		if x+2+c.Width(keys) <= c.W {
			c.TextRight(c.W, top, keys, screen.In(figure.Muted))
			break
		}
	}
	for i, line := range lines {
		c.Text(0, top+1+i, line, screen.Style{})
	}
	first := body.Bounds().Min.Y
	return c.Part(0, first, c.W, top-first-min(c.H/28, 1))
}
