package eigen

import (
	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

const (
	stripRows = simd.StripRows
	panelCols = simd.PanelCols
)

// triangle holds a symmetric matrix as U + Uᵀ, where U is its upper triangle with
// the diagonal halved. U is cut into strips of rows, each a run of tiles from the
// one with its first diagonal entry, padded with zeros. The strips follow each
// other without gaps, so a product with the matrix reads one unbroken stream.
type triangle struct {
	width  int // the order with padding, which covers the last strip's rows
	strips [][]float64
}

// triangleOver returns a triangle of order n at the start of data, which must be
// zero.
func triangleOver(n int, data []float64) triangle {
	t := triangle{width: paddedOrder(n), strips: make([][]float64, ceilDiv(n, stripRows))}
	for s := range t.strips {
		size := stripRows * (t.width - firstCol(s))
		t.strips[s], data = data[:size], data[size:]
	}
	return t
}

func paddedOrder(n int) int { return roundUp(roundUp(n, stripRows), panelCols) }

// firstCol returns the column at which strip s begins.
func firstCol(s int) int { return s * stripRows / panelCols * panelCols }

// tiles returns strip s from column j on. panelCols must divide j.
func (t triangle) tiles(s, j int) simd.Panels {
	return simd.Panels{Data: t.strips[s][(j-firstCol(s))*stripRows:], Panel: simd.TileSize, Row: panelCols}
}

// entry returns the place of U's entry (i, j).
func (t triangle) entry(i, j int) *float64 {
	return &t.tiles(i/stripRows, j-j%panelCols).Data[i%stripRows*panelCols+j%panelCols]
}

// load fills strip s from the same rows of a.
func (t triangle) load(s int, a dense.Matrix, by scale) {
	j := firstCol(s)
	for i := s * stripRows; i < min((s+1)*stripRows, a.Rows); i++ {
		t.tiles(s, j).SetRow(i%stripRows, a.Row(i)[j:])
	}
	by.apply(t.strips[s])
	t.seal(s)
}

// open makes the diagonal entries of strip s whole, ready for a change.
func (t triangle) open(s int) {
	for i := s * stripRows; i < (s+1)*stripRows; i++ {
		*t.entry(i, i) *= 2
	}
}

// seal turns strip s from rows of the symmetric matrix into rows of U.
func (t triangle) seal(s int) {
	for i := s * stripRows; i < (s+1)*stripRows; i++ {
		for j := firstCol(s); j < i; j++ {
			*t.entry(i, j) = 0
		}
		*t.entry(i, i) /= 2
	}
}

// getRow sets x[j] to the matrix's entry (i, j) for the j in [j0, j1) with j ≥ i,
// and may clear the others. panelCols must divide j0, which must lie in row i's strip.
func (t triangle) getRow(x []float64, i, j0, j1 int) {
	t.tiles(i/stripRows, j0).GetRow(i%stripRows, x[j0:j1])
	if j0 <= i && i < j1 {
		x[i] *= 2
	}
}

// addProduct adds to y the part of the matrix times x that comes from strip s.
func (t triangle) addProduct(y, x []float64, s int) {
	i, j := s*stripRows, firstCol(s)
	simd.Symv(t.strips[s], x[j:t.width], y[j:], (*[stripRows]float64)(x[i:]), (*[stripRows]float64)(y[i:]))
}
