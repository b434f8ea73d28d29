package solver

import "regpath/solver/internal/dense"

// stripWidth is the number of columns in a strip, which is one worker's share of a triangular solve.
const stripWidth = 128

func strips(columns int) int { return (columns + stripWidth - 1) / stripWidth }

// strip returns the i-th strip of a, sharing its entries.
func strip(a dense.Matrix, i int) dense.Matrix {
	return a.Slice(0, a.Rows, i*stripWidth, min((i+1)*stripWidth, a.Cols))
}
