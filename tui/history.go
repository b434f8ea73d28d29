package tui

import (
	"reflect"

	"regpath/model"
	"regpath/tui/internal/action"
	"regpath/tui/internal/view"
)

const longestHistory = 200

// history holds the settings to step back through. A run of one action, such as a held key, is one step.
type history struct {
	steps []model.Settings
	// action is the one in hand, and recorded whether its run has left a step.
	action   action.Name
	recorded bool
}

func (h *history) begin(name action.Name) {
	if name != h.action {
		h.action, h.recorded = name, false
	}
}

func (h *history) record(before model.Settings) {
	if !h.recorded {
		h.steps, h.recorded = append(h.steps[max(len(h.steps)-longestHistory, 0):], before), true
	}
}

// held returns the settings with the width fixed where it stands.
func (x *Explorer) held() model.Settings {
	s, _ := x.exploration.Held()
	return s
}

// set is how every action changes the settings.
func (x *Explorer) set(s model.Settings) {
	if err := s.Check(); err != nil {
		x.warn(err.Error())
		return
	}
	before := x.exploration.Settings()
	if x.steered() && !reflect.DeepEqual(withLook(s, before), before) {
		x.say(steeredHint)
		return
	}
	if !reflect.DeepEqual(s, before) {
		x.history.record(before)
	}
	if _, fixed := s.Width.Value(); fixed && x.exploration.Searching() && s.Data == before.Data {
		x.say("the search has stopped; press a to choose the width, or W to learn the kernel")
	}
	x.exploration.Set(s)
}

func (x *Explorer) undo(s view.State) {
	for n := len(x.history.steps); n > 0; n-- {
		last := x.history.steps[n-1]
		x.history.steps = x.history.steps[:n-1]
		if !reflect.DeepEqual(last, s.Settings) { // equal after a change that failed
			x.exploration.Set(last)
			return
		}
	}
	x.say("nothing to undo")
}
