package analysis

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/internal/theory"
)

// Inverse holds two ways back from the responses v besides the fit: the Adjoint J*v and the Pseudo solution J⁺v.
type Inverse struct {
	Adjoint, Pseudo Curve
	// Samples is Jf at a few rows, if they lie on the line.
	Samples Curve
	// Gains holds φⱼ/√λⱼ, the norm that the fit makes of a unit of each mode in v, and Exact holds 1/√λⱼ for those that J⁺ keeps.
	Gains, Exact []float64
}

// Inverse returns the page of that name.
func (s *State) Inverse() (Inverse, Section) { return read[Inverse](s) }

var errConstant = errors.New("the kernel is constant on these rows, so every γ gives the same fit")

func (Inverse) prepare(_ context.Context, l *line) (reader[Inverse], error) {
	const samples = 16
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
	var rows []int
	if l.holdsRows() {
		rows = l.rowsAlong(samples)
		part.Samples.X = data.Pick(l.Extents[0].Input.Values, rows)
	}
	return func(now moment) Inverse {
		part := part
		part.Gains = gainsOf(now.fit.Factors())
		if rows != nil {
			part.Samples.Y = now.fit.RowsAt(rows).Fitted
		}
		return part
	}, nil
}
