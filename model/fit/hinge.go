package fit

import "regpath/solver"

var hinge = Objective{
	Name: "hinge", About: "a support vector machine, for two classes", Flag: LossFlag, Hint: sparseHint,
	Classifies: true,
	trained:    func(Method) solver.Objective { return solver.Hinge() },
}
