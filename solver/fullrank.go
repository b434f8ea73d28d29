package solver

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/eigen"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// denseModes decomposes the whole kernel matrix.
func denseModes(ctx context.Context, j job, r rounding, progress stage) (modes, error) {
	m := j.x.Rows
	ext := newRowExtension(j)
	k, _, err := ext.matrix(ctx, j, r)
	if err != nil {
		return modes{}, err
	}
	e, first, err := decomposeLifted(ctx, j, k, r, progress)
	if err != nil {
		return modes{}, err
	}
	out := j.blankModes(r)
	out.exact, out.extension, out.unexplained = true, ext, 2*float64(m)*r.null()
	out.setValues(e.Values[first:], m, r)
	if j.drafts != nil {
		unfinished := out // a draft must not keep the vectors alive
		unfinished.extension = nil
		var busy sync.Mutex // drafts share the decomposition's room
		j.drafts(func(y []float64) (*Spectrum, error) {
			busy.Lock()
			defer busy.Unlock()
			return unfinished.draft(ctx, *ext, e, first, y)
		})
	}

	q, err := e.Vectors(ctx, m)
	if err != nil {
		return modes{}, err
	}
	last := first + len(out.values)
	out.outside = make([]float64, m)
	for i := range m { // a sum over the null modes leaves nothing to cancel
		out.outside[i] = simd.Dot(q.Row(i)[last:], q.Row(i)[last:])
	}
	err = out.adopt(ctx, ext, q.Slice(0, m, first, last))
	return out, err
}

// decomposeLifted decomposes what [rowExtension.matrix] returns. It also gives the index of the first mode.
func decomposeLifted(ctx context.Context, j job, k dense.Matrix, r rounding, progress stage) (*eigen.Decomposition, int, error) {
	e, err := eigen.Symmetric(ctx, j.team, k, progress.part(0.02, 0.99).reach)
	switch {
	case err != nil:
		return nil, 0, err
	case e.Values[k.Rows-1]/float64(k.Rows) < r.negative():
		return nil, 0, errIndefinite
	case j.intercept:
		return e, 1, nil // after the constant vector
	}
	return e, 0, nil
}

// adopt takes over the storage of the modes' vectors, and shares them with the extension.
func (o *modes) adopt(ctx context.Context, ext *rowExtension, q dense.Matrix) (err error) {
	held := &stored{panel.Store{Layout: panel.Layout(q.Rows)}, q.Cols, o.team}
	o.q = held
	if q.Cols == 0 {
		return nil
	}
	held.Store, err = panel.Adopt(ctx, q)
	ext.q, ext.variances = dense.Over(q.Rows, q.Cols, q.Data), o.variances(q.Rows)
	return err
}

// rowExtension evaluates the eigenvectors at new points from the kernel at every row:
// qⱼ(x) = qⱼᵀ√W·k(x)/(mλⱼ).
type rowExtension struct {
	kernel    kernel.Kernel
	x         kernel.Points
	weights   rowWeights
	means     []float64 // of K's rows, or nil without an intercept
	mean      float64   // of all K
	q         dense.Matrix
	variances []float64 // mλⱼ
}

func newRowExtension(j job) *rowExtension {
	return &rowExtension{kernel: j.kernel, weights: j.weights, x: kernel.Transposed(j.x, make([]float64, j.x.Rows*j.x.Cols))}
}

// matrix returns the kernel matrix, centred and then lifted, and the Frobenius norm that it had in between.
func (b *rowExtension) matrix(ctx context.Context, j job, r rounding) (k dense.Matrix, size float64, err error) {
	if k, size, err = b.centred(ctx, j); err != nil {
		return k, 0, err
	}
	return k, size, b.lift(ctx, j, k, size, r)
}

// centred returns the kernel matrix, doubly centred if there is an intercept, and its Frobenius norm.
func (b *rowExtension) centred(ctx context.Context, j job) (k dense.Matrix, size float64, err error) {
	m := j.x.Rows
	data, err := panel.Allocate(ctx, m*m)
	if err != nil {
		return k, 0, err
	}
	k, means, squares := dense.Over(m, m, data), make([]float64, m), make([]float64, m)
	err = j.team.For(ctx, m, func(_, i int) {
		b.kernel.Evaluate(k.Row(i), j.x.Row(i), b.x)
		means[i] = b.meanOf(k.Row(i))
		if !j.intercept {
			b.weighRow(k.Row(i), i)
			squares[i] = simd.Dot(k.Row(i), k.Row(i))
		}
	})
	if err != nil || !j.intercept {
		return k, math.Sqrt(simd.Sum(squares)), err
	}

	b.means, b.mean = means, b.meanOf(means)
	err = j.team.For(ctx, m, func(_, i int) {
		b.centre(k.Row(i), means[i], 1)
		b.weighRow(k.Row(i), i)
		squares[i] = simd.Dot(k.Row(i), k.Row(i))
	})
	return k, math.Sqrt(simd.Sum(squares)), err
}

