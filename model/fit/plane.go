package fit

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"regpath/solver"
)

// A Plane is a fit of the linear kernel, before any link: the intercept plus each column of the design times its coefficient.
type Plane struct {
	Coefficients []float64
	Intercept    float64
}

// PlaneOf returns that of a path's fit to one response. The path's kernel must be the linear one.
func PlaneOf(ctx context.Context, p Path, f Fit) (Plane, error) {
	e, err := expansionOf(ctx, f)
	plane := Plane{make([]float64, len(p.Problem().Data.Design.Features)), e.Intercept}
	for i, weight := range e.Weights {
		floats.AddScaled(plane.Coefficients, weight, e.Centres.RawRowView(i))
	}
	if n, ok := f.(*network); ok { // whose classifier works with the labels ±1
		middle, half := n.path.labelling()
		floats.Scale(half, plane.Coefficients)
		plane.Intercept = middle + half*plane.Intercept
	}
	return plane, err
}

// expansionOf returns a fit's first predictor, without the work of its deviation.
func expansionOf(ctx context.Context, f Fit) (solver.Expansion, error) {
	switch f := f.(type) {
	case *filtered:
		return f.fit.Expansion(ctx)
	case *minimized:
		return f.assessment.Expansion(), nil
	}
	predictors, err := f.Predictors(ctx)
	if err != nil {
		return solver.Expansion{}, err
	}
	return predictors[0].Expansion, nil
}
