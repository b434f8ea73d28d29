package fit

import "regpath/solver"

var l1 = Objective{
	Name: "l1", About: "penalize their absolute weights: most become 0", Flag: PenaltyFlag,
	open: byTraining(func(Method) solver.Objective { return solver.L1() }),
}
