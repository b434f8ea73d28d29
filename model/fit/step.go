package fit

import (
	"math"

	"regpath/solver"
)

// A Step holds the scores at one γ. Each is NaN where it is undefined or not yet known.
// The leave-one-out errors are approximate under a smooth loss, and five-fold ones for a [Sparse] fit and the lasso.
type Step struct {
	solver.Step
	HeldOutMSE                                     float64
	TrainErrorRate, LOOErrorRate, HeldOutErrorRate float64
	// Active counts the kernel units that carry a weight, where a method makes do with some.
	Active float64
	// InUse counts the inputs that the lasso gives a coefficient. ScoreSE is the standard error of what its γ is chosen by.
	InUse, ScoreSE float64
	// ErrorEstimate stands in for a tight ErrorBound where there are too many rows to work that out.
	ErrorEstimate float64
	// The mean deviances are those of a smooth loss.
	TrainDeviance, LOODeviance, HeldOutDeviance float64
	// Evidence is that selector's score where no spectrum can give it. Brier is the sum over several classes of their indicators' leave-one-out errors.
	Evidence, Brier float64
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
	return Step{s, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan}
}

// FillMissing takes from another step at the same γ the errors that s lacks, and a tighter bound.
func (s *Step) FillMissing(other Step) {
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
	take(&s.LOODeviance, other.LOODeviance)
	take(&s.ScoreSE, other.ScoreSE)
	take(&s.Evidence, other.Evidence)
	take(&s.Brier, other.Brier)
	take(&s.ErrorEstimate, other.ErrorEstimate)
	if other.ErrorBound < s.ErrorBound {
		s.ErrorBound = other.ErrorBound
	}
}

// A Measure is a way to judge a fit.
type Measure uint8

// The measures.
const (
	RMSE Measure = iota
	Deviance
	ErrorRate
)

// Errors are a measure's values on the rows fitted, on those when they are left out, and on the rows held out.
type Errors struct{ Train, LeftOut, HeldOut float64 }

// Of returns the measure at a step.
func (m Measure) Of(s Step) Errors {
	switch m {
	case Deviance:
		return Errors{s.TrainDeviance, s.LOODeviance, s.HeldOutDeviance}
	case ErrorRate:
		return Errors{s.TrainErrorRate, s.LOOErrorRate, s.HeldOutErrorRate}
	default:
		return Errors{math.Sqrt(s.TrainMSE), math.Sqrt(s.LOOMSE), math.Sqrt(s.HeldOutMSE)}
	}
}

// simplicity is 1 + df/2m, by which a classifier's error is multiplied before γ is chosen.
// That error is often level over decades of γ, and the lower end of those is far too sure of itself.
func (s Step) simplicity(rows int) float64 { return 1 + s.DF/float64(2*rows) }
