package analysis

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/model/internal/theory"
)

// Smoothness holds the penalty on a long wave, its squared norm over its mean square, against its cycles
// over the rows' range. The Gaussian and sinc have a Width that is a share of that range: the kernel's if it is one of them, and else a tenth.
type Smoothness struct {
	Gaussian, Sinc, Sobolev Curve
	Width                   float64
	// Kept holds the cycles at which the penalty rises through 1/γ, under each of the three, or NaN.
	Kept struct{ Gaussian, Sinc, Sobolev float64 }
}

// Smoothness returns the page of that name.
func (s *State) Smoothness() (Smoothness, Section) { return read[Smoothness](s) }

func (Smoothness) prepare(_ context.Context, l *line) (reader[Smoothness], error) {
	const points, greatest = 400, 1e8
	input := l.Extents[0].Input
	if !l.holdsRows() || !(input.Max > input.Min) {
		return nil, errors.New("a wave needs a single input that is a number or a time")
	}
	width := 0.1
	native, ok := l.path.Problem().NativeWidth()
	if name := l.path.Problem().Kernel.String(); ok && (name == "gaussian" || name == "sinc") {
		width = native / (input.Max - input.Min)
	}
	cycles := floats.Span(make([]float64, points), 0, math.Sqrt(math.Log(greatest))/(math.Pi*width))
	tabulate := func(penalty func(float64) float64) Curve {
		c := Curve{cycles, make([]float64, points)}
		for i, at := range cycles {
			c.Y[i] = penalty(at)
		}
		return c
	}
	edge, flat := 1/(2*math.Pi*width), theory.SincPenalty(0, width)
	part := Smoothness{
		Gaussian: tabulate(func(at float64) float64 { return theory.GaussianPenalty(at, width) }), Sobolev: tabulate(theory.SobolevPenalty),
		Sinc: Curve{[]float64{0, edge}, []float64{flat, flat}}, Width: width,
	}
	return func(now moment) Smoothness {
		part, threshold := part, 1/now.fit.Gamma
		part.Kept.Gaussian = math.Sqrt(math.Log(threshold/theory.GaussianPenalty(0, width))) / (math.Pi * width)
		part.Kept.Sobolev = math.Sqrt(threshold / theory.SobolevPenalty(1))
		part.Kept.Sinc = edge
		if threshold < flat {
			part.Kept.Sinc = math.NaN()
		}
		return part
	}, nil
}
