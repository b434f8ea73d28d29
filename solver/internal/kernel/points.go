package kernel

import "regpath/solver/internal/dense"

// Points holds one point a column, so that kernels vectorize across points.
type Points struct{ dense.Matrix }

// Single returns one point, sharing its coordinates.
func Single(at []float64) Points { return Points{dense.Over(len(at), 1, at)} }

// Transposed lays the rows of x out as points in buf.
func Transposed(x dense.Matrix, buf []float64) Points {
	points := dense.Over(x.Cols, x.Rows, buf)
	if x.Cols == 1 && x.Stride == 1 {
		copy(points.Data, x.Data)
	} else {
		dense.Transpose(points, x)
	}
	return Points{points}
}
