// Package theory computes the quantities that the theory of regularization in
// kernel spaces speaks of, from spectra that the solver has found.
//
// Throughout, λⱼ and ψⱼ are a spectrum's eigenvalues and eigenfunctions, aⱼ the
// response's coefficient along ψⱼ, and φⱼ a fit's filter factors: the fit is
// Σ φⱼaⱼψⱼ, plus the mean response if there is an intercept.
package theory

import (
	"gonum.org/v1/gonum/floats"

	"regpath/solver"
)

// Modes holds a spectrum's eigenfunctions at some points.
type Modes struct {
	points int
	psi    [][]float64
}

// NewModes reads the eigenfunctions from a probe of the spectrum.
func NewModes(s *solver.Spectrum, probe *solver.Probe) Modes {
	m := Modes{len(probe.Mode(0)), make([][]float64, s.Rank())}
	for j := range m.psi {
		m.psi[j] = probe.Mode(j)
	}
	return m
}

// Sum returns Σ weightⱼ·ψⱼ at each point.
func (m Modes) Sum(weights []float64) []float64 {
	sum := make([]float64, m.points)
	for j, psi := range m.psi {
		floats.AddScaled(sum, weights[j], psi)
	}
	return sum
}

// Modified returns the modified kernel K_γ(x, x₀) = Σ φⱼψⱼ(x)ψⱼ(x₀) at each point x, where
// x₀ is one of the points. An intercept is one more mode: constant, and never damped.
// The fit at x₀ is the mean over the rows of K_γ(uᵢ, x₀)·vᵢ.
func (m Modes) Modified(factors []float64, at int, intercept bool) []float64 {
	weights := make([]float64, len(m.psi))
	for j, psi := range m.psi {
		weights[j] = factors[j] * psi[at]
	}
	kernel := m.Sum(weights)
	if intercept {
		floats.AddConst(1, kernel)
	}
	return kernel
}

// meanSquares returns the mean of ψⱼ² over the points, for each mode.
func (m Modes) meanSquares() []float64 {
	squares := make([]float64, len(m.psi))
	for j, psi := range m.psi {
		squares[j] = floats.Dot(psi, psi) / float64(m.points)
	}
	return squares
}

// Weights returns cᵢ = Σ φⱼaⱼψⱼ(uᵢ)/(mλⱼ), where the points are rows uᵢ: the
// shortest vector of weights with which Σ cᵢK(·, uᵢ) over all rows gives the fit.
func (m Modes) Weights(s *solver.Spectrum, factors []float64) []float64 {
	weights := s.Coefficients()
	for j, lambda := range s.Eigenvalues() {
		weights[j] *= factors[j] / (float64(s.Rows()) * lambda)
	}
	return m.Sum(weights)
}
