package server

import (
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/tui"
)

// News from the background waits this long for more news, or for a key, to be drawn with.
const leastGather, mostGather = 35 * time.Millisecond, 250 * time.Millisecond

// A redrawer saves frames, which are most of what a visitor costs. Bubble Tea draws one after every
// message, and a key is followed by several from the explorer's own jobs and timers. The redrawer
// delivers those at once but draws them together. Keys, a presenter's too, are drawn without delay.
type redrawer struct {
	// behind is whether the model has changed since it was drawn, and due whether a redraw is on its way.
	behind, due bool
}

type redraw struct{}

// filter is for [tea.WithFilter]. It relies on a batch of commands being run without a frame.
func (r *redrawer) filter(m tea.Model, msg tea.Msg) tea.Msg {
	switch msg.(type) {
	case nil:
		return nil
	case tea.KeyMsg, tea.MouseMsg, tea.WindowSizeMsg, tui.ClassNews:
		r.behind = false
		return msg
	case redraw:
		behind := r.behind
		*r = (redrawer{})
		if !behind {
			return nil
		}
		return msg
	}
	if packageOf(msg) != packageOf(m) {
		return msg
	}
	_, next := m.Update(msg) // an explorer changes in place
	commands := tea.BatchMsg{next}
	if !r.due {
		commands = append(commands, gather)
	}
	r.behind, r.due = true, true
	return commands
}

// gather waits for a redraw. To wake late means that the cores are busy, and then it waits longer, to leave them to keys.
func gather() tea.Msg {
	start := time.Now()
	time.Sleep(leastGather)
	late := time.Since(start) - leastGather
	time.Sleep(min(20*late, mostGather-leastGather))
	return redraw{}
}

func packageOf(value any) string {
	t := reflect.TypeOf(value)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.PkgPath()
}
