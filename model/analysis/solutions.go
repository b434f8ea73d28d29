package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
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
	law, err := l.law(ctx)
	if err != nil {
		return func(moment) Solutions { return part }, err
	}
	part.LeastError, part.PseudoError = floats.Min(law.misses.Y), law.missOf(pseudo)
	along, truth := data.Pick(l.Along, law.points), data.Pick(l.Truth, law.points)
	miss := func(values []float64) Curve {
		return Curve{along, floats.SubTo(make([]float64, len(truth)), values, truth)}
	}
	return func(now moment) Solutions {
		population, part := law.at(now.fit.Gamma), part
		part.Population = law.curve(population)
		part.FitMiss, part.PopulationMiss = miss(data.Pick(now.Fit.Y, law.points)), miss(part.Population.Y)
		part.FitError, part.PopulationError = law.missOf(now.fit), math.Sqrt(population.TrainMSE)
		return part
	}, nil
}
