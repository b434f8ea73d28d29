package fit

import "regpath/solver"

var huber = Objective{
	Name: "huber", About: "a fit that outliers cannot rule", Flag: LossFlag,
	Hint:     "Ringed rows miss by more than δ, so they pull no harder than if they missed by δ.",
	Deviance: "Huber's loss", Robust: true,
	bend:   func(noise float64) float64 { return 1.345 * noise }, // which loses 5% of the efficiency on normal noise
	smooth: func(m Method) solver.Loss { return solver.Huber(m.Delta) },
}
