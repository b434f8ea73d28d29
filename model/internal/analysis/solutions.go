package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model/internal/prep"
	"regpath/model/internal/theory"
	"regpath/solver"
)

// Solutions holds f⁺ and the population solution. Misses are differences from
// the truth, and errors their sizes in L²(ρ), which are NaN without a truth.
type Solutions struct {
	Pseudo, Population, FitMiss, PopulationMiss Curve
	FitError, PseudoError, PopulationError      float64
	// LeastError is the fit's at the best γ on the path.
	LeastError float64
}

// Solutions returns the page of that name.
func (s *State) Solutions() (Solutions, Section) { return read[Solutions](s) }

func (Solutions) prepare(ctx context.Context, l *line) (reader[Solutions], error) {
	pseudo, part := fitAt(l.spectrum, 0), Solutions{}
	part.Pseudo, part.FitError, part.PseudoError, part.PopulationError = l.curve(pseudo), math.NaN(), math.NaN(), math.NaN()
	law, operator, err := l.operator(ctx)
	if err != nil {
		return func(moment) Solutions { return part }, err
	}
	nodes, err := l.spectrum.Probe(ctx, law.Design.X)
	if err != nil {
		return nil, err
	}
	points, probe, err := l.coarse(ctx, operator)
	if err != nil {
		return nil, err
	}
	populationAt := func(gamma float64) *solver.Fit {
		if l.filter == solver.WeightPenalty() { // whose factors depend on γ/m
			gamma = min(gamma*float64(law.Rows())/float64(l.data.Rows()), math.MaxFloat64)
		}
		return fitAt(operator, gamma)
	}
	path, errorOf := l.tabulated(ctx, func(fit *solver.Fit) float64 {
		return theory.Distance(valuesAt(nodes, fit), law.Response.Values)
	})
	part.LeastError, part.PseudoError = floats.Min(path.Y), errorOf(pseudo)
	along, truth := prep.Pick(l.Along, points), prep.Pick(l.Truth, points)
	miss := func(values []float64) Curve {
		return Curve{along, floats.SubTo(make([]float64, len(truth)), values, truth)}
	}
	return func(now moment) Solutions {
		population, part := populationAt(now.fit.Gamma), part
		part.Population = Curve{along, valuesAt(probe, population)}
		part.FitMiss, part.PopulationMiss = miss(prep.Pick(now.Fit.Y, points)), miss(part.Population.Y)
		part.FitError, part.PopulationError = errorOf(now.fit), math.Sqrt(population.TrainMSE)
		return part
	}, nil
}
