package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// This file holds the pages that set the sample beside the law that it was drawn from.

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

// withRows returns data that is scaled like d, and read by a kernel like d, with other inputs and responses.
func (d *Data) withRows(inputs [][]float64, response []float64) *Data {
	other := *d
	other.Inputs, other.rows, other.HeldOut = slices.Clone(d.Inputs), nil, nil
	for i, values := range inputs {
		other.Inputs[i].Values = values
	}
	other.Response.Values, other.design = response, d.design.of(other.Inputs)
	other.design.digest = digestOf(d.design.legend, other.design.x, response)
	return other.deferred()
}

// population returns the truth at the nodes of a quadrature over the inputs' law, or why there is none.
func (d *Data) population() (*Data, error) {
	const leastNodes, mostNodes = 600, 2000
	truth := d.Source.Truth
	if truth == nil {
		return nil, errors.New("only a synthetic set knows its true function and the law of its inputs")
	}
	nodes := truth.Nodes(min(max(4*d.Rows(), leastNodes), mostNodes))
	inputs := make([][]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		if k := slices.Index(truth.X, input.Name); k >= 0 && nodes != nil {
			inputs[i] = nodes[k]
		}
	}
	if !slices.ContainsFunc(inputs, func(values []float64) bool { return values == nil }) {
		if response := d.truthAt(inputs); response != nil {
			return d.withRows(inputs, response), nil
		}
	}
	return nil, errors.New("the truth is known only for the columns that the set was made from")
}

// operator returns the spectrum of the kernel's integral operator under the inputs' law, with the truth as its response.
func (l *lesson) operator(ctx context.Context) (*Solution, error) {
	population, err := l.Data.population()
	if err != nil {
		return nil, err
	}
	solution, err := l.world.solve(ctx, population, l.spec, l.progress)
	if err != nil {
		return nil, fmt.Errorf("over the whole law of the inputs, %w", err)
	}
	return solution.filtered(l.Filter), nil
}

// despite returns a reader that also says why a part is missing, if one is.
func despite(missing error, read reader) (reader, error) {
	return func(st *Study, fit *solver.Fit, at int) {
		if read(st, fit, at); missing != nil {
			st.Absent = missing.Error()
		}
	}, nil
}

// tabulated returns a quantity along the path, and a function that looks it up.
// Only a γ that no key leads to is worked out afresh.
func (l *lesson) tabulated(ctx context.Context, of func(*solver.Fit) float64) (Curve, func(*solver.Fit) float64) {
	path, known := l.alongPath(ctx, of), map[float64]float64{}
	for i, gamma := range path.X {
		known[gamma] = path.Y[i]
	}
	for _, gamma := range [...]float64{0, l.pick.Gamma, l.open.Gamma} {
		known[gamma] = of(fitAt(l.Spectrum, gamma))
	}
	return path, func(fit *solver.Fit) float64 {
		if value, ok := known[fit.Gamma]; ok {
			return value
		}
		return of(fit)
	}
}

func (l *lesson) solutions(ctx context.Context) (reader, error) {
	pseudo, part := fitAt(l.Spectrum, 0), Study{}.Solutions
	part.Pseudo, part.FitError, part.PseudoError, part.PopulationError = l.curve(pseudo), math.NaN(), math.NaN(), math.NaN()
	operator, err := l.operator(ctx)
	if err != nil {
		return despite(err, func(st *Study, _ *solver.Fit, _ int) { st.Solutions = part })
	}
	nodes, err := l.Spectrum.Probe(ctx, operator.Data.design.x)
	if err != nil {
		return nil, err
	}
	points, probe, err := l.coarse(ctx, operator.Spectrum)
	if err != nil {
		return nil, err
	}
	populationAt := func(gamma float64) *solver.Fit {
		if l.Filter == solver.WeightPenalty() { // whose factors depend on γ/m
			gamma = min(gamma*float64(operator.Data.Rows())/float64(l.Data.Rows()), math.MaxFloat64)
		}
		return fitAt(operator.Spectrum, gamma)
	}
	path, errorOf := l.tabulated(ctx, func(fit *solver.Fit) float64 {
		return theory.Distance(valuesAt(nodes, fit), operator.Data.Response.Values)
	})
	part.LeastError, part.PseudoError = floats.Min(path.Y), errorOf(pseudo)
	along, truth := pick(l.line.along, points), pick(l.line.truth, points)
	miss := func(values []float64) Curve {
		return Curve{along, floats.SubTo(make([]float64, len(truth)), values, truth)}
	}
	return func(st *Study, fit *solver.Fit, _ int) {
		population, now := populationAt(fit.Gamma), part
		now.Population = Curve{along, valuesAt(probe, population)}
		now.FitMiss, now.PopulationMiss = miss(pick(st.Fit.Y, points)), miss(now.Population.Y)
		now.FitError, now.PopulationError = errorOf(fit), math.Sqrt(population.TrainMSE)
		st.Solutions = now
	}, nil
}

