package component

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
)

// Signals is columns to unmix, a column to a row of each matrix.
type Signals struct {
	*data.Data
	// Mixed is standardized. White is uncorrelated too, and otherwise as near to it as can be.
	Mixed, White *mat.Dense
}

// SelectSignals takes the rows that are complete in some columns, and whitens them.
func SelectSignals(t *datasets.Table, s data.Spec, columns []int) (Signals, error) {
	const least, most, rowsEach, dependent = 2, 4, 5, 1e-5
	if len(columns) < least || len(columns) > most {
		return Signals{}, fmt.Errorf("ICA unmixes from %d to %d columns, not %d; -x names them", least, most, len(columns))
	}
	if i := slices.IndexFunc(columns, func(c int) bool { return t.Columns[c].Kind == datasets.Text }); i >= 0 {
		return Signals{}, fmt.Errorf("ICA unmixes numbers, and %q is text; -x names the columns", t.Columns[columns[i]].Name)
	}
	s.Unscaled, s.Widths, s.Warps = false, nil, nil
	d, err := data.Unlabelled(t, s, columns)
	if err != nil {
		return Signals{}, err
	}
	if d.Rows() < rowsEach*len(columns) {
		return Signals{}, fmt.Errorf("ICA of %d columns needs at least %d rows, and there are %d", len(columns), rowsEach*len(columns), d.Rows())
	}
	signals := Signals{d, mat.DenseCopyOf(d.Design.X.T()), new(mat.Dense)}
	values, vectors := singular(signals.Mixed, most)
	if len(values) < len(columns) || slices.Min(values) < dependent*values[0] {
		return Signals{}, fmt.Errorf("one of %s is a linear mix of the others, so they hold fewer signals; leave one out of -x", strings.Join(d.InputNames(), ", "))
	}
	whitening := mat.NewSymDense(len(columns), nil)
	for k, vector := range vectors {
		whitening.SymRankOne(whitening, math.Sqrt(float64(d.Rows()))/values[k], mat.NewVecDense(len(vector), vector))
	}
	signals.White.Mul(whitening, signals.Mixed)
	return signals, nil
}

// axes are the two signals of a plane, which a rotation turns into each other.
type axes [2]int

func planesOf(signals int) (planes []axes) {
	for i := range signals {
		for j := range signals - i - 1 {
			planes = append(planes, axes{i, i + 1 + j})
		}
	}
	return planes
}

// turned returns the rows of a matrix with two of them rotated by an angle.
func (p axes) turned(a *mat.Dense, angle float64) *mat.Dense {
	b := mat.DenseCopyOf(a)
	sin, cos := math.Sincos(angle)
	x, y := b.RawRowView(p[0]), b.RawRowView(p[1])
	for i := range x {
		x[i], y[i] = cos*x[i]+sin*y[i], cos*y[i]-sin*x[i]
	}
	return b
}
