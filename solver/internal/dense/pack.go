package dense

import "regpath/solver/internal/simd"

const (
	stripRows = simd.StripRows
	panelCols = simd.PanelCols
)

// Packed is a copy of a right factor, laid out for many products. Workers may
// share one.
type Packed struct {
	rows, cols int
	data       []float64
}

// Pack copies b.
func Pack(b View) *Packed {
	rows, cols := b.Dims()
	p := &Packed{rows: rows, cols: cols, data: allocate(rows * roundUp(cols, panelCols))}
	for l := 0; l < rows && cols > 0; l += blockDepth {
		packPanels(p.block(l, 0), b.slice(l, min(l+blockDepth, rows), 0, cols))
	}
	return p
}

// Scale multiplies p by a factor.
func (p *Packed) Scale(factor float64) { simd.Scale(factor, p.data) }

// GetRow copies row l to the start of x.
func (p *Packed) GetRow(l int, x []float64) {
	p.block(l-l%blockDepth, 0).GetRow(l%blockDepth, x[:p.cols])
}

// block returns the panels of the blockDepth rows from l on, from column j on.
func (p *Packed) block(l, j int) simd.Panels {
	depth := min(blockDepth, p.rows-l)
	return simd.PackedPanels(p.data[l*roundUp(p.cols, panelCols):], depth).From(0, j)
}

// packPanels copies b to dst, padding the last panel with zeros.
func packPanels(dst simd.Panels, b View) {
	m := b.stored
	if !b.transposed {
		whole := m.Cols - m.Cols%panelCols
		simd.Pack(dst.Data, dst.Panel, panelCols, m.Data, m.Stride, m.Rows, whole/panelCols)
		packRest(dst.From(0, whole).Data, panelCols, m.Slice(0, m.Rows, whole, m.Cols))
		return
	}
	var columns [panelCols][]float64
	for j := 0; j < m.Rows; j += panelCols {
		count := min(panelCols, m.Rows-j)
		for r := range count {
			columns[r] = m.Row(j + r)
		}
		dst.SetPanel(j, columns[:count])
	}
}

// packStrips copies mᵀ to dst so that each strip is contiguous.
func packStrips(dst []float64, m Matrix) simd.Strips {
	size := m.Rows * stripRows
	whole := m.Cols / stripRows
	simd.Pack(dst, size, stripRows, m.Data, m.Stride, m.Rows, whole)
	packRest(dst[whole*size:], stripRows, m.Slice(0, m.Rows, whole*stripRows, m.Cols))
	return simd.Strips{Data: dst, Strip: size, Row: 1, Col: stripRows}
}

// packRest copies the few columns of m to dst, padding each row with zeros to width.
func packRest(dst []float64, width int, m Matrix) {
	if m.Cols == 0 {
		return
	}
	clear(dst[:m.Rows*width])
	for j := range m.Cols {
		for l := range m.Rows {
			dst[l*width+j] = m.Data[l*m.Stride+j]
		}
	}
}

func ceilDiv(n, unit int) int { return (n + unit - 1) / unit }
func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }
