package fit

import "regpath/solver"

var logistic = Objective{
	Name: "logistic", About: "probabilities, for two classes", Flag: LossFlag,
	Hint:       "The fit is the second class's probability. Deviance is −2 × log-likelihood.",
	Classifies: true, Link: LogOdds,
	smooth: func(Method) solver.Loss { return solver.Logistic() },
}
