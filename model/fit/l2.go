package fit

import "regpath/solver"

var l2 = Objective{
	Name: "l2", About: "penalize the squared weights of the units", Flag: PenaltyFlag,
	filter: func(Method) solver.Filter { return solver.WeightPenalty() },
}
