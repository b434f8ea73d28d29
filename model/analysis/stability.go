package analysis

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/internal/theory"
	"regpath/solver"
)

// Stability holds refits after changes in the responses of root mean square Delta. Move is the
// furthest that they went in the kernel's norm and Bound the furthest possible, now and along the path.
// PseudoRefits and PseudoBound are those at γ = 0.
type Stability struct {
	Refits, PseudoRefits            []Curve
	Delta, Move, Bound, PseudoBound float64
	Moves, Bounds                   Curve
}

// Stability returns the page of that name.
func (s *State) Stability() (Stability, Section) { return read[Stability](s) }

// joltSize returns the deviation of the noise, but no less than shows in a picture.
func (l *line) joltSize() float64 {
	noise := l.scores.Noise
	if l.Truth != nil {
		noise = l.data.Table.Truth.Noise
	}
	if least := math.Sqrt(l.data.Response.Variance) / 100; !(noise > least) {
		return least
	}
	return noise
}

func (Stability) prepare(ctx context.Context, l *line) (reader[Stability], error) {
	const refits = 8
	points, probe, err := l.coarse(ctx, l.spectrum)
	if err != nil {
		return nil, err
	}
	modes, eigenvalues, along := theory.NewModes(l.spectrum, probe), l.spectrum.Eigenvalues(), data.Pick(l.Along, points)
	delta := l.joltSize()
	jolts := theory.Jolts(l.spectrum, delta, l.intercept(), refits)
	boundOf := func(fit *solver.Fit) float64 { return delta * theory.Amplification(eigenvalues, l.filter, fit) }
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
	part, pseudo := Stability{}, fitAt(l.spectrum, 0)
	part.Delta, part.PseudoRefits, part.PseudoBound = delta, refitsOf(pseudo), boundOf(pseudo)
	part.Moves, part.Bounds = l.alongPath(ctx, moveOf), l.alongPath(ctx, boundOf)
	return func(now moment) Stability {
		part := part
		part.Refits, part.Move, part.Bound = refitsOf(now.fit), moveOf(now.fit), boundOf(now.fit)
		return part
	}, nil
}
