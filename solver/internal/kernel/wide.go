package kernel

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// wideFrom is the number of coordinates from which products of matrices beat sums along each row, which wait for the cache.
const wideFrom = 16

// A wideLeaf is a radial or linear kernel on many coordinates. It takes its matrix from XXᵀ, and its derivatives by X from one more product.
// Distances lose digits that way, which a gradient can spare and a fit cannot.
type wideLeaf struct {
	*leaf
	// pairs holds the inner products. Once a row has been pulled, it holds what multiplies X in that row's derivatives.
	pairs   dense.Matrix
	squares []float64
}

func (l *wideLeaf) prepare(ctx context.Context, team parallel.Team, room []float64) error {
	m := l.x.Cols
	l.pairs, l.squares = dense.Over(m, m, room), make([]float64, m)
	if err := dense.Gram(ctx, team, l.pairs, 1, l.x.View()); err != nil {
		return err
	}
	for i := range l.squares {
		l.squares[i] = l.pairs.At(i, i)
	}
	return nil
}

// arguments sets q to the last entries of row i, as a radial kernel's profile takes them.
func (l *wideLeaf) arguments(q []float64, k radial, i int) {
	const rounding = 64 * epsilon
	from, scale, reach := l.pairs.Cols-len(q), k.scale()*k.scale(), k.reach()
	products, squares := l.pairs.Row(i)[from:], l.squares[from:]
	for j := range q {
		both := l.squares[i] + squares[j]
		switch distance := both - 2*products[j]; {
		case distance <= rounding*both:
			q[j] = 0
		case scale*distance < reach:
			q[j] = scale * distance
		default:
			q[j] = reach
		}
	}
}

func (l *wideLeaf) values(dst []float64, i int, _ *Gradient) {
	if k, ok := l.kernel.(radial); ok {
		l.arguments(dst, k, i)
		k.apply(dst)
	} else {
		copy(dst, l.pairs.Row(i)[l.pairs.Cols-len(dst):])
	}
}

func (l *wideLeaf) pull(w []float64, factor float64, i int, g *Gradient, weigh bool) (sum float64) {
	row := l.pairs.Row(i)[:len(w)]
	k, ok := l.kernel.(radial)
	if !ok {
		sum = simd.Dot(l.pairs.Row(i)[l.pairs.Cols-len(w):], w)
		floats.ScaleTo(row, 2*factor, w)
		return sum
	}
	q, spare := g.take(len(w)), g.take(len(w))
	defer g.give(spare, q)
	l.arguments(q, k, i)
	k.slopes(row, q, spare)
	floats.Mul(row, w)
	if l.width >= 0 {
		g.Parameters[l.width] -= 2 * factor * simd.Dot(row, q)
	}
	if g.X.Rows > 0 { // Σⱼ mⱼ·(xᵢ − xⱼ)
		simd.Scale(-4*factor*k.scale()*k.scale(), row)
		row[i] = 0
		row[i] = -simd.Sum(row)
	}
	if weigh {
		k.apply(q)
		sum = simd.Dot(q, w)
	}
	return sum
}

// Prepare does the work that comes before any row. room gives it so many numbers, which it keeps until [Matrix.Finish].
func (m *Matrix) Prepare(ctx context.Context, team parallel.Team, room func(size int) []float64) error {
	if m.wide == nil {
		return nil
	}
	size := m.wide[0].x.Cols * m.wide[0].x.Cols
	all := room(len(m.wide) * size)
	for n, l := range m.wide {
		if err := l.prepare(ctx, team, all[n*size:][:size]); err != nil {
			return err
		}
	}
	return nil
}

// Finish completes the derivatives by the rows' coordinates, unless those are empty, once every row has been pulled.
func (m *Matrix) Finish(ctx context.Context, team parallel.Team, byX dense.Matrix) error {
	for n := 0; n < len(m.wide) && byX.Rows > 0; n++ {
		l := m.wide[n]
		part := dense.New(byX.Rows, len(l.columns))
		if err := dense.Mul(ctx, team, part, 1, l.pairs.View(), l.x.T(), 0); err != nil {
			return err
		}
		for i := range part.Rows {
			for j, column := range l.columns {
				byX.Row(i)[column] += part.At(i, j)
			}
		}
	}
	return nil
}
