package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"regpath/model/data"
	"regpath/solver"
)

// Outlying returns each row's leave-one-out residual from a fit that outliers do not rule, and the deviation of the bulk of those.
// It draws the far rows in toward the fit and fits again, a few times over, which takes no decomposition.
func (s *Spectrum) Outlying(ctx context.Context) (residuals []float64, noise float64, err error) {
	const rounds, far, medianSize = 16, 2.5, 0.6745
	d, spectrum := s.problem.Data, s.Filtered(solver.Filter{})
	y, residuals := slices.Clone(d.Response.Values), make([]float64, d.Rows())
	for round := range rounds {
		rows, err := bestRows(ctx, spectrum)
		if err != nil {
			return nil, 0, err
		}
		sizes := make([]float64, len(y))
		for i, observed := range d.Response.Values {
			if residuals[i] = observed - y[i] + rows.LOOResidual[i]; math.IsNaN(residuals[i]) {
				residuals[i] = 0
			}
			sizes[i] = math.Abs(residuals[i])
		}
		slices.Sort(sizes)
		before := noise
		if noise = sizes[len(sizes)/2] / medianSize; round == rounds-1 || math.Abs(noise-before) <= 0.02*noise {
			break
		}
		for i, r := range residuals {
			y[i] = d.Response.Values[i] - r + min(max(r, -far*noise), far*noise)
		}
		if spectrum, err = s.basis.Project(ctx, y); err != nil {
			return nil, 0, err
		}
	}
	const least = 1e-6 // of the response's deviation, where most rows are fitted exactly
	_, spread := bulk(d.Response.Values, data.Spread(d.Rows(), quantileRows))
	if noise = max(noise, least*cmp.Or(spread, math.Sqrt(d.Response.Variance))); noise == 0 {
		noise = 1
	}
	return residuals, noise, nil
}

// bestRows returns the rows of the fit that leave-one-out picks, or of a flat one if it has no pick.
func bestRows(ctx context.Context, s *solver.Spectrum) (solver.Rows, error) {
	scan, err := s.Scan(ctx)
	if err != nil {
		return solver.Rows{}, err
	}
	_, gamma := s.GammaRange()
	if choice, err := scan.Choose(ctx, solver.LOO); err == nil {
		gamma = choice.Gamma
	}
	f, err := s.Fit(gamma)
	if err != nil {
		return solver.Rows{}, err
	}
	return f.Rows(ctx)
}
