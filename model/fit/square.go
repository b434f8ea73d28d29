package fit

import "regpath/solver"

var square = Objective{
	Name: "square", About: "the square loss and the kernel norm: the usual fit", Weighs: true,
	filter: func(m Method) solver.Filter { return m.Filter },
}
