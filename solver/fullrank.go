package solver

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/eigen"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// denseModes decomposes the whole kernel matrix.
func denseModes(ctx context.Context, j job, r rounding, progress stage) (modes, error) {
	m := j.x.Rows
	basis := &rowBasis{kernel: j.kernel, x: transposed(j.x, make([]float64, m*j.x.Cols))}
	k, err := basis.matrix(ctx, j, r)
	if err != nil {
		return modes{}, err
	}
	e, err := eigen.Symmetric(ctx, j.team, k, progress.part(0.02, 0.99).reach)
	if err != nil {
		return modes{}, err
	}
	if e.Values[m-1]/float64(m) < r.negative() {
		return modes{}, errIndefinite
	}
	z := e.Project(j.v)
	q, err := e.Vectors(ctx, m)
	if err != nil {
		return modes{}, err
	}

	first := 0
	if j.intercept {
		first = 1 // the constant vector
	}
	out := modes{exact: true, basis: basis, unexplained: 2 * float64(m) * r.null()}
	out.setValues(e.Values[first:], m, r)
	last := first + len(out.values)
	out.z = z[first:last]
	out.setNullSpace(q.Slice(0, m, last, m), z[last:], out.nullNoise(m, j.intercept))
	if len(out.values) == 0 {
		out.q.Layout = panel.Layout(m)
		return out, nil
	}
	kept := q.Slice(0, m, first, last)
	out.q, err = panel.Adopt(ctx, kept)
	basis.q, basis.variances = dense.Over(m, kept.Cols, kept.Data), out.variances(m)
	return out, err
}

// setNullSpace sums over the null modes, which leaves nothing to cancel.
func (o *modes) setNullSpace(q dense.Matrix, z []float64, noise nullNoise) {
	o.nullResidual, o.nullLeverage, o.nullSquares = make([]float64, q.Rows), make([]float64, q.Rows), simd.Dot(z, z)
	for i := range q.Rows {
		o.nullResidual[i], o.nullLeverage[i] = noise.clean(simd.Dot(q.Row(i), z), simd.Dot(q.Row(i), q.Row(i)))
	}
}

// rowBasis evaluates the eigenvectors at new points from the kernel at every row:
// qⱼ(x) = qⱼᵀk(x)/(mλⱼ).
type rowBasis struct {
	kernel    Kernel
	x         points
	means     []float64 // of K's rows, or nil without an intercept
	mean      float64   // of all K
	q         dense.Matrix
	variances []float64 // mλⱼ
}

// matrix returns the kernel matrix. With an intercept it is doubly centred, and
// then the constant vector is lifted to be the first eigenvector, by a margin. In
// the null space it would mix with the other null vectors.
func (b *rowBasis) matrix(ctx context.Context, j job, r rounding) (dense.Matrix, error) {
	m := j.x.Rows
	data, err := panel.Allocate(ctx, m*m)
	if err != nil {
		return dense.Matrix{}, err
	}
	k, means := dense.Over(m, m, data), make([]float64, m)
	err = j.team.For(ctx, m, func(_, i int) {
		b.kernel.evaluate(k.Row(i), j.x.Row(i), b.x)
		means[i] = simd.Sum(k.Row(i)) / float64(m)
	})
	if err != nil || !j.intercept {
		return k, err
	}

	b.means, b.mean = means, simd.Sum(means)/float64(m)
	squares := make([]float64, m)
	err = j.team.For(ctx, m, func(_, i int) {
		b.centre(k.Row(i), means[i])
		squares[i] = simd.Dot(k.Row(i), k.Row(i))
	})
	if err != nil {
		return k, err
	}
	lift := (2*math.Sqrt(simd.Sum(squares)) + float64(r)) / float64(m)
	return k, j.team.For(ctx, m, func(_, i int) { simd.Offset(k.Row(i)[i:], k.Row(i)[i:], lift) })
}

// centre turns K(x, uᵢ), whose mean is given, into the doubly centred kernel.
func (b *rowBasis) centre(k []float64, mean float64) {
	simd.Axpy(-1, b.means, k)
	simd.Offset(k, k, b.mean-mean)
}

func (b *rowBasis) evaluate(ctx context.Context, team parallel.Team, x, q dense.Matrix, prior []float64) error {
	const height = 2 * panel.Height

	m, most := b.x.Cols, min(x.Rows, height)
	buf, coordinates := make([]float64, most*m), make([]float64, most*x.Cols)
	for lo := 0; lo < x.Rows; lo += height {
		hi := min(lo+height, x.Rows)
		k := dense.Over(hi-lo, m, buf)
		b.kernel.diagonal(prior[lo:hi], transposed(rowRange(x, lo, hi), coordinates))
		err := team.For(ctx, k.Rows, func(_, i int) {
			b.kernel.evaluate(k.Row(i), x.Row(lo+i), b.x)
			if b.means != nil {
				mean := simd.Sum(k.Row(i)) / float64(m)
				b.centre(k.Row(i), mean)
				prior[lo+i] += b.mean - 2*mean
			}
		})
		if err == nil && q.Cols > 0 {
			err = dense.Mul(ctx, team, rowRange(q, lo, hi), 1, k.View(), b.q.View(), 0)
		}
		if err != nil {
			return err
		}
		for i := lo; i < hi; i++ {
			floats.Div(q.Row(i), b.variances)
		}
	}
	return nil
}

func (b *rowBasis) expand(coordinates []float64) Expansion {
	m := b.x.Cols
	e := Expansion{Kernel: b.kernel, Centres: mat.NewDense(m, b.x.Rows, nil), Weights: make([]float64, m)}
	for i := range m {
		columnOf(e.Centres.RawRowView(i), b.x.Matrix, i)
	}
	simd.Dots(e.Weights, b.q.Data, b.q.Stride, floats.DivTo(make([]float64, len(coordinates)), coordinates, b.variances))
	if b.means != nil {
		floats.AddConst(-simd.Sum(e.Weights)/float64(m), e.Weights)
		e.Intercept = -simd.Dot(b.means, e.Weights)
	}
	return e
}

// bytes leaves out q, which is the spectrum's own.
func (b *rowBasis) bytes() int64 { return 8 * int64(len(b.x.Data)+len(b.means)+len(b.variances)) }
