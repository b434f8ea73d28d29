package analysis

import (
	"context"
	"math"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// A Risk splits a fit's expected squared error on a new row, when the noise is drawn afresh
// and the inputs stay. Without a truth, the noise is an estimate, the variance is taken at the
// rows, and the rest is NaN.
type Risk struct {
	Gamma float64
	// Bias is squared. With Variance and Noise it sums to the expected error.
	Bias, Variance, Noise float64
	// Actual is the error of the fit to the noise that was drawn.
	Actual float64
}

// Bias splits the expected squared error, now and at each γ of the path.
type Bias struct {
	Now  Risk
	Path []Risk
}

// Bias returns the page of that name.
func (s *State) Bias() (Bias, Section) { return read[Bias](s) }

func (Bias) prepare(ctx context.Context, l *line) (reader[Bias], error) {
	riskOf, missing := l.trueRisk(ctx)
	if missing != nil {
		scatter := theory.NewScatter(l.spectrum, nil, l.scores.Noise, l.intercept())
		riskOf = func(fit *solver.Fit) Risk {
			return Risk{fit.Gamma, math.NaN(), scatter.Variance(fit.Factors()), l.scores.Noise * l.scores.Noise, math.NaN()}
		}
	}
	path := make([]Risk, len(l.path.Gammas()))
	for i, gamma := range l.path.Gammas() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		path[i] = riskOf(fitAt(l.spectrum, gamma))
	}
	return func(now moment) Bias { return Bias{riskOf(now.fit), path} }, missing
}

// trueRisk measures fits against the truth. The mean fit is the fit to the same inputs without noise.
func (l *line) trueRisk(ctx context.Context) (func(*solver.Fit) Risk, error) {
	population, err := l.data.Population()
	if err != nil {
		return nil, err
	}
	inputs := l.data.Columns()
	mean, err := l.solve(ctx, l.data.WithRows(inputs, l.data.TruthAt(inputs)))
	if err != nil {
		return nil, err
	}
	nodes, err := l.spectrum.Probe(ctx, population.Design.X)
	if err != nil {
		return nil, err
	}
	meanNodes, err := mean.Probe(ctx, population.Design.X)
	if err != nil {
		return nil, err
	}
	truth, noise, modes := population.Response.Values, l.data.Table.Truth.Noise, theory.NewModes(l.spectrum, nodes)
	scatter := theory.NewScatter(l.spectrum, &modes, noise, l.intercept())
	missOf := l.distanceOn(ctx, nodes, truth)
	biasOf := l.tabulated(ctx, func(fit *solver.Fit) float64 {
		return theory.Distance(valuesAt(meanNodes, fitAt(mean, fit.Gamma)), truth)
	})
	return func(fit *solver.Fit) Risk {
		bias, miss := biasOf(fit), missOf(fit)
		return Risk{fit.Gamma, bias * bias, scatter.Variance(fit.Factors()), noise * noise, miss*miss + noise*noise}
	}, nil
}
