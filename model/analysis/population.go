package analysis

import (
	"context"
	"math"

	"regpath/model/data"
	"regpath/model/internal/theory"
	"regpath/solver"
)

// Population holds the Solution for endless rows and its limit at γ = 0, the truth's Projection on the kernel's space.
// Errors are expected squared errors on a new row, of which Noise is a part.
type Population struct {
	Solution, Projection Curve
	// Error is the solution's, FitError the fit's and Floor the projection's. Errors and FitErrors run along the path.
	Error, FitError, Floor, Noise float64
	Errors, FitErrors             Curve
	// Rank is the kernel's if it is degenerate, and otherwise 0.
	Rank int
}

// Population returns the page of that name.
func (s *State) Population() (Population, Section) { return read[Population](s) }

func (Population) prepare(ctx context.Context, l *line) (reader[Population], error) {
	law, err := l.law(ctx)
	if err != nil {
		return nil, err
	}
	noise, projection := l.data.Table.Truth.Noise*l.data.Table.Truth.Noise, law.at(0)
	part := Population{Projection: law.curve(projection), Floor: noise + projection.TrainMSE, Noise: noise}
	if part.Rank, err = l.degenerateRank(law.operator); err != nil {
		return nil, err
	}
	part.Errors = l.alongPath(ctx, func(fit *solver.Fit) float64 { return noise + law.at(fit.Gamma).TrainMSE })
	fitError := func(fit *solver.Fit) float64 { return noise + math.Pow(law.missOf(fit), 2) }
	part.FitErrors = l.alongPath(ctx, fitError)
	return func(now moment) Population {
		solution, part := law.at(now.fit.Gamma), part
		part.Solution, part.Error, part.FitError = law.curve(solution), noise+solution.TrainMSE, fitError(now.fit)
		return part
	}, nil
}

// A law is the regression over the whole law of the inputs, with the truth as its response.
type law struct {
	operator *solver.Spectrum
	// at returns the population solution at a γ, and curve draws it at some points of the line.
	at     func(gamma float64) *solver.Fit
	curve  func(*solver.Fit) Curve
	points []int
	// missOf returns the distance in L²(ρ) from the truth of a fit to the rows, and misses holds it along the path.
	missOf func(*solver.Fit) float64
	misses Curve
}

func (l *line) law(ctx context.Context) (w law, err error) {
	population, operator, err := l.operator(ctx)
	if err != nil {
		return w, err
	}
	nodes, err := l.spectrum.Probe(ctx, population.Design.X)
	if err != nil {
		return w, err
	}
	points, probe, err := l.coarse(ctx, operator)
	if err != nil {
		return w, err
	}
	along := data.Pick(l.Along, points)
	w = law{operator: operator, points: points, curve: func(fit *solver.Fit) Curve { return Curve{along, valuesAt(probe, fit)} }}
	w.at = func(gamma float64) *solver.Fit {
		if l.filter == solver.WeightPenalty() { // whose factors depend on γ/m
			gamma = min(gamma*float64(population.Rows())/float64(l.data.Rows()), math.MaxFloat64)
		}
		return fitAt(operator, gamma)
	}
	w.misses, w.missOf = l.tabulated(ctx, func(fit *solver.Fit) float64 {
		return theory.Distance(valuesAt(nodes, fit), population.Response.Values)
	})
	return w, nil
}
