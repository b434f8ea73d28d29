package fit

import (
	"math"

	"regpath/datasets"
	"regpath/solver"
)

// A Step holds the scores at one γ. Each is NaN where it is undefined or not yet known.
// The leave-one-out errors are approximate under a smooth loss, and five-fold ones for a [solver.Network].
type Step struct {
	solver.Step
	HeldOutMSE                                     float64
	TrainErrorRate, LOOErrorRate, HeldOutErrorRate float64
	// Active counts the kernel units that carry a weight, where a method makes do with some.
	Active float64
	// ErrorEstimate stands in for a tight ErrorBound where there are too many rows to work that out.
	ErrorEstimate float64
	// The mean deviances are those of a smooth loss.
	TrainDeviance, LOODeviance, HeldOutDeviance float64
}

// blankStep returns the step of which nothing but γ is known.
func blankStep(gamma float64) Step {
	nan := math.NaN()
	return stepOf(solver.Step{LOOMSE: nan, Summary: solver.Summary{
		Gamma: gamma, DF: nan, TrainMSE: nan, GCV: nan, Norm: nan, Objective: nan, ErrorBound: nan, NoiseSD: nan,
	}})
}

func stepOf(s solver.Step) Step {
	nan := math.NaN()
	return Step{s, nan, nan, nan, nan, nan, nan, nan, nan, nan}
}

// Learn takes from another step at the same γ the errors that s lacks, and a tighter bound.
func (s *Step) Learn(other Step) {
	take := func(own *float64, known float64) {
		if math.IsNaN(*own) {
			*own = known
		}
	}
	take(&s.LOOMSE, other.LOOMSE)
	take(&s.HeldOutMSE, other.HeldOutMSE)
	take(&s.TrainErrorRate, other.TrainErrorRate)
	take(&s.LOOErrorRate, other.LOOErrorRate)
	take(&s.HeldOutErrorRate, other.HeldOutErrorRate)
	take(&s.ErrorEstimate, other.ErrorEstimate)
	if other.ErrorBound < s.ErrorBound {
		s.ErrorBound = other.ErrorBound
	}
}

// A Fit is a path at one γ.
type Fit struct {
	Step
	// Spectral is set if the fit is a filter of the spectrum, and Network if it is a sum of some kernel units.
	Spectral *solver.Fit
	Network  *solver.Network
	// Smooth is set under such a loss. Classes holds the fit to each indicator, if there are several.
	Smooth  *Smooth
	Classes []*solver.Fit
	// Approximate is whether a capped rank, or at this γ rounding, may have moved it.
	Approximate bool
	// Warnings say if the solve fell short.
	Warnings []datasets.Note

	// sample holds the values at the data's sample of rows, where there is no spectrum to give them.
	sample solver.Rows
}
