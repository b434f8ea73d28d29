package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/solver"
)

// This file evaluates the kernel along a line, and finds the rows that lie on it.

// holdsRows reports whether the line passes through the rows: there is one input, and it is a number or a time.
func (l *line) holdsRows() bool {
	return !l.data.Spec.Matrix && len(l.data.Design.Features) == 1 && l.Extents[0].Input.Kind != datasets.Text
}

// rowsAlong returns, rising, up to n rows that are about evenly spaced along the line: the one nearest the middle of each part.
func (l *line) rowsAlong(n int) []int {
	first, span := l.Along[0], l.Along[len(l.Along)-1]-l.Along[0]
	rows, nearest := slices.Repeat([]int{-1}, n), slices.Repeat([]float64{1}, n)
	for row, x := range l.Extents[0].Input.Values {
		if at := (x - first) / span * float64(n); 0 <= at && at <= float64(n) {
			part := min(int(at), n-1)
			if off := math.Abs(at - float64(part) - 0.5); off < nearest[part] {
				rows[part], nearest[part] = row, off
			}
		}
	}
	slices.Sort(rows)
	return slices.DeleteFunc(rows, func(row int) bool { return row < 0 })
}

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
		own, err := l.section(data.PickRows(l.x, []int{i}), i)
		if err != nil {
			return nil, err
		}
		diagonal[i] = own[0]
	}
	return diagonal, nil
}
