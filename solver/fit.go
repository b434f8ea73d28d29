package solver

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/simd"
)

// Summary is what can be said of a fit without visiting its rows. A field is NaN
// where it is undefined.
type Summary struct {
	Gamma float64
	// DF is the effective degrees of freedom, the intercept included.
	DF float64
	// TrainMSE is the mean squared residual.
	TrainMSE float64
	// GCV is TrainMSE/(1 − DF/m)². It is undefined when DF = m.
	GCV float64
	// Norm is ‖f‖ in the kernel's space.
	Norm float64
	// Objective is TrainMSE + γ·Norm², or TrainMSE + γ·Σcᵢ² under [WeightPenalty].
	Objective float64
	// ErrorBound bounds the distance from these fitted values to those of the
	// whole kernel matrix, relative to the length of the centred response (of
	// the response itself without an intercept). It is undefined at γ = 0,
	// and for any filter but Tikhonov's. [Fit.Gap] tightens it.
	ErrorBound float64
	// NoiseSD is √(RSS/(m − DF)), an estimate of the noise. It is undefined
	// when DF = m.
	NoiseSD float64
}

// Fit is the solution at one γ. Its methods are safe for concurrent use.
type Fit struct {
	Summary

	spectrum *Spectrum
	working  Summary    // in working units
	pass     weighting  // φⱼ
	stop     weighting  // 1 − φⱼ
	limit    *weighting // see vanishingLimit
	factors  []float64  // φⱼ of every mode
	// unseenPass is the mean φⱼ of the modes that have no vector. It is 0 but for a draft.
	unseenPass float64
}

// A weighting weights the modes. Applied to a row qᵢ of the eigenvectors, the factors
// φⱼ give its fitted value and leverage; 1 − φⱼ give their complements.
type weighting struct {
	factors  []float64
	filtered []float64 // factors times z
}

func newWeighting(factors, z []float64) weighting {
	return weighting{factors, floats.MulTo(make([]float64, len(z)), factors, z)}
}

// apply returns Σ factorⱼ·zⱼ·qⱼ and Σ factorⱼ·qⱼ².
func (f weighting) apply(q []float64) (value, weight float64) {
	return simd.Moments(q, f.filtered, f.factors)
}

func checkGamma(gammas ...float64) error {
	for _, gamma := range gammas {
		if !(gamma >= 0 && finite(gamma)) {
			return fmt.Errorf("gamma must be a finite number that is 0 or more, not %g", gamma)
		}
	}
	return nil
}

// Fit solves at one γ, in time proportional to the rank. γ = 0 gives the
// pseudosolution: the least-squares fit of least norm.
func (s *Spectrum) Fit(gamma float64) (*Fit, error) {
	if err := checkGamma(gamma); err != nil {
		return nil, err
	}
	return s.fit(math.Abs(gamma)), nil // Abs clears the sign of −0
}

func (s *Spectrum) fit(gamma float64) *Fit {
	pass, stop := s.factors(gamma)
	f := &Fit{spectrum: s, pass: newWeighting(pass, s.z), stop: newWeighting(stop, s.z), factors: pass}
	if s.vanishing(gamma) {
		f.limit = s.vanishingLimit(gamma, pass)
	}
	f.working = f.summarize(gamma)
	if s.whole != nil {
		f.finishDraft()
	}
	f.Summary = s.units.summary(f.working)
	return f
}

// vanishing reports whether γ is so small that a row which the fit interpolates
// has a residual and a 1 − h that are both lost in rounding.
func (s *Spectrum) vanishing(gamma float64) bool {
	return s.Rank() > 0 && gamma < 1e-14*s.strength(0)
}

// vanishingLimit returns the filter (1 − φⱼ)/γ. For an interpolated row it gives
// the ratio of those two quantities, which is the leave-one-out residual.
func (s *Spectrum) vanishingLimit(gamma float64, pass []float64) *weighting {
	factors := make([]float64, s.Rank())
	for j := range factors {
		if pass[j] > 0 {
			factors[j] = 1 / (s.strength(j) + gamma)
		}
	}
	limit := newWeighting(factors, s.z)
	return &limit
}

func (f *Fit) summarize(gamma float64) Summary {
	s := f.spectrum
	m, intercepts := float64(s.Rows()), 0.0
	if s.intercept {
		intercepts = 1
	}
	var normSquared, penalty float64
	for j, c := range f.pass.filtered {
		normSquared += c * c / (m * s.values[j])
		penalty += c * c / (m * s.strength(j))
	}
	rss := s.nullSquares + simd.Dot(f.stop.filtered, f.stop.filtered)
	free := (m - intercepts - float64(s.Rank())) + simd.Sum(f.stop.factors) // m − df

	sum := Summary{
		Gamma: gamma, DF: intercepts + simd.Sum(f.pass.factors), TrainMSE: rss / m,
		GCV: m * rss / (free * free), Norm: math.Sqrt(normSquared), Objective: rss/m + gamma*penalty,
		ErrorBound: f.bound(gamma, rss/m), NoiseSD: math.Sqrt(rss / free),
	}
	if gamma == 0 || s.filter != (Filter{}) {
		sum.ErrorBound = math.NaN()
	}
	return sum
}

// summary converts s from working units.
func (u units) summary(s Summary) Summary {
	s.TrainMSE, s.GCV, s.Objective = u.squared(s.TrainMSE), u.squared(s.GCV), u.squared(s.Objective)
	s.Norm, s.NoiseSD = s.Norm*u.scale, s.NoiseSD*u.scale
	return s
}

// Factors returns the filter factor φⱼ of each mode, in a new slice.
func (f *Fit) Factors() []float64 { return slices.Clone(f.factors) }
