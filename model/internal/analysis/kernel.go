package analysis

import (
	"gonum.org/v1/gonum/mat"

	"regpath/model/internal/prep"
	"regpath/solver"
)

// This file evaluates the kernel along a line.

// unit returns K(x, u) at each row x of points, where u is a row of the data.
func (l *line) unit(points *mat.Dense, row int) ([]float64, error) {
	if l.data.Spec.Matrix {
		return mat.Col(nil, row, points), nil
	}
	return l.between(points, l.data.Design.X.RawRowView(row))
}

// section returns K(x, x₀) at each row x of points, where x₀ is a point of the line.
func (l *line) section(points *mat.Dense, at int) ([]float64, error) {
	if l.data.Spec.Matrix {
		row, _ := l.data.Index(int(l.Along[at]))
		return l.unit(points, row)
	}
	return l.between(points, l.x.RawRowView(at))
}

func (l *line) between(points *mat.Dense, centre []float64) ([]float64, error) {
	gram, err := solver.Gram(l.kernel, points, mat.NewDense(1, len(centre), centre))
	if err != nil {
		return nil, err
	}
	return mat.Col(nil, 0, gram), nil
}

// diagonal returns K(x, x) at each point of the line.
func (l *line) diagonal() ([]float64, error) {
	diagonal := make([]float64, len(l.Along))
	for i := range diagonal {
		own, err := l.section(prep.PickRows(l.x, []int{i}), i)
		if err != nil {
			return nil, err
		}
		diagonal[i] = own[0]
	}
	return diagonal, nil
}
