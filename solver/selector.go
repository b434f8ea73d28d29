package solver

import (
	"fmt"
	"math"
	"strings"
)

// Selector is a rule for choosing γ. Its text is loo, gcv, evidence, lcurve, discrepancy or quasi.
//
// Evidence, LCurve and Quasi need a path that is smooth in γ, so they read
// Tikhonov's whatever the filter.
type Selector int

// The selectors.
const (
	// LOO minimizes the leave-one-out error.
	LOO Selector = iota
	// GCV minimizes the generalized cross-validation score.
	GCV
	// Evidence maximizes the restricted marginal likelihood, with the noise left free.
	Evidence
	// LCurve takes the point of greatest curvature of (log residual, log norm).
	LCurve
	// Discrepancy makes the training error that of the noise, as [Scan.Noise] estimates it.
	// For a known noise, use [Scan.ForNoise].
	Discrepancy
	// Quasi takes the γ at which the fit moves least with log γ, away from the ends of the range.
	Quasi
)

// A rule is a selector's name and what it minimizes.
type rule struct {
	name string
	// score gives a step's score in the step's own units; squared converts the spectrum's to them.
	score func(s *Spectrum, step Step, squared float64) float64
	// interior rules fall away at the ends of the range for reasons that mean
	// nothing, and count only a minimum in between whose score is below ceiling.
	interior bool
	ceiling  float64
	// isError marks a mean squared error, which compares across kernels.
	isError bool
}

func rules() []rule {
	return []rule{
		LOO:         {name: "loo", score: looScore, isError: true},
		GCV:         {name: "gcv", score: gcvScore, isError: true},
		Evidence:    {name: "evidence", score: evidenceScore, isError: true},
		LCurve:      {name: "lcurve", score: curvatureScore, interior: true, ceiling: -leastCurvature},
		Discrepancy: {name: "discrepancy"},
		Quasi:       {name: "quasi", score: driftScore, interior: true, ceiling: math.MaxFloat64},
	}
}

// Selectors returns every selector.
func Selectors() []Selector {
	selectors := make([]Selector, len(rules()))
	for i := range selectors {
		selectors[i] = Selector(i)
	}
	return selectors
}

func (s Selector) rule() (rule, error) {
	if all := rules(); 0 <= s && int(s) < len(all) {
		return all[s], nil
	}
	return rule{name: fmt.Sprintf("Selector(%d)", int(s))}, fmt.Errorf("there is no selector %d", int(s))
}

// ComparesKernels reports whether the selector's score is a mean squared error,
// which can also choose between kernels or widths on the same data.
func (s Selector) ComparesKernels() bool {
	r, _ := s.rule()
	return r.isError
}

func (s Selector) String() string {
	r, _ := s.rule()
	return r.name
}

// MarshalText returns the selector's name.
func (s Selector) MarshalText() ([]byte, error) {
	r, err := s.rule()
	return []byte(r.name), err
}

// UnmarshalText sets the selector from its name.
func (s *Selector) UnmarshalText(text []byte) error {
	var names []string
	for i, r := range rules() {
		names = append(names, r.name)
		if strings.EqualFold(r.name, strings.TrimSpace(string(text))) {
			*s = Selector(i)
			return nil
		}
	}
	return fmt.Errorf("choose from %s", strings.Join(names, ", "))
}

// Score returns what a selector minimizes, at a step of the spectrum's path.
// It is NaN for Discrepancy, which has a target and no score.
func (s *Spectrum) Score(selector Selector, step Step) float64 {
	r, _ := selector.rule()
	if r.score == nil {
		return math.NaN()
	}
	return r.score(s.entire(), step, s.units.squared(1))
}
