package fit

import "regpath/solver"

// This file holds the objectives of the square loss.

var square = Objective{
	Name: "square", About: "kernel ridge regression: the usual fit",
	filter: func(m Method) solver.Filter { return m.Filter },
}

var l2 = Objective{
	Name: "l2", About: "penalize the squared weights of the units", Flag: PenaltyFlag,
	filter: func(Method) solver.Filter { return solver.WeightPenalty() },
}

var l1 = Objective{
	Name: "l1", About: "penalize their absolute weights: most become 0", Flag: PenaltyFlag, Hint: sparseHint,
	trained: func(Method) solver.Objective { return solver.L1() },
}

var units = Objective{
	Name: "units", About: "least squares with kernels at only a few rows", Flag: UnitsFlag, Hint: sparseHint,
	trained: func(m Method) solver.Objective { return solver.Units(m.Units) },
}

const sparseHint = "Only the ringed rows have a weight. The error is by 5-fold cross-validation."
