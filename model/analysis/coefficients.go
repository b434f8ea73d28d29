package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

const mostPaths = 8

// A CoefficientPath is one coefficient of the fit at each γ of the path.
type CoefficientPath struct {
	Name   string
	Values []float64
}

// Coefficients returns the paths of the modes with the largest coefficients, the largest first,
// or of the steepest slopes if the kernel is linear. It is nil until they are ready. It needs one spectrum that holds at every γ.
func (s *State) Coefficients() []CoefficientPath {
	path, ok := s.Path.(fit.Spectral)
	if !ok {
		return nil
	}
	paths, _ := ask(s, tracing{path})
	return paths
}

type tracing struct{ fit.Spectral }

func (t tracing) Run(ctx context.Context, _ jobs.Reporter) ([]CoefficientPath, error) {
	if t.Problem().Kernel.Traits().Linear && len(t.Problem().Data.Design.Features) <= rankingColumns {
		return t.slopePaths(ctx)
	}
	coefficients := t.Spectrum().Coefficients()
	modes := fit.Largest(coefficients, mostPaths)
	paths := make([]CoefficientPath, len(modes))
	for _, gamma := range t.Gammas() {
		factors := fitAt(t.Spectrum().Spectrum, gamma).Factors()
		for k, j := range modes {
			paths[k] = CoefficientPath{"mode " + strconv.Itoa(j+1), append(paths[k].Values, factors[j]*coefficients[j])}
		}
	}
	return paths, nil
}

// slopePaths returns the paths of a linear fit's steepest slopes, per scaled input.
func (t tracing) slopePaths(ctx context.Context) ([]CoefficientPath, error) {
	features := t.Problem().Data.Design.Features
	units := mat.NewDense(len(features)+1, len(features), nil) // the last row is the origin
	paths := make([]CoefficientPath, len(features))
	for j, f := range features {
		units.Set(j, j, 1)
		paths[j].Name = t.Problem().Data.Inputs[f.Input].Name
		if f.Gaps {
			paths[j].Name = data.MissingName(paths[j].Name)
		} else if f.Indicator() {
			paths[j].Name = t.Problem().Data.Inputs[f.Input].Levels[int(f.Level)]
		}
	}
	probe, err := t.Spectrum().Probe(ctx, units)
	if err != nil {
		return nil, err
	}
	for _, gamma := range t.Gammas() {
		values := valuesAt(probe, fitAt(t.Spectrum().Spectrum, gamma))
		for j := range paths {
			paths[j].Values = append(paths[j].Values, values[j]-values[len(features)])
		}
	}
	slices.SortStableFunc(paths, func(a, b CoefficientPath) int { return cmp.Compare(math.Abs(b.Values[0]), math.Abs(a.Values[0])) })
	return paths[:min(len(paths), mostPaths)], nil
}
