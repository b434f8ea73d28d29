package tui

import (
	"regpath/model"
	"regpath/solver"
	"regpath/tui/internal/view"
)

// This file holds the actions on an inverse problem.

func inverseActions() actions {
	return actions{
		single("operator", "type an operator", askFrom("operator", "operator", "blur(SD), integral, matrix, arithmetic on s and t, or none", otherOperator), "I"),
		single("domain", "type its domain", askAfresh("domain", "domain", "its start and end, such as 0,1"), "M"),
		single("nonnegative", "keep its solution ≥ 0, or not", (*Explorer).toggleNonnegative, "U"),
	}
}

// otherOperator returns the settings without what belonged to their operator. The kernel is learned again, unless it was given.
func otherOperator(held model.Settings) model.Settings {
	held = held.Unlearned().Unpinned()
	held.InverseSettings = model.InverseSettings{}
	return held
}

func (x *Explorer) toggleNonnegative(state view.State) {
	s := x.held()
	if state.Data.Forward == nil {
		x.say("only the solution of an inverse problem can be bounded; press I, or press d and pick peaks")
		return
	}
	s.Nonnegative, s.Filter = !s.Nonnegative, solver.Filter{}
	x.set(s)
}
