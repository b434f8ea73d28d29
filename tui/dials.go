package tui

import (
	"cmp"
	"slices"

	"regpath/model"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/view"
)

// This file holds the actions that change the fit.

func (x *Explorer) stepGamma(s view.State, step int) { x.moveGamma(s, step > 0, false) }

func (x *Explorer) stepDecade(s view.State, step int) { x.moveGamma(s, step > 0, true) }

func (x *Explorer) moveGamma(s view.State, up, decade bool) {
	next := x.exploration.StepGamma(up, decade)
	x.set(next)
	switch {
	case next.Gamma != s.Settings.Gamma || next.Gamma == model.Fixed(0):
	case up:
		x.say("γ is at the top of its range; press g to type a larger one")
	case s.Method.Spectral() && s.Kernel.HasWidth() && s.DF < 0.9*float64(s.Data.Rows()):
		x.say("γ is at the bottom of its range; for a closer fit, press ↓ to narrow the width")
	default:
		x.say("γ is at the bottom of its range; press 0 for γ = 0")
	}
}

func (x *Explorer) stepWidth(s view.State, step int) {
	next := x.exploration.StepWidth(step)
	x.set(next)
	if !next.Kernel.HasWidth() {
		x.say("this kernel has no width")
	} else if next.Width == s.Settings.Width && !s.Stale {
		x.say("the width is at the end of its range; press w to type one")
	}
}

func (x *Explorer) chooseDials(s view.State) {
	s.Settings.Width = model.Searched()
	x.set(s.Settings.WithGamma(model.Dial{}))
}

func (x *Explorer) toggleZero(view.State) {
	s := x.held()
	if s.Gamma == model.Fixed(0) {
		s.Gamma, s.DF = x.beforeZero.Gamma, x.beforeZero.DF
	} else {
		x.beforeZero, s = s, s.WithGamma(model.Fixed(0))
	}
	x.set(s)
}

// stepSelector moves γ to the next rule's pick. Away from a pick, it first goes back to the present rule's.
func (x *Explorer) stepSelector(state view.State, step int) {
	s := x.held()
	if simplest := state.Scores.Simplest; simplest > 0 { // the lasso has two picks
		if s = s.WithGamma(model.Dial{}); state.Chosen() {
			s.Gamma = model.Fixed(simplest)
		}
		x.set(s)
		return
	}
	selectors := solver.Selectors()
	if state.Chosen() || state.Stale {
		s.Select = selectors[wrap(slices.Index(selectors, s.Select)+step, len(selectors))]
	}
	x.set(s.WithGamma(model.Dial{}))
}

func (x *Explorer) stepFilter(_ view.State, step int) {
	filters := solver.Filters()
	x.useFilter(filters[wrap(slices.Index(filters, x.held().Filter)+step, len(filters))])
}

func (x *Explorer) useFilter(filter solver.Filter) {
	s := x.held()
	s.Filter = filter
	x.say(s.Filter.String() + ": " + s.Filter.Definition())
	x.set(s)
}

func (x *Explorer) toggleIntercept(state view.State) {
	s := x.held()
	if state.Data.Forward != nil {
		s.Intercept, s.NoIntercept = !s.Intercept, s.Intercept
		x.say(map[bool]string{false: "no intercept: f alone must explain the data", true: "with an intercept: a constant baseline is fitted beside f"}[s.Intercept])
		x.set(s)
		return
	}
	s.Intercept, s.NoIntercept = false, !s.NoIntercept
	x.say(map[bool]string{true: "no intercept: the fit shrinks towards 0", false: "with an intercept: the fit shrinks towards the mean"}[s.NoIntercept])
	x.set(s)
}

func (x *Explorer) jumpToBest(s view.State) {
	if view.AtBest(s) {
		x.say("no cell of the map does better than this")
	} else if m := s.Map(); m != nil {
		best := x.held()
		best.Width, best.Select = model.Fixed(m.BestWidth), m.By
		x.set(best.WithGamma(model.Dial{})) // which picks between the map's cells
	}
}

// togglePin pins the fit on show, or takes the pin away.
func (x *Explorer) togglePin(state view.State) {
	s := x.held()
	switch {
	case s.Pin != model.Pin{}:
		s = s.Unpinned()
	case s.Method().Flag != fit.NoFlag && s.Method().Flag != fit.LossFlag || s.Method().Selects():
		x.say("a fit with this penalty cannot be pinned; pin the usual fit first, then change the penalty")
	default:
		s.Pin, s.PinFilter, s.PinLoss = model.Pin{Width: cmp.Or(state.Width, 1), Gamma: state.Gamma}, s.Filter, s.Loss
		s.PinNonnegative = s.Nonnegative
		x.say("pinned: change γ, the width, the filter, the kernel or the loss to compare; p unpins")
	}
	x.set(s)
}
