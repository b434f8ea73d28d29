package fit

import "regpath/solver"

var hinge = Objective{
	Name: "hinge", About: "support vector machine (SVM), for two classes", Flag: LossFlag, Hint: sparseHint,
	Classifies: true,
	trained:    func(Method) solver.Objective { return solver.Hinge() },
}
