package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// A tour is a lesson under way. Every other key works meanwhile.
type tour struct {
	place
	// before is the settings to go back to if the tour is left early, or nil to stay.
	before *model.Settings
}

// A place is a step of a lesson, counted from 0.
type place struct {
	lesson *Lesson
	at     int
}

func (p place) step() lessonStep { return p.lesson.steps[p.at] }

// openTour opens the guided tour at its first step.
func (x *Explorer) openTour(view.State) {
	lesson, err := BuiltinLesson("")
	if err != nil {
		x.warn(err.Error())
		return
	}
	before := x.exploration.Settings()
	x.tour = &tour{place{lesson: cmp.Or(x.lesson, lesson)}, &before}
	x.tour.goTo(x, 0)
}

// Teach puts the explorer at a step of a lesson, counted from 1. It leaves the
// settings as they are, so the exploration should have been opened on [Lesson.Settings].
func (x *Explorer) Teach(l *Lesson, step int) {
	x.lesson, x.tour = l, &tour{place: place{l, min(max(step, 1), len(l.steps)) - 1}}
}

// Args returns the arguments of the quit line. In a lesson they name its step, and then the state if that has moved on.
func (x *Explorer) Args() []string {
	if x.tour == nil {
		return x.exploration.Args()
	}
	args, now := []string{"tour"}, x.exploration.Settings()
	if name := x.tour.lesson.name; name != "" {
		args = append(args, name)
	}
	args = append(args, "--step", strconv.Itoa(x.tour.at+1))
	args = append(args, withLook(model.Settings{}, now).Args()...)
	if slices.Equal(withLook(x.tour.step().settings, now).Args(), now.Args()) {
		return args
	}
	return slices.Concat(args, []string{"--"}, withLook(x.held(), model.Settings{}).Args())
}

// withLook returns s in the colours and the characters of other settings.
func withLook(s, of model.Settings) model.Settings {
	s.Theme, s.Charset = of.Theme, of.Charset
	return s
}

func (t *tour) goTo(x *Explorer, step int) {
	t.at = step
	x.history = history{} // undo stays within a step
	x.exploration.Set(withLook(t.step().settings, x.exploration.Settings()))
}

// press acts on the tour's own keys, and reports whether this was one.
func (t *tour) press(x *Explorer, msg tea.KeyMsg) bool {
	switch {
	case msg.Type == tea.KeyEnter && t.at == len(t.lesson.steps)-1:
		x.tour = nil
	case msg.Type == tea.KeyEnter:
		t.goTo(x, t.at+1)
	case msg.Type == tea.KeyBackspace:
		t.goTo(x, max(t.at-1, 0))
	case msg.Type == tea.KeyEsc:
		x.tour = nil
		if t.before != nil {
			x.set(withLook(*t.before, x.exploration.Settings()))
		}
	default:
		return false
	}
	return true
}

// draw puts the step's words at the foot of c, with its keys if they work, and returns what that leaves of the body.
func (t *tour) draw(c, body screen.Canvas, keyed bool) screen.Canvas {
	step := t.step()
	var lines []string
	if step.text != "" {
		lines = c.Wrap(step.text, min(c.W, 100))
	}
	top := max(c.H-len(lines)-1, 0)

	x := c.Text(0, top, fmt.Sprintf("%d/%d %s", t.at+1, len(t.lesson.steps), step.title), screen.Strong(figure.Score))
	if keyed && step.key != "" {
		x = c.Text(x+2, top, "try "+step.key, screen.Strong(figure.Fit))
		x = c.Text(x+1, top, step.try, screen.In(figure.Fit))
	}
	for _, keys := range []string{"enter next  backspace back  esc leave", "enter next  esc leave", "enter next"} {
		if keyed && x+2+c.Width(keys) <= c.W {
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

// withoutText drops a page's own explanation, and the small charts beside it: a lesson's text stands in for them.
// A page that has no picture of its own still says why.
func withoutText(page figure.Page) figure.Page {
	if page.Absent == "" && slices.ContainsFunc(page.Strip, figure.IsProse) {
		page.Strip = nil
	}
	return page
}
