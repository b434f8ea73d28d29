package solver

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/eigen"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// This file is the direct solve of a problem whose rank is capped. It is the low-rank route without its eigenvectors,
// which are half of the work: the eigenvalues choose γ, and a triangular factor gives the leverages there.

// A cappedSolve is ridge regression on the centred columns of the factor L.
type cappedSolve struct {
	*factor
	extension *pivotExtension
	// r is the root R of LᵀL, room is as large, and along is Lᵀv.
	r, room dense.Matrix
	along   []float64
	// spectrum has no vectors, and its null residual is only the response v.
	spectrum *Spectrum
}

// leastUnfitted is the least share of the response's sum of squares that a fit may leave, since that is found by a subtraction.
const leastUnfitted = 1e-7

func solveCapped(ctx context.Context, p Problem, gamma float64, pl plan, progress stage) (*Direct, error) {
	j, err := newJob(ctx, p, pl.team)
	if err != nil {
		return nil, err
	}
	if _, quicker := pl.condense(j); quicker {
		return nil, ErrNotDirect
	}
	f, err := factorize(ctx, j, pl, progress.part(0, 0.35))
	if err != nil {
		return nil, err
	}
	if f.rank == 0 || f.rank >= maxCentres {
		return nil, ErrNotDirect
	}
	c := &cappedSolve{factor: f, extension: f.extension()}
	if err := c.findSpectrum(ctx, p.Y, progress.part(0.35, 0.75)); err != nil {
		return nil, err
	}
	d := &Direct{Rank: c.spectrum.Rank(), Exact: f.exact()}
	if gamma == 0 {
		scan, err := c.spectrum.Scan(ctx)
		if err != nil {
			return nil, err
		}
		if d.Choice, err = scan.Choose(ctx, Evidence); err != nil {
			return nil, ErrNotDirect
		}
		gamma = d.Gamma
	}
	fit := c.spectrum.fit(gamma)
	noiseless := fit.working.TrainMSE*float64(j.x.Rows) < leastUnfitted*simd.Dot(c.spectrum.z, c.spectrum.z)
	if !(float64(f.rounding) < worstCondition*gamma) || noiseless || d.Exact && !fit.Exact() {
		return nil, ErrNotDirect
	}
	d.Step = Step{Summary: fit.Summary}
	if err := c.solve(ctx, d, progress.rest()); err != nil {
		return nil, err
	}
	d.expansion.Kernel = p.Kernel
	d.Gap, err = fit.gap(ctx, p.X, func(context.Context) (Rows, error) {
		return Rows{Fitted: d.Rows.Fitted, Residual: slices.Clone(d.Rows.Residual)}, nil
	})
	return d, err
}

// findSpectrum finds the eigenvalues, and the response's coordinates Wᵀ·R⁻ᵀ·Lᵀv, in the terms of [factor.modes].
func (c *cappedSolve) findSpectrum(ctx context.Context, y []float64, progress stage) error {
	v, units, err := c.weights.response(ctx, c.team, y, c.intercept)
	if err != nil {
		return err
	}
	if c.r, c.along, err = c.gram(ctx, c.extension.means, v, progress.part(0, 0.6)); err != nil {
		return err
	}
	c.room = dense.New(c.rank, c.rank)
	out := c.rowlessModes()
	e, err := c.eigenvalues(ctx, eigen.Values, c.r, c.room, &out, progress.rest())
	if err != nil {
		return err
	}
	z := e.Coordinates(triangle.SolveTransposed(c.r, c.along))[:len(out.values)]
	c.spectrum = &Spectrum{modes: &out, z: z, nullResidual: v, nullSquares: max(simd.Dot(v, v)-simd.Dot(z, z), 0), units: units}
	return nil
}

// solve fills in the fit at its γ. With LᵀL + mγI = TᵀT, a row l of L has the leverage ‖T⁻ᵀl‖².
func (c *cappedSolve) solve(ctx context.Context, d *Direct, progress stage) error {
	s, m, t := c.spectrum, c.x.Rows, c.room
	ridge := float64(m) * d.Gamma
	err := c.eachTile(ctx, t, func(w *dense.Workspace, product dense.Matrix, at tile) {
		w.Mul(product, 1, c.r.Slice(0, at.i1, at.i0, at.i1).T(), c.r.Slice(0, at.i1, at.j0, at.j1).View(), 0)
	})
	if err != nil {
		return err
	}
	for i := range c.rank {
		t.Row(i)[i] += ridge
	}
	if err := triangle.Cholesky(ctx, c.team, t); err != nil {
		return err
	}
	if err := dense.MirrorUpper(ctx, c.team, t); err != nil { // Tᵀ goes under the diagonal
		return err
	}
	half := triangle.SolveTransposed(t, c.along)
	d.Rows = rowsOver(make([]float64, rowsFields*m))
	base := interceptLeverage(c.intercept, m)
	err = c.l.Sweep(ctx, c.team, func(worker int, p panel.Panel) {
		room := &c.scratch[worker]
		u := c.centred(&room.in, p, c.extension.means, 0, c.rank)
		triangle.SolveLower(&room.Workspace, t, u)
		addColumnSquares(p.Of(d.Rows.Leverage), 1, u)
		simd.Combine(p.Of(d.Rows.Fitted), u.Data, u.Stride, half)
		for i := p.Lo; i < p.Hi; i++ {
			root, leverage := c.weights.root(i), min(d.Rows.Leverage[i]+c.weights.at(i)*base, 1)
			residual := (s.nullResidual[i] - d.Rows.Fitted[i]) / root
			d.setRow(i, s.units, d.Rows.Fitted[i]/root, residual, residual/(1-leverage), leverage, root)
		}
		progress.reach(c.l.Share(p))
	})
	if err != nil {
		return err
	}
	floats.Scale(d.NoiseSD, d.Rows.SD)
	for i, left := range d.Rows.LOOResidual {
		d.LOOMSE += c.weights.at(i) * left * left / float64(m)
	}
	if err := triangle.SolveUpper(ctx, c.team, t, dense.Over(c.rank, 1, half)); err != nil {
		return err
	}
	floats.Scale(s.units.scale, half)
	d.expansion = c.extension.expandColumns(half)
	d.expansion.Intercept += s.units.level(0)
	c.givePosterior(d, ridge)
	return nil
}

// givePosterior lets d work its posterior out when that is first asked for. It keeps nothing of L.
func (c *cappedSolve) givePosterior(d *Direct, ridge float64) {
	o, extension, r, m := c.spectrum.modes, c.extension, c.r, c.x.Rows
	p := &Posterior{Ridge: ridge, FreeIntercept: c.intercept}
	if !o.exact {
		p.Leftover = c.unexplained(c.total.most)
	}
	var mutex sync.Mutex
	d.posterior = func(ctx context.Context) (_ *Posterior, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		if p.Design == nil {
			p.Design, err = extension.design(ctx, o, m, r.Rows, func(row []float64, i int) { columnOf(row, r, i) }, nil)
		}
		return p, err
	}
	d.variances = func(ctx context.Context, dst []float64, points *mat.Dense) error {
		p, err := d.posterior(ctx)
		if err != nil {
			return err
		}
		return p.variances(ctx, dst, d.expansion.Kernel, points, d.expansion.Centres)
	}
}
