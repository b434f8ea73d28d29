package elastic

import (
	"context"
	"math"
	"slices"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
	"regpath/solver/internal/triangle"
	"regpath/solver/internal/updating"
)

// A hessian is ZᵀZ + ridge·I, factored, where Z holds the columns in use, less their means and weighted by the loss' curvature.
// It follows the columns as they come and go, and keeps the curvature and the ridge that it was made with.
type hessian struct {
	curves, roots []float64
	total, ridge  float64
	columns       [][]float64
	means         []float64

	// Of far more columns than rows, which takes a ridge, the smaller ZZᵀ + ridge·I is factored in byRows, and byColumns is empty.
	byColumns updating.Triangle
	byRows    dense.Matrix
}

// isWide reports whether so many columns are better factored by rows. The lasso never has that many.
func isWide(columns, rows int) bool { return columns > 3*rows/2+2*leastBatch }

func newHessian(ctx context.Context, p Problem, inputs []int, curves []float64, ridge float64) (*hessian, error) {
	h := &hessian{curves: slices.Clone(curves), roots: rootsOf(curves), total: simd.Sum(curves), ridge: ridge}
	for _, j := range inputs {
		h.columns = append(h.columns, p.Inputs.Row(j))
		h.means = append(h.means, p.centre(p.Inputs.Row(j), curves, h.total))
	}
	r, err := h.factor(ctx)
	if err != nil {
		return nil, err
	}
	if r.Rows < len(inputs) {
		h.byRows = r
		return h, nil
	}
	t := dense.New(r.Rows, r.Rows)
	dense.Transpose(t, r)
	for j := range t.Rows {
		h.byColumns.Append(t.Row(j)[:j], t.At(j, j))
	}
	return h, nil
}

// factor returns the Cholesky factor, by columns or by rows.
func (h *hessian) factor(ctx context.Context) (r dense.Matrix, err error) {
	if rows := len(h.roots); h.ridge > 0 && isWide(len(h.columns), rows) {
		z := dense.New(len(h.columns), rows)
		for n, column := range h.columns {
			standardize(z.Row(n), column, h.means[n], h.roots)
		}
		r = dense.New(rows, rows)
		err = dense.Gram(ctx, 1, r, 1, z.View())
	} else {
		r, err = covariance(ctx, h.columns, h.means, h.roots)
	}
	if err != nil {
		return r, err
	}
	return r, factorize(ctx, r, h.ridge)
}

// freedom returns the trace of Z(ZᵀZ + ridge·I)⁻¹Zᵀ.
func (h *hessian) freedom(ctx context.Context) (float64, error) {
	r, err := h.factor(ctx)
	if err == nil {
		err = triangle.Invert(ctx, 1, r, dense.New(r.Rows, r.Rows))
	}
	trace := 0.0
	for i := range r.Rows {
		trace += 1 - h.ridge*r.At(i, i)
	}
	return trace, err
}

// add appends a column, and reports whether the others span it. Its pivot is then only
// rounding, so the next step trades it against them as far as their signs allow.
func (h *hessian) add(column []float64, mean float64) (spanned bool) {
	const rounding = 1e-12
	z := make([]float64, len(column))
	standardize(z, column, mean, h.roots)
	h.columns, h.means = append(h.columns, column), append(h.means, mean)
	if h.byRows.Rows > 0 {
		h.update(z, 1)
		return false
	}
	n, squared := len(h.columns)-1, simd.Dot(z, z)
	above := h.correlate(z)
	h.byColumns.SolveTransposed(above[:n])
	rest := squared + h.ridge - simd.Dot(above[:n], above)
	h.byColumns.Append(above[:n], math.Sqrt(max(rest, rounding*squared, least)))
	return rest < rounding*squared
}

// remove deletes the nth column.
func (h *hessian) remove(n int) {
	if h.byRows.Rows > 0 {
		z := make([]float64, len(h.roots))
		standardize(z, h.columns[n], h.means[n], h.roots)
		h.update(z, -1)
	} else {
		h.byColumns.Remove(n)
	}
	h.columns, h.means = slices.Delete(h.columns, n, n+1), slices.Delete(h.means, n, n+1)
}

// update adds sign·zzᵀ to the matrix that is factored by rows. It spoils z.
func (h *hessian) update(z []float64, sign float64) {
	for i := range z {
		row, rest := h.byRows.Row(i)[i:], z[i:]
		pivot := math.Sqrt(max(row[0]*row[0]+sign*z[i]*z[i], h.ridge))
		c, s := pivot/row[0], z[i]/row[0]
		simd.Axpy(sign*s, rest, row)
		simd.Scale(1/c, row)
		simd.Scale(c, rest)
		simd.Axpy(-s, row, rest)
		row[0] = pivot
	}
}

// correlate returns Zᵀu. It spoils u.
func (h *hessian) correlate(u []float64) []float64 {
	for i, root := range h.roots {
		u[i] *= root
	}
	products, sum := make([]float64, len(h.columns)), simd.Sum(u)
	for n, column := range h.columns {
		products[n] = simd.Dot(column, u) - h.means[n]*sum
	}
	return products
}

// solve overwrites x with the Hessian's inverse times x. By rows, that is (x − Zᵀ(ZZᵀ + ridge·I)⁻¹Zx)/ridge.
func (h *hessian) solve(x []float64) {
	r := h.byRows
	if r.Rows == 0 {
		h.byColumns.SolveTransposed(x)
		h.byColumns.Solve(x)
		return
	}
	u := make([]float64, r.Rows)
	for n, column := range h.columns {
		simd.Axpy(x[n], column, u)
	}
	standardize(u, u, simd.Dot(x, h.means), h.roots)
	for i := range u {
		u[i] /= r.At(i, i)
		simd.Axpy(-u[i], r.Row(i)[i+1:], u[i+1:])
	}
	for i := range slices.Backward(u) {
		u[i] = (u[i] - simd.Dot(r.Row(i)[i+1:], u[i+1:])) / r.At(i, i)
	}
	simd.Axpy(-1, h.correlate(u), x)
	simd.Scale(1/h.ridge, x)
}
