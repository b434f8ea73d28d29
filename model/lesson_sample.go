package model

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/internal/theory"
	"regpath/solver"
)

// This file holds the pages of the theory view that need no truth.

func (l *lesson) limit(context.Context) (reader, error) {
	const gammas, beyond = 160, 1e-4
	pseudo := fitAt(l.Spectrum, 0)
	limit, part := theory.NewLimit(l.Spectrum, pseudo), Study{}.Limit
	if math.IsNaN(limit.Least) {
		return nil, errors.New("the kernel is constant on these rows, so every γ gives the same fit")
	}
	part.Pseudo, part.Norm, part.Least = l.curve(pseudo), pseudo.Norm, limit.Least
	least := limit.Least
	if l.Filter == solver.WeightPenalty() {
		least *= least * float64(l.Data.Rows())
	}
	part.Gaps.X = floats.LogSpan(make([]float64, gammas), max(beyond*least, 1e-300), l.path[len(l.path)-1].Gamma)
	part.Norms.X = part.Gaps.X
	for _, gamma := range part.Gaps.X {
		gap, norm := limit.Measure(fitAt(l.Spectrum, gamma).Factors())
		part.Gaps.Y, part.Norms.Y = append(part.Gaps.Y, gap), append(part.Norms.Y, norm)
	}
	return func(st *Study, fit *solver.Fit, _ int) {
		st.Limit = part
		st.Limit.Gap, _ = limit.Measure(fit.Factors())
	}, nil
}

// joltSize returns the deviation of the noise, but no less than shows in a picture.
func (l *lesson) joltSize() float64 {
	noise := l.noise
	if l.line.truth != nil {
		noise = l.Data.Source.Truth.Noise
	}
	if least := math.Sqrt(l.Data.Response.Variance) / 100; !(noise > least) {
		return least
	}
	return noise
}

func (l *lesson) stability(ctx context.Context) (reader, error) {
	const refits = 8
	points, probe, err := l.coarse(ctx, l.Spectrum)
	if err != nil {
		return nil, err
	}
	modes, eigenvalues, along := theory.NewModes(l.Spectrum, probe), l.Spectrum.Eigenvalues(), pick(l.line.along, points)
	delta := l.joltSize()
	jolts := theory.Jolts(l.Spectrum, delta, l.intercept(), refits)
	boundOf := func(fit *solver.Fit) float64 { return delta * theory.Amplification(eigenvalues, l.Filter, fit) }
	moveOf := func(fit *solver.Fit) (most float64) {
		factors := fit.Factors()
		for _, jolt := range jolts {
			most = max(most, jolt.Move(eigenvalues, factors))
		}
		return most
	}
	refitsOf := func(fit *solver.Fit) []Curve {
		factors, base, curves := fit.Factors(), valuesAt(probe, fit), make([]Curve, len(jolts))
		for k, jolt := range jolts {
			curves[k] = Curve{along, jolt.Shift(modes, factors)}
			floats.Add(curves[k].Y, base)
		}
		return curves
	}
	part, pseudo := Study{}.Stability, fitAt(l.Spectrum, 0)
	part.Delta, part.PseudoRefits, part.PseudoBound = delta, refitsOf(pseudo), boundOf(pseudo)
	part.Moves, part.Bounds = l.alongPath(ctx, moveOf), l.alongPath(ctx, boundOf)
	return func(st *Study, fit *solver.Fit, _ int) {
		now := part
		now.Refits, now.Move, now.Bound = refitsOf(fit), moveOf(fit), boundOf(fit)
		st.Stability = now
	}, nil
}

// units has a sequel and no reader, since the greedy choice depends on γ.
func (l *lesson) units(ctx context.Context) (reader, error) {
	const mostRows, leastUnits, mostUnits = 1000, 20, 150
	whole, n := l.Solution, min(max(int(2*l.pick.DF), leastUnits), mostUnits)
	if d := l.Data; d.Rows() > mostRows && !d.matrix {
		var err error
		if whole, err = l.world.solve(ctx, d.thinned(mostRows), l.spec, l.progress); err != nil {
			return nil, err
		}
	}
	d, tikhonov, small := whole.Data, whole.filtered(solver.Filter{}).Spectrum, l.spec.capped(n)
	problem, err := l.spec.problemOf(d)
	if err != nil {
		return nil, err
	}
	options, done, err := l.world.admit(ctx, d.Rows(), small, nil)
	if err != nil {
		return nil, err
	}
	defer done()
	trainer, err := solver.NewTrainer(ctx, problem, solver.Units(n), options)
	if err != nil {
		return nil, l.world.withRemedy(err)
	}
	charge(l.world.Budget, trainer, trainer.Bytes())

	none := floats.Dot(problem.Y, problem.Y) / float64(d.Rows())
	if l.intercept() {
		none = stat.PopVariance(problem.Y, nil)
	}
	l.sequel = func(ctx context.Context, gamma float64) (reader, error) {
		_, done, err := l.world.admit(ctx, d.Rows(), small, nil)
		if err != nil {
			return nil, err
		}
		defer done()
		network, err := trainer.Train(ctx, gamma, nil)
		if err != nil {
			return nil, err
		}
		part := Study{}.Units
		part.Objectives, part.Minimum, part.Rows = append([]float64{none}, network.Trace...), fitAt(tikhonov, gamma).Objective, d.Rows()
		return func(st *Study, _ *solver.Fit, _ int) { st.Units = part }, nil
	}
	return nil, nil
}
