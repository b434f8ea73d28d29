package fit

import (
	"context"

	"regpath/solver"
)

// Principal returns a problem's first principal components. It costs less than the [Machine.Spectrum], and is not kept.
func (m Machine) Principal(ctx context.Context, p Problem, w solver.Wanted, progress func(float64)) (*solver.Principal, error) {
	problem, err := p.forSolver()
	if err != nil {
		return nil, err
	}
	options, leave, err := m.Admit(ctx, p, progress)
	if err != nil {
		return nil, err
	}
	defer leave()
	found, err := solver.PrincipalComponents(ctx, problem, w, options)
	return found, m.withRemedy(err)
}
