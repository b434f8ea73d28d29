package analysis

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/theory"
	"regpath/solver"
)

// Representer holds a few Rows, the Fit to them with its Norm and mean squared Error, and a
// function of the kernel's space that is 0 at each of them, with its own norm.
type Representer struct {
	Rows, Fit, Vanishing       Curve
	Norm, Error, VanishingNorm float64
}

// Representer returns the page of that name.
func (s *State) Representer() (Representer, Section) { return read[Representer](s) }

// prepare takes few rows, because between many a smooth kernel leaves no room that rounding does not hide.
func (Representer) prepare(ctx context.Context, l *line) (reader[Representer], error) {
	const mostRows = 7
	if !l.holdsRows() {
		return nil, errors.New("the theorem is drawn only for a single numeric input")
	}
	for n := mostRows; n >= 2; n-- {
		rows := l.rowsAlong(n)
		part, ok := l.vanishingAt(rows)
		if !ok {
			continue
		}
		few := l.data.Subset(rows)
		spectrum, err := l.solve(ctx, few)
		if err != nil {
			return nil, err
		}
		probe, err := spectrum.Probe(ctx, l.x)
		if err != nil {
			return nil, err
		}
		part.Rows = Curve{few.Inputs[0].Values, few.Response.Values}
		return func(now moment) Representer {
			fit, part := fitAt(spectrum, now.fit.Gamma), part
			part.Fit, part.Norm, part.Error = Curve{l.Along, valuesAt(probe, fit)}, fit.Norm, fit.TrainMSE
			return part
		}, nil
	}
	return nil, errors.New("no function of this kernel is 0 at two of the rows on show")
}

// vanishingAt returns a function that is 0 at some rows and swings between them: units of alternate signs
// half way, less their interpolant. It is scaled to a quarter of the response's range.
func (l *line) vanishingAt(rows []int) (part Representer, ok bool) {
	n := len(rows)
	if n < 2 {
		return part, false
	}
	centres, weights := mat.Col(nil, 0, data.PickRows(l.data.Design.X, rows)), make([]float64, 2*n-1)
	sorted := slices.Sorted(slices.Values(centres))
	for i := range n - 1 {
		centres, weights[n+i] = append(centres, sorted[i]/2+sorted[i+1]/2), float64(1-i%2*2)
	}
	at := mat.NewDense(len(centres), 1, centres)
	gram, err := solver.Gram(l.kernel, at, at)
	if err != nil {
		return part, false
	}
	norm, ok := theory.Vanishing(gram, weights, n)
	if !ok || !(norm*norm > 1e-9*mat.Max(gram)*floats.Dot(weights, weights)) { // or it is rounding
		return part, false
	}
	units, err := solver.Gram(l.kernel, l.x, at)
	if err != nil {
		return part, false
	}
	values := mat.NewVecDense(len(l.Along), nil)
	values.MulVec(units, mat.NewVecDense(len(weights), weights))
	scale := (l.Response.Max - l.Response.Min) / 4 / values.Norm(math.Inf(1))
	if !(scale > 0) || math.IsInf(scale, 0) {
		scale = 1
	}
	values.ScaleVec(scale, values)
	return Representer{Vanishing: Curve{l.Along, values.RawVector().Data}, VanishingNorm: scale * norm}, true
}
