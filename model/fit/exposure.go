package fit

import (
	"regpath/model/data"
	"regpath/solver"
)

// A rateLoss is a likelihood of rates, whose rows are weighted by their exposures. Those weights have been scaled to mean 1, which exposure undoes.
type rateLoss struct {
	solver.Loss
	exposure float64
	noise    solver.Noise
}

// forData returns a loss as it applies to some data. Only true counts have a least variance: that of anything else depends on its units.
func forData(loss solver.Loss, d *data.Data) solver.Loss {
	if loss.Noise() != solver.QuasiLikelihood {
		return loss
	}
	l := rateLoss{loss, 1, solver.QuasiLikelihood}
	if d.Exposure > 0 {
		l.exposure = d.Exposure
	}
	if d.GivenWeights() != nil || !d.Observed().Whole() {
		l.noise = solver.Proportional
	}
	return l
}

func (l rateLoss) Prepare(y []float64) (_ solver.Loss, v []float64, scale float64, err error) {
	l.Loss, v, scale, err = l.Loss.Prepare(y)
	return l, v, scale, err
}

func (l rateLoss) Floor(v float64) float64       { return l.exposure * l.Loss.Floor(v) }
func (l rateLoss) Deviance(v, g float64) float64 { return l.exposure * l.Loss.Deviance(v, g) }
func (l rateLoss) Noise() solver.Noise           { return l.noise }

func (l rateLoss) Derivatives(v, g float64) (slope, curve float64) {
	slope, curve = l.Loss.Derivatives(v, g)
	return l.exposure * slope, l.exposure * curve
}