// lift makes the constant vector the first eigenvector of k's upper triangle, by a margin, if there is an intercept.
// In the null space it would mix with the other null vectors.
func (b *rowExtension) lift(ctx context.Context, j job, k dense.Matrix, size float64, r rounding) error {
	if !j.intercept {
		return nil
	}
	lift := liftOf(size, r, k.Rows)
	return j.team.For(ctx, k.Rows, func(_, i int) { b.weights.addOuter(k.Row(i)[i:], lift, i, i) })
}

// liftOf returns the eigenvalue of K/m that the constant vector is lifted to.
func liftOf(size float64, r rounding, rows int) float64 { return (2*size + float64(r)) / float64(rows) }

func (b *rowExtension) meanOf(k []float64) float64 { return b.weights.sum(k, 0) / float64(len(k)) }

// weighRow turns row i of K into that of √W·K·√W.
func (b *rowExtension) weighRow(k []float64, i int) {
	b.weights.scale(k, 0)
	if b.weights.roots != nil {
		simd.Scale(b.weights.roots[i], k)
	}
}

// centre turns a row of K, whose mean is given, into one of the doubly centred kernel. mass is 1 for a
// point's row, and the sum of the weights for a functional's.
func (b *rowExtension) centre(k []float64, mean, mass float64) {
	simd.Axpy(-mass, b.means, k)
	simd.Offset(k, k, mass*b.mean-mean)
}

func (b *rowExtension) evaluate(ctx context.Context, team parallel.Team, x, q dense.Matrix, prior []float64) error {
	const height = 2 * panel.Height

	m, most := b.x.Cols, min(x.Rows, height)
	buf, coordinates := make([]float64, most*m), make([]float64, most*x.Cols)
	masses := slices.Repeat([]float64{1}, most)
	for lo := 0; lo < x.Rows; lo += height {
		hi := min(lo+height, x.Rows)
		k := dense.Over(hi-lo, m, buf)
		b.kernel.Diagonal(prior[lo:hi], kernel.Transposed(rowRange(x, lo, hi), coordinates))
		err := team.For(ctx, k.Rows, func(_, i int) { b.kernel.Evaluate(k.Row(i), x.Row(lo+i), b.x) })
		if err == nil {
			err = b.project(ctx, team, kernelSums{k, prior[lo:hi], masses}, rowRange(q, lo, hi))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *rowExtension) centres() kernel.Points { return b.x }

func (b *rowExtension) project(ctx context.Context, team parallel.Team, sums kernelSums, q dense.Matrix) error {
	err := team.For(ctx, q.Rows, func(_, i int) {
		k, mass := sums.atCentres.Row(i), sums.mass[i]
		if b.means != nil {
			mean := b.meanOf(k)
			b.centre(k, mean, mass)
			sums.prior[i] += mass * (mass*b.mean - 2*mean)
		}
		b.weights.scale(k, 0)
	})
	if err != nil || q.Cols == 0 {
		return err
	}
	err = dense.Mul(ctx, team, q, 1, sums.atCentres.View(), b.q.View(), 0)
	for i := range q.Rows {
		floats.Div(q.Row(i), b.variances)
	}
	return err
}

func (b *rowExtension) expand(coordinates []float64) Expansion {
	m := b.x.Cols
	e := Expansion{Kernel: sealed{b.kernel}, Centres: mat.NewDense(m, b.x.Rows, nil), Weights: make([]float64, m)}
	for i := range m {
		columnOf(e.Centres.RawRowView(i), b.x.Matrix, i)
	}
	simd.Dots(e.Weights, b.q.Data, b.q.Stride, floats.DivTo(make([]float64, len(coordinates)), coordinates, b.variances))
	b.weights.scale(e.Weights, 0)
	if b.means != nil {
		floats.AddConst(-simd.Sum(e.Weights)/float64(m), e.Weights)
		e.Intercept = -simd.Dot(b.means, e.Weights)
	}
	return e
}

// bytes leaves out q, which is the spectrum's own.
func (b *rowExtension) bytes() int64 { return 8 * int64(len(b.x.Data)+len(b.means)+len(b.variances)) }
