package theory

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/solver"
)

// Distance returns the root mean square difference of two functions at the same points.
// At the nodes of an input law ρ it is their distance in L²(ρ).
func Distance(f, g []float64) float64 {
	return floats.Distance(f, g, 2) / math.Sqrt(float64(len(f)))
}

// KernelDistance returns ‖K_x − K_y‖ from K(x, x), K(y, y) and K(x, y).
func KernelDistance(xx, yy, xy float64) float64 { return math.Sqrt(max(xx+yy-2*xy, 0)) }

// A Scatter says how much a fit varies when the noise is drawn afresh and the inputs stay.
type Scatter struct {
	// perMode is σ²/m, the variance of each aⱼ and of the mean response. They are uncorrelated.
	perMode   float64
	intercept bool
	squares   []float64
}

// NewScatter returns the scatter under noise of some deviation, measured at the
// points of modes or, if that is nil, at the rows.
func NewScatter(s *solver.Spectrum, modes *Modes, noise float64, intercept bool) Scatter {
	scatter := Scatter{perMode: noise * noise / float64(s.Rows()), intercept: intercept}
	if modes != nil {
		scatter.squares = modes.meanSquares()
	}
	return scatter
}

// Variance returns the fit's mean variance, (σ²/m)·([1] + Σ φⱼ²‖ψⱼ‖²).
func (s Scatter) Variance(factors []float64) float64 {
	sum := 0.0
	if s.intercept {
		sum = 1
	}
	for j, phi := range factors {
		if s.squares == nil {
			sum += phi * phi
		} else {
			sum += phi * phi * s.squares[j]
		}
	}
	return s.perMode * sum
}
