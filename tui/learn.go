package tui

import (
	"slices"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/data"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

// This file holds the actions that learn the kernel, and those on what drives the fit.

func (x *Explorer) learn(view.State) {
	s := x.exploration.Settings().Unlearned()
	s.Auto = model.AutoOn
	x.set(s)
}

// noteLearning says what a learning that has just ended found. If no key asked for it, it makes it a step that can be undone.
func (x *Explorer) noteLearning(before model.Settings) {
	now := x.exploration.Settings()
	if before.Learned() || !now.Learned() {
		return
	}
	if x.history.action != "learn" {
		before.Auto, before.Width = model.AutoIfOpen, model.Searched()
		x.history.begin("")
		x.history.record(before)
	}
	x.history.begin("")
	x.announce = true
}

// announceLearning says what was learned, once it is on show, unless that would cover a warning on the data.
func (x *Explorer) announceLearning() {
	if _, current := x.exploration.Held(); x.announce && current {
		x.announce = false
		s := x.exploration.State()
		warned := slices.ContainsFunc(s.Data.Notes, func(n datasets.Note) bool { return n.Warning })
		if s.Summary() != nil && !warned && x.message.Role != figure.Warning { // which says why it is back
			x.say(s.Summary()[0].Text)
		}
	}
}

// selectInput selects an input by its index, and enlarges it if one is enlarged or enlarge is set.
func (x *Explorer) selectInput(s view.State, input int, enlarge bool) {
	if input >= len(s.Data.Inputs) {
		return
	}
	x.display(func(d *model.Display) {
		d.Cursor = input + 1
		if (enlarge || d.Along != "") && s.Data.Inputs[input].Column != data.NoColumn {
			d.Along, d.Frame = columnName(s.Data, s.Data.Inputs[input].Column), analysis.Frame{}
		}
	})
}

func (x *Explorer) stepEffect(s view.State, step int) {
	if input, ok := view.InputAfter(s, step); ok {
		x.selectInput(s, input, false)
	}
}

func (x *Explorer) toggleEnlarged(s view.State) {
	switch input, ok := view.InputAfter(s, 0); {
	case s.Settings.Along != "":
		x.display(func(d *model.Display) {
			d.Cursor, d.Along, d.Frame = s.Data.InputNamed(d.Along)+1, "", analysis.Frame{}
		})
	case ok:
		x.selectInput(s, input, true)
	}
}

func (x *Explorer) stepInputWidth(s view.State, step int) {
	if input, ok := view.InputAfter(s, 0); ok {
		next := x.exploration.StepInputWidth(input, 2*step)
		next.Cursor = input + 1
		x.set(next)
	}
}
