package fit

import "regpath/solver"

var units = Objective{
	Name: "units", About: "the square loss over so many units, chosen greedily", Flag: UnitsFlag,
	open: byTraining(func(m Method) solver.Objective { return solver.Units(m.Units) }),
}

// Units returns the usual objective over sums of n kernel units.
func Units(n int) Method { return Method{Objective: &units, Units: n} }
