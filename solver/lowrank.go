package solver

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/eigen"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// modes turns the factor into the eigenvectors of LLᵀ, in place.
//
// With L centred, LᵀL = RᵀR and RRᵀ = W·mΛ·Wᵀ, they are Q = L·R⁻¹·W. L's columns
// differ greatly in size but are far from dependent, so L·R⁻¹ is orthonormal, and
// so is Q, down to the smallest eigenvalue. The eigenvectors of LᵀL itself would
// not give that.
func (f *factor) modes(ctx context.Context, progress stage) (modes, error) {
	m, ext := float64(f.x.Rows), f.extension()

	// The three stages cost about mr², 10r³ and 2mr².
	total := 3*m + 10*float64(f.rank)
	first, second := m/total, 1-2*m/total
	r, _, err := f.gram(ctx, ext.means, nil, progress.part(0, first))
	if err != nil {
		return modes{}, err
	}
	out := f.rowlessModes()
	out.extension = ext
	rotation, err := f.diagonalize(ctx, r, &out, progress.part(first, second))
	if err != nil {
		return modes{}, err
	}
	ext.rotation = dense.Pack(rotation.View())
	return out, f.rotate(ctx, ext, &out, progress.part(second, 1))
}

// extension returns one that lacks its rotation.
func (f *factor) extension() *pivotExtension {
	ext := &pivotExtension{anchored: f.anchored, blocks: f.blocks, means: make([]float64, f.rank)}
	if f.intercept {
		floats.ScaleTo(ext.means, 1/float64(f.x.Rows), f.sums)
	}
	return ext
}

// rowlessModes returns modes with only what is known before their eigenvalues.
func (f *factor) rowlessModes() modes {
	out := f.blankModes(f.rounding)
	out.exact, out.missed = f.exact(), f.weightedTau()
	if !out.exact {
		out.witnesses = drawWitnesses(f.leftover, f.total.trace)
	}
	return out
}

// weightedTau bounds every eigenvalue that L misses of the weighted problem.
func (f *factor) weightedTau() float64 {
	if f.weights.each == nil {
		return f.tau()
	}
	var sum float64
	for i, d := range f.leftover {
		sum += f.weights.each[i] * max(d, 0)
	}
	return sum / float64(f.x.Rows)
}

// diagonalize overwrites LᵀL with R, gives out its eigenvalues, and returns R⁻¹·W.
func (f *factor) diagonalize(ctx context.Context, r dense.Matrix, out *modes, progress stage) (dense.Matrix, error) {
	if f.rank == 0 {
		return dense.Matrix{}, nil
	}
	e, err := f.eigenvalues(ctx, eigen.Symmetric, r, dense.New(f.rank, f.rank), out, progress.part(0.1, 0.85))
	if err != nil {
		return dense.Matrix{}, err
	}
	w, err := e.Vectors(ctx, len(out.values))
	if err != nil {
		return dense.Matrix{}, err
	}
	return w, triangle.SolveUpper(ctx, f.team, r, w)
}

type eigensolver func(context.Context, parallel.Team, dense.Matrix, func(done float64)) (*eigen.Decomposition, error)

// eigenvalues overwrites LᵀL with R, gives out its eigenvalues, and returns the decomposition of R·Rᵀ, which takes room over.
func (f *factor) eigenvalues(ctx context.Context, decompose eigensolver, r, room dense.Matrix, out *modes, progress stage) (*eigen.Decomposition, error) {
	if err := triangle.Cholesky(ctx, f.team, r); err != nil {
		return nil, err
	}
	err := f.eachTile(ctx, room, func(w *dense.Workspace, product dense.Matrix, t tile) {
		w.Mul(product, 1, r.Slice(t.i0, t.i1, t.j0, f.rank).View(), r.Slice(t.j0, t.j1, t.j0, f.rank).T(), 0)
	})
	if err != nil {
		return nil, err
	}
	e, err := decompose(ctx, f.team, room, progress.reach)
	if err == nil {
		out.setValues(e.Values, f.x.Rows, f.rounding)
	}
	return e, err
}

// eachTile visits the parts of a's upper triangle.
func (f *factor) eachTile(ctx context.Context, a dense.Matrix, visit func(w *dense.Workspace, part dense.Matrix, t tile)) error {
	tiles := upperTiles(a.Rows, 192)
	return f.team.For(ctx, len(tiles), func(worker, i int) {
		t := tiles[i]
		visit(&f.scratch[worker].Workspace, a.Slice(t.i0, t.i1, t.j0, t.j1), t)
	})
}

// rotate rewrites L as Q, and the leftover diagonal as what Q leaves of each row's leverage.
func (f *factor) rotate(ctx context.Context, ext *pivotExtension, out *modes, progress stage) error {
	k := len(out.values)
	variances := out.variances(f.x.Rows)
	base, unexplained := interceptLeverage(f.intercept, f.x.Rows), make([]float64, f.l.Groups())
	err := f.l.Sweep(ctx, f.team, func(worker int, p panel.Panel) {
		s, d := &f.scratch[worker], p.Of(f.leftover)
		lt, q := f.centred(&s.in, p, ext.means, 0, f.rank), s.out.matrix(p.Rows(), k)
		s.MulPacked(ctx, q, lt.T(), ext.rotation)
		f.l.Write(q.Data, p)
		f.weights.scale(d, p.Lo)
		f.weights.scale(d, p.Lo)
		addColumnSquares(d, 1, lt)
		var most float64
		for i := range q.Rows {
			row, weight := q.Row(i), f.weights.at(p.Lo+i)
			_, explained := simd.Moments(row, variances, variances)
			most = max(most, (d[i]-explained)/weight)
			d[i] = max(1-weight*base-simd.Dot(row, row), 0)
		}
		unexplained[p.Group] = max(unexplained[p.Group], most)
		progress.reach(f.l.Share(p))
	})
	out.q, out.outside = &stored{f.l, k, f.team}, f.leftover
	if out.complete(f.x.Rows, f.intercept) {
		clear(out.outside)
	}
	out.unexplained = f.unexplained(floats.Max(unexplained))
	return err
}

// unexplained bounds what is left of any entry of K's diagonal, given the most that was found.
func (f *factor) unexplained(most float64) float64 {
	const margin = 1.01 // a probe at the same rows rounds differently
	return margin*most + f.rounding.noise(f.rank)
}

// addColumnSquares adds to dst[i] alpha times the sum of squares of a's column i.
func addColumnSquares(dst []float64, alpha float64, a dense.Matrix) {
	for j := range a.Rows {
		simd.AddSquares(dst, alpha, a.Row(j))
	}
}
