package solver

import (
	"cmp"
	"context"
	"errors"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// An Estimate is a leave-one-out error that was had without a decomposition.
type Estimate struct{ Gamma, LOOMSE float64 }

var errUnestimated = errors.New("γ is too small to be solved at without a decomposition")

// estimateReach is the points of the grid on either side of the exact one.
const estimateReach = gridPerDecade

// EstimateLOO returns the error under Tikhonov's filter on the standard grid, with γ rising, within a factor of 10
// of gamma and inside [Spectrum.GammaRange]. It takes about a third of the time of a decomposition at full rank,
// and gives a [*MemoryError] where that would not fit.
//
// The error is exact at the point that is nearest to gamma, and it fails if that is out of range. A
// factor of 3 away it is usually within 1%, and at 10 within 5%.
func EstimateLOO(ctx context.Context, p Problem, gamma float64, o Options) ([]Estimate, error) {
	if err := cmp.Or(p.validate(), o.validate(), checkGamma(gamma)); err != nil {
		return nil, err
	}
	m := p.rows()
	if needed, allowed := shapeOf(p).bytes(densePlan(m)), cmp.Or(o.Memory, defaultMemory); needed > allowed {
		return nil, &MemoryError{Needed: needed, Allowed: allowed}
	}
	j, err := newJob(ctx, p, parallel.Team(o.Workers))
	if err != nil {
		return nil, err
	}
	v, units, err := j.weights.response(ctx, j.team, p.Y, j.intercept)
	if err != nil {
		return nil, err
	}
	centre, progress := gridBelow(1.12*min(max(gamma, 1e-300), 1e300)), wholeStage(o.Progress)
	s, least, err := stopMatrix(ctx, j, gridPoint(centre), progress)
	if err != nil {
		return nil, err
	}
	e, err := newNearby(ctx, j.team, s, v)
	if err != nil {
		return nil, err
	}
	var all []Estimate
	for index := max(centre-estimateReach, gridBelow(least)+1); index <= centre+estimateReach; index++ {
		all = append(all, Estimate{Gamma: gridPoint(index)})
	}
	err = j.team.For(ctx, len(all), func(_, g int) {
		all[g].LOOMSE = units.squared(e.looSquares(all[g].Gamma/gridPoint(centre)) / float64(m))
	})
	progress.reach(1)
	return all, err
}

// stopMatrix returns S = mγ(K + mγI)⁻¹, which takes the working response to its residual, and the least γ that would do.
func stopMatrix(ctx context.Context, j job, gamma float64, progress stage) (s dense.Matrix, least float64, err error) {
	const clearance = 8 // of γ over rounding

	ext, m := newRowExtension(j), float64(j.x.Rows)
	diagonal := make([]float64, j.x.Rows)
	j.kernel.Diagonal(diagonal, ext.x)
	r := rounding(simd.Sum(diagonal) / m)
	if err := r.validate(); err != nil {
		return s, 0, err
	}
	s, size, err := ext.matrix(ctx, j, r)
	if least = max(1e-12*size/m, clearance*r.null(), 1e-300); err != nil || !(gamma > least) {
		return s, 0, cmp.Or(err, errUnestimated)
	}
	for i := range s.Rows {
		s.Row(i)[i] += m * gamma
	}
	progress.reach(0.1)
	if err := triangle.Cholesky(ctx, j.team, s); err != nil {
		return s, 0, err
	}
	progress.reach(0.4)
	if err := triangle.Invert(ctx, j.team, s, dense.New(s.Rows, s.Rows)); err != nil {
		return s, 0, err
	}
	progress.reach(0.9)
	var ofConstant float64 // what is stopped of it in spite of its lift
	if j.intercept {
		ofConstant = gamma / (gamma + liftOf(size, r, j.x.Rows))
	}
	return s, least, j.team.For(ctx, s.Rows, func(_, i int) {
		simd.Scale(m*gamma, s.Row(i))
		j.weights.addOuter(s.Row(i), -ofConstant/m, i, 0)
	})
}
