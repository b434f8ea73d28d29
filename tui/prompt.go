package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

// A prompt reads one line.
type prompt struct {
	field
	label, hint string
	use         func(typed string)
	// blank is whether an empty line is an answer, and offered whether the text is a suggestion, which typing replaces.
	blank, offered bool
	// fault is what was wrong with the last answer.
	fault string
}

// ask returns the action that prompts for the value of a flag, and leaves the width where it is.
func ask(flag, label, hint string) func(*Explorer, view.State) {
	return askFrom(flag, label, hint, func(held model.Settings) model.Settings { return held })
}

// askAfresh is ask for a flag that changes the rows. The dials are chosen
// again: a width that was tuned on held-out rows would flatter their error.
func askAfresh(flag, label, hint string) func(*Explorer, view.State) {
	return askFrom(flag, label, hint, afresh)
}

func afresh(held model.Settings) model.Settings {
	if held.Learned() {
		held = held.Unlearned()
		held.Auto = model.AutoOn
		return held
	}
	held.Width, held.Frame = model.Searched(), analysis.Frame{}
	return held.WithGamma(model.Dial{})
}

func askFrom(flag, label, hint string, start func(model.Settings) model.Settings) func(*Explorer, view.State) {
	return func(x *Explorer, _ view.State) {
		x.overlay = &prompt{field: newField(), label: label + " = ", hint: hint, use: func(typed string) {
			if s, err := start(x.held()).With(flag, typed); err != nil {
				x.warn(err.Error())
			} else {
				if flag == "holdout" && s.Holdout == (data.Holdout{}) {
					s.Group = nil // which alone would still hold rows out
				}
				x.set(s)
			}
		}}
	}
}

func (p *prompt) press(x *Explorer, msg tea.KeyMsg) {
	if msg.Type != tea.KeyEnter {
		if p.offered && msg.Type == tea.KeyRunes {
			p.SetValue("")
		}
		p.offered = false
		p.field.press(msg)
		return
	}
	x.overlay = nil
	if typed := strings.TrimSpace(p.Value()); typed != "" || p.blank {
		p.use(typed)
	}
}

func (p *prompt) draw(c screen.Canvas) {
	if p.fault != "" {
		drawMessage(c.Part(0, 0, c.W, c.H-1), figure.Cell{Text: p.fault, Role: figure.Warning})
	}
	line := c.Row(c.H - 1)
	line.Fill(' ', screen.Style{})
	p.field.draw(line, p.label, p.hint+"; enter confirms, esc cancels")
}
