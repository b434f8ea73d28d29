package analysis

import (
	"context"
	"strconv"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
)

const mostPaths = 8

// A CoefficientPath is one coefficient of the fit at each γ of the path.
type CoefficientPath struct {
	Name   string
	Values []float64
}

// Coefficients returns the paths of the modes with the largest coefficients, the largest first.
// It is nil until they are ready. It needs one spectrum that holds at every γ.
func (s *State) Coefficients() []CoefficientPath {
	path, ok := s.Path.(fit.Spectral)
	if !ok {
		return nil
	}
	paths, _ := ask(s, tracing{path})
	return paths
}

type tracing struct{ fit.Spectral }

func (t tracing) Run(_ context.Context, _ jobs.Reporter) ([]CoefficientPath, error) {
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
