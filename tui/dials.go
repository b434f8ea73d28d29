package tui

import (
	"regpath/model"
	"regpath/tui/internal/view"
)

// This file holds the actions that change the fit.

func (x *Explorer) stepGamma(s view.State, step int) { x.moveGamma(s, step > 0, false) }

func (x *Explorer) stepDecade(s view.State, step int) { x.moveGamma(s, step > 0, true) }

func (x *Explorer) moveGamma(s view.State, up, decade bool) {
	next := x.exploration.StepGamma(up, decade)
	x.set(next)
	switch {
	case next.Gamma != model.Fixed(s.Gamma) || s.Gamma == 0:
	case up:
		x.say("γ is at the top of its range: the fit is as flat as it gets")
	default:
		x.say("γ is at the foot of its range; press 0 for γ = 0")
	}
}

func (x *Explorer) stepWidth(s view.State, step int) {
	next := x.exploration.StepWidth(step)
	x.set(next)
	if next.Width == s.Settings.Width && !s.Stale {
		x.say("the width is at the end of its range; press w to type one")
	}
}

func (x *Explorer) chooseDials(s view.State) {
	s.Settings.Width, s.Settings.Gamma = model.Searched(), model.Dial{}
	x.set(s.Settings)
}

func (x *Explorer) toggleZero(view.State) {
	s, ok := x.exploration.Held()
	if !ok {
		return
	}
	if s.Gamma == model.Fixed(0) {
		s.Gamma = x.lastGamma
	} else {
		x.lastGamma, s.Gamma = s.Gamma, model.Fixed(0)
	}
	x.set(s)
}

// togglePin pins the fit on show, or takes the pin away.
func (x *Explorer) togglePin(state view.State) {
	s, ok := x.exploration.Held()
	if !ok {
		return
	}
	pin := model.Pin{Width: state.Solution.Width, Gamma: state.Gamma}
	if s.Pin == (model.Pin{}) {
		x.say("pinned: move γ or the width to compare, and press p again to unpin")
	} else {
		pin = model.Pin{}
	}
	s.Pin = pin
	x.set(s)
}
