package analysis

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// Inverse holds two ways back from the responses v besides the fit: the Adjoint J*v and the Pseudo solution J⁺v.
type Inverse struct {
	Adjoint, Pseudo Curve
	// FitError and PseudoError are distances from the truth in L²(ρ), or NaN without one.
	FitError, PseudoError float64
	// Gains holds φⱼ/√λⱼ, the norm that the fit makes of a unit of each mode in v, and Exact holds 1/√λⱼ for those that J⁺ keeps.
	Gains, Exact []float64
}

// Inverse returns the page of that name.
func (s *State) Inverse() (Inverse, Section) { return read[Inverse](s) }

var errConstant = errors.New("the kernel is constant on these rows, so every γ gives the same fit")

func (Inverse) prepare(ctx context.Context, l *line) (reader[Inverse], error) {
	pseudo, eigenvalues := fitAt(l.spectrum, 0), l.spectrum.Eigenvalues()
	gainsOf := func(factors []float64) []float64 {
		for j, lambda := range eigenvalues {
			factors[j] /= math.Sqrt(lambda)
		}
		return factors
	}
	exact := gainsOf(pseudo.Factors())
	if exact = exact[:floats.Count(func(gain float64) bool { return gain > 0 }, exact)]; len(exact) == 0 {
		return nil, errConstant
	}
	weights := l.spectrum.Coefficients()
	floats.Mul(weights, eigenvalues)
	adjoint := theory.NewModes(l.spectrum, l.modes).Sum(weights)
	if l.intercept() {
		floats.AddConst(stat.Mean(l.data.Response.Values, nil), adjoint)
	}
	part := Inverse{Adjoint: Curve{l.Along, adjoint}, Pseudo: l.curve(pseudo), Exact: exact}
	distance, missing := l.distanceFromTruth(ctx)
	if missing != nil {
		distance = func(*solver.Fit) float64 { return math.NaN() }
	}
	part.PseudoError = distance(pseudo)
	return func(now moment) Inverse {
		part := part
		part.Gains, part.FitError = gainsOf(now.fit.Factors()), distance(now.fit)
		return part
	}, nil
}

// distanceFromTruth returns a function that gives a fit's distance from the truth in L²(ρ).
func (l *line) distanceFromTruth(ctx context.Context) (func(*solver.Fit) float64, error) {
	population, err := l.data.Population()
	if err != nil {
		return nil, err
	}
	nodes, err := l.spectrum.Probe(ctx, population.Design.X)
	if err != nil {
		return nil, err
	}
	return l.distanceOn(ctx, nodes, population.Response.Values), nil
}

// distanceOn returns a function that gives a fit's distance from the truth at some nodes.
func (l *line) distanceOn(ctx context.Context, nodes *solver.Probe, truth []float64) func(*solver.Fit) float64 {
	return l.tabulated(ctx, func(fit *solver.Fit) float64 { return theory.Distance(valuesAt(nodes, fit), truth) })
}