func (l *lesson) bias(ctx context.Context) (reader, error) {
	riskOf, missing := l.trueRisk(ctx)
	if missing != nil {
		scatter := theory.NewScatter(l.Spectrum, nil, l.noise, l.intercept())
		riskOf = func(fit *solver.Fit) Risk {
			return Risk{fit.Gamma, math.NaN(), scatter.Variance(fit.Factors()), l.noise * l.noise, math.NaN()}
		}
	}
	path := make([]Risk, len(l.path))
	for i, step := range l.path {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		path[i] = riskOf(fitAt(l.Spectrum, step.Gamma))
	}
	return despite(missing, func(st *Study, fit *solver.Fit, _ int) { st.Bias.Now, st.Bias.Path = riskOf(fit), path })
}

// trueRisk measures fits against the truth. The mean fit is the fit to the same inputs without noise.
func (l *lesson) trueRisk(ctx context.Context) (func(*solver.Fit) Risk, error) {
	population, err := l.Data.population()
	if err != nil {
		return nil, err
	}
	inputs := make([][]float64, len(l.Data.Inputs))
	for i, input := range l.Data.Inputs {
		inputs[i] = input.Values
	}
	clean, err := l.world.solve(ctx, l.Data.withRows(inputs, l.Data.truthAt(inputs)), l.spec, l.progress)
	if err != nil {
		return nil, err
	}
	mean := clean.filtered(l.Filter).Spectrum
	nodes, err := l.Spectrum.Probe(ctx, population.design.x)
	if err != nil {
		return nil, err
	}
	meanNodes, err := mean.Probe(ctx, population.design.x)
	if err != nil {
		return nil, err
	}
	truth, noise, modes := population.Response.Values, l.Data.Source.Truth.Noise, theory.NewModes(l.Spectrum, nodes)
	scatter := theory.NewScatter(l.Spectrum, &modes, noise, l.intercept())
	_, missOf := l.tabulated(ctx, func(fit *solver.Fit) float64 { return theory.Distance(valuesAt(nodes, fit), truth) })
	_, biasOf := l.tabulated(ctx, func(fit *solver.Fit) float64 {
		return theory.Distance(valuesAt(meanNodes, fitAt(mean, fit.Gamma)), truth)
	})
	return func(fit *solver.Fit) Risk {
		bias, miss := biasOf(fit), missOf(fit)
		return Risk{fit.Gamma, bias * bias, scatter.Variance(fit.Factors()), noise * noise, miss*miss + noise*noise}
	}, nil
}

func (l *lesson) mercer(ctx context.Context) (reader, error) {
	const shownModes, mostRows = 2, 1000
	part := Study{}.Mercer
	part.Gram = l.Spectrum.Eigenvalues()
	for j := range min(shownModes, l.Spectrum.Rank()) {
		part.GramModes = append(part.GramModes, Curve{l.line.along, l.line.probe.Mode(j)})
	}
	read := func(st *Study, _ *solver.Fit, _ int) { st.Mercer = part }

	other, missing := l.operator(ctx)
	if missing != nil {
		if l.Data.matrix || l.Data.Rows() < 4*leastRows {
			return despite(missing, read)
		}
		var err error
		if other, err = l.world.solve(ctx, l.Data.thinned(min(l.Data.Rows()/4, mostRows)), l.spec, l.progress); err != nil {
			return nil, err
		}
	}
	points, probe, err := l.coarse(ctx, other.Spectrum)
	if err != nil {
		return nil, err
	}
	part.Other, part.Nodes = other.Spectrum.Eigenvalues(), other.Data.Rows()
	for j, own := range part.GramModes {
		mode := probe.Mode(j)
		floats.Scale(math.Copysign(1, floats.Dot(mode, pick(own.Y, points))), mode)
		part.OtherModes = append(part.OtherModes, Curve{pick(own.X, points), mode})
	}
	return despite(missing, read)
}

func (l *lesson) picard(ctx context.Context) (reader, error) {
	diagonal, err := l.diagonal()
	if err != nil {
		return nil, err
	}
	part, judged := Study{}.Picard, l.Spectrum
	part.Data = theory.PicardSums(l.Spectrum, nil)
	operator, missing := l.operator(ctx)
	if missing == nil {
		judged = operator.Spectrum
		part.Truth = theory.PicardSums(judged, nil)[:theory.Trusted(judged)]
		part.Settled = theory.Settled(part.Truth)
	}
	if theory.Degenerate(judged, stat.Mean(diagonal, nil), l.intercept()) {
		part.Rank, part.Settled = judged.Rank(), true
	}
	return despite(missing, func(st *Study, fit *solver.Fit, _ int) {
		st.Picard = part
		st.Picard.Fit = theory.PicardSums(l.Spectrum, fit.Factors())
	})
}
