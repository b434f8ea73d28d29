package fit

import "regpath/solver"

var logistic = Objective{
	Name: "logistic", About: "probabilities, for two classes", Flag: LossFlag, Classifies: true, Weighs: true, Smooth: true, Link: LogOdds,
	open: byNewton(always(solver.Logistic())),
}
