package solver

import "regpath/solver/internal/dense"

// Kernel is a symmetric, positive semidefinite function of two points.
type Kernel interface {
	// String names the kernel and its parameters.
	String() string

	// validate reports a parameter that is out of range.
	validate() error
	// evaluate sets dst[i] to K(at, xᵢ).
	evaluate(dst, at []float64, x points)
	// diagonal sets dst[i] to K(xᵢ, xᵢ).
	diagonal(dst []float64, x points)
}

// points holds one point a column, so that kernels vectorize across points.
type points struct{ dense.Matrix }

// transposed lays the rows of x out as points in buf.
func transposed(x dense.Matrix, buf []float64) points {
	n := x.Rows
	for i := range n {
		for k, v := range x.Row(i) {
			buf[k*n+i] = v
		}
	}
	return points{dense.Over(x.Cols, n, buf)}
}

// rowRange returns rows [lo, hi) of a, sharing their entries.
func rowRange(a dense.Matrix, lo, hi int) dense.Matrix { return a.Slice(lo, hi, 0, a.Cols) }
