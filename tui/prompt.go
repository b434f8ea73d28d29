package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// A prompt reads a value for one flag.
type prompt struct {
	field
	flag, label, example string
}

// ask returns the action that opens a prompt.
func ask(flag, label, example string) func(*Explorer, view.State) {
	return func(x *Explorer, _ view.State) { x.overlay = &prompt{newField(), flag, label, example} }
}

func (p *prompt) press(x *Explorer, msg tea.KeyMsg) {
	if msg.Type != tea.KeyEnter {
		p.field.press(msg)
		return
	}
	x.overlay = nil
	if strings.TrimSpace(p.Value()) == "" {
		return
	}
	held, _ := x.exploration.Held()
	if s, err := held.With(p.flag, p.Value()); err != nil {
		x.warn(err.Error())
	} else {
		x.set(s)
	}
}

func (p *prompt) draw(c screen.Canvas) {
	line := c.Row(c.H - 1)
	line.Fill(' ', screen.Style{})
	p.field.draw(line, p.label+" = ", p.example+"; enter sets it, esc cancels")
}
