package fit

import "regpath/solver"

var hinge = Objective{
	Name: "hinge", About: "a support vector machine, for two classes", Flag: LossFlag, Classifies: true,
	open: byTraining(func(Method) solver.Objective { return solver.Hinge() }),
}
