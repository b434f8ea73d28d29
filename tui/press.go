package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/tui/internal/action"
	"regpath/tui/internal/view"
)

// mostTypedAhead is how many keys are kept while there is nothing for them to act on.
const mostTypedAhead = 64

// splitBurst undoes the merging of letters that were typed fast. A paste stays whole.
func splitBurst(msg tea.KeyMsg) []tea.KeyMsg {
	if msg.Type != tea.KeyRunes || msg.Paste {
		return []tea.KeyMsg{msg}
	}
	keys := make([]tea.KeyMsg, len(msg.Runes))
	for i := range keys {
		keys[i] = tea.KeyMsg{Type: tea.KeyRunes, Runes: msg.Runes[i : i+1], Alt: msg.Alt}
	}
	return keys
}

// press acts on one key.
func (x *Explorer) press(msg tea.KeyMsg) {
	x.say("")
	if x.player.stop() && msg.Type == tea.KeySpace {
		return
	}
	if msg.Type == tea.KeyCtrlC || msg.String() == "q" && x.overlay == nil && !x.typingAhead() {
		x.leave(msg.Type == tea.KeyCtrlC)
		return
	}
	x.leaving = false
	switch {
	case msg.Type == tea.KeyCtrlZ && x.painter.terminal.Suspend:
		x.order(suspend())
	case msg.Type == tea.KeyCtrlZ:
		x.say("there is no shell here to suspend to; q quits")
	case x.typedAhead != nil:
		x.putOff(msg)
	case x.overlay != nil && msg.Type == tea.KeyEsc:
		x.overlay = nil
	case x.overlay != nil:
		x.overlay.press(x, msg)
	case x.tour == nil || x.steered() || !x.tour.press(x, msg):
		x.dispatch(msg)
	}
}

func (x *Explorer) dispatch(msg tea.KeyMsg) {
	_, current := x.exploration.Held()
	a, key, ok := x.actions.In(x.exploration.Settings().View).ForKey(msg.String())
	switch {
	case x.steered() && !ownAction(a) && a.Name != paletteAction:
		x.say(steeredHint)
	case !ok:
	case a.Name == wanderAction, a.Name == followAction: // which need no picture
		a.Do(x, key)
	case a.Local() && current && x.viewLacks() != nil:
		x.say(x.viewLacks().Error())
	case current || a.Prompt && x.exploration.State() != nil:
		x.history.begin(a.Name)
		a.Do(x, key)
	default:
		x.putOff(msg)
	}
}

// viewLacks says why the view cannot show the fit.
func (x *Explorer) viewLacks() error {
	if s, ready := view.StateOf(x.exploration); ready {
		return view.Find(s.Settings.View).Lacks(s)
	}
	return nil
}

// suited returns the actions that are worth naming in the view on show. One that refuses the fit has none of its own.
func (x *Explorer) suited() actions {
	refuses := x.viewLacks() != nil
	return slices.DeleteFunc(x.offered().In(x.exploration.Settings().View), func(a action.Action[*Explorer]) bool {
		return refuses && a.Local() || a.Suits != nil && !a.Suits(x)
	})
}

func (x *Explorer) putOff(msg tea.KeyMsg) {
	if len(x.typedAhead) < mostTypedAhead {
		x.typedAhead = append(x.typedAhead, msg)
	}
}

// takingText names the actions that open a line to type in.
var takingText = []action.Name{
	paletteAction, "type-gamma", "type-width", "type-df", "kernel", "objective", "holdout",
	"missing", "where", "with", "dataset", "open", "export", "save",
}

// typingAhead reports whether the keys that were put off leave a line open, in which a q is only a letter.
func (x *Explorer) typingAhead() (open bool) {
	active := x.actions.In(x.exploration.Settings().View)
	for _, msg := range x.typedAhead {
		a, _, _ := active.ForKey(msg.String())
		open = msg.Type != tea.KeyEnter && msg.Type != tea.KeyEsc && (open || slices.Contains(takingText, a.Name))
	}
	return open
}

// catchUp acts on the keys that were put off, once the data that they were meant for is on show.
func (x *Explorer) catchUp() {
	if _, current := x.exploration.Held(); current {
		keys := x.typedAhead
		x.typedAhead = nil
		for _, msg := range keys {
			x.press(msg)
		}
	}
}
