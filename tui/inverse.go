package tui

import (
	"regpath/model"
	"regpath/solver"
	"regpath/tui/internal/view"
)

// This file holds the actions on an inverse problem.

func inverseActions() actions {
	return actions{
		unbound("operator", "deblur: undo a blur (deconvolution), or another inverse problem", askFrom("operator", "operator", "blur(SD), integral, matrix, arithmetic on s and t, or none", otherOperator)),
		unbound("domain", "the domain of an inverse problem's solution", askAfresh("domain", "domain", "its start and end, such as 0,1")),
		unbound("nonnegative", "keep an inverse problem's solution ≥ 0, or not", (*Explorer).toggleNonnegative),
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
		x.say("only the solution of an inverse problem can be bounded; type :operator, or press d and pick peaks")
		return
	}
	s.Nonnegative, s.Filter = !s.Nonnegative, solver.Filter{}
	x.set(s)
}
