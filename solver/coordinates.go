package solver

import (
	"context"
	"math"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
)

// This file treats a basis as a matrix Q with one more column, the last, for the constant. That is 0 without an intercept.

func (o *modes) constantAt(i int) float64 {
	return o.weights.root(i) * o.constant
}

// along returns Qᵀu.
func (o *modes) along(ctx context.Context, u []float64) ([]float64, error) {
	sums, err := o.q.along(ctx, u)
	var constant float64
	for i, v := range u {
		constant += o.constantAt(i) * v
	}
	return append(sums, constant), err
}

// through sets u = Q·c. Unless curves is nil, it then returns Qᵀ(curves∘u).
func (o *modes) through(ctx context.Context, u, c, curves []float64) ([]float64, error) {
	r := len(o.values)
	for i := range u {
		u[i] = c[r] * o.constantAt(i)
	}
	sums, err := o.q.through(ctx, u, c[:r], curves)
	var constant float64
	for i, curve := range curves {
		constant += o.constantAt(i) * curve * u[i]
	}
	return append(sums, constant), err
}

// times returns Q·c.
func (o *modes) times(ctx context.Context, c []float64) ([]float64, error) {
	u := make([]float64, len(o.outside))
	_, err := o.through(ctx, u, c, nil)
	return u, err
}

// eachBlock visits a copy of the first k columns of Q and its last, some rows at a time.
func (o *modes) eachBlock(ctx context.Context, k int, visit func(rows []int, q dense.Matrix) error) error {
	m := len(o.outside)
	height := min(max(1<<19/(k+1), 256), m)
	room, rows, spaces := make([]float64, height*(k+1)), make([]int, height), make([]dense.Workspace, o.team.Workers())
	for first := 0; first < m && ctx.Err() == nil; first += height {
		q := dense.Over(min(height, m-first), k+1, room)
		err := panel.Layout(q.Rows).Sweep(ctx, o.team, func(worker int, p panel.Panel) {
			o.q.block(&spaces[worker], q.Slice(p.Lo, p.Hi, 0, k), rows[p.Lo:], first+p.Lo)
			for at := p.Lo; at < p.Hi; at++ {
				q.Set(at, k, o.constantAt(rows[at]))
			}
		})
		if err == nil {
			err = visit(rows[:q.Rows], q)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// crossProduct returns QᵀCQ over the columns of [modes.eachBlock], for the diagonal C of curves.
func (o *modes) crossProduct(ctx context.Context, k int, curves []float64) (dense.Matrix, error) {
	sum, part := dense.New(k+1, k+1), dense.New(k+1, k+1)
	err := o.eachBlock(ctx, k, func(rows []int, q dense.Matrix) error {
		for at, i := range rows {
			simd.Scale(math.Sqrt(curves[i]), q.Row(at))
		}
		err := dense.Gram(ctx, o.team, part, 1, q.View())
		simd.Axpy(1, part.Data, sum.Data)
		return err
	})
	return sum, err
}

// bend takes the root of B·Bᵀ, which has a column for each of Q's, to that of B·QᵀCQ·Bᵀ.
func (o *modes) bend(ctx context.Context, b dense.Matrix, curves []float64) (dense.Matrix, error) {
	r, err := o.crossProduct(ctx, len(o.values), curves)
	if err == nil {
		err = liftedCholesky(ctx, o.team, r)
	}
	if err != nil {
		return b, err
	}
	bent := dense.New(b.Rows, b.Cols)
	return bent, dense.Mul(ctx, o.team, bent, 1, b.View(), r.T(), 0)
}

// A hessian stands in for QᵀCQ + γΛ⁻¹: exactly among the first few modes and the constant, and by a diagonal in the rest.
type hessian struct {
	// whiten is R⁻¹, where RᵀR is the first part, and rest holds the reciprocal of the second.
	whiten dense.Matrix
	rest   []float64
}

// newHessian takes the first k modes exactly. level is the mean of the curves that the rest see.
func (o *modes) newHessian(ctx context.Context, k int, curves []float64, level, gamma float64) (hessian, error) {
	h := hessian{dense.New(k+1, k+1), make([]float64, len(o.values)-k)}
	r, err := o.crossProduct(ctx, k, curves)
	if err != nil {
		return h, err
	}
	for j, value := range o.values {
		if j < k {
			r.Set(j, j, r.At(j, j)+gamma/value)
		} else {
			h.rest[j-k] = 1 / (level + gamma/value)
		}
	}
	if r.At(k, k) == 0 {
		r.Set(k, k, 1)
	}
	if err := triangle.Cholesky(ctx, o.team, r); err != nil {
		return h, err
	}
	for j := range k + 1 {
		h.whiten.Set(j, j, 1)
	}
	return h, triangle.SolveUpper(ctx, o.team, r, h.whiten)
}

func (h hessian) head() int { return h.whiten.Rows - 1 }

// solve returns the inverse times c.
func (h hessian) solve(c []float64) []float64 {
	k, r := h.head(), len(c)-1
	out, white := make([]float64, r+1), make([]float64, k+1)
	simd.Combine(white, h.whiten.Data, k+1, append(slices.Clone(c[:k]), c[r]))
	simd.Dots(out[:k+1], h.whiten.Data, k+1, white)
	out[r] = out[k]
	for j, inverse := range h.rest {
		out[k+j] = inverse * c[k+j]
	}
	return out
}

// eachForm visits the first part's qᵀH⁻¹q for each row of q.
func (h hessian) eachForm(ctx context.Context, o *modes, q dense.Matrix, visit func(row int, form float64)) error {
	white := dense.New(q.Rows, q.Cols)
	err := dense.Mul(ctx, o.team, white, 1, q.View(), h.whiten.View(), 0)
	for i := range white.Rows {
		visit(i, simd.Dot(white.Row(i), white.Row(i)))
	}
	return err
}
