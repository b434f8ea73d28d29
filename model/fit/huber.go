package fit

import "regpath/solver"

var huber = Objective{
	Name: "huber", About: "robust regression, which resists outliers", Flag: LossFlag,
	Hint:     "Ringed rows have residuals beyond δ, and the loss limits their influence.",
	Deviance: "Huber's loss", Robust: true,
	bend:   func(noise float64) float64 { return 1.345 * noise }, // which loses 5% of the efficiency on normal noise
	smooth: func(m Method) solver.Loss { return solver.Huber(m.Delta) },
}
