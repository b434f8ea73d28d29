package kernel

import "regpath/solver/internal/dense"

// Points holds one point a column, so that kernels vectorize across points.
type Points struct{ dense.Matrix }

// Single returns one point, sharing its coordinates.
func Single(at []float64) Points { return Points{dense.Over(len(at), 1, at)} }

// Transposed lays the rows of x out as points in buf.
func Transposed(x dense.Matrix, buf []float64) Points {
	n := x.Rows
	for i := range n {
		for k, v := range x.Row(i) {
			buf[k*n+i] = v
		}
	}
	return Points{dense.Over(x.Cols, n, buf)}
}
