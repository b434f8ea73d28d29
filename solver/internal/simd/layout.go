package simd

// A product is computed in tiles of StripRows×PanelCols entries, which fill the
// vector registers: a strip of A's rows times a panel of B's columns.
const (
	StripRows = 6
	PanelCols = 8
)

// Strips lays out a left factor: entry (i, l) is
// Data[i/StripRows*Strip + i%StripRows*Row + l*Col].
type Strips struct {
	Data            []float64
	Strip, Row, Col int
}

// RowStrips returns the layout of a row-major matrix.
func RowStrips(data []float64, stride int) Strips {
	return Strips{Data: data, Strip: StripRows * stride, Row: stride, Col: 1}
}

// ColumnStrips returns the layout of a row-major matrix's transpose.
func ColumnStrips(data []float64, stride int) Strips {
	return Strips{Data: data, Strip: StripRows, Row: 1, Col: stride}
}

// Panels lays out a right factor or a result: entry (i, j) is
// Data[j/PanelCols*Panel + i*Row + j%PanelCols].
type Panels struct {
	Data       []float64
	Panel, Row int
}

// RowPanels returns the layout of a row-major matrix.
func RowPanels(data []float64, stride int) Panels {
	return Panels{Data: data, Panel: PanelCols, Row: stride}
}

// PackedPanels returns the layout in which each panel is contiguous.
func PackedPanels(data []float64, rows int) Panels {
	return Panels{Data: data, Panel: rows * PanelCols, Row: PanelCols}
}

// From returns the part of p that starts at entry (i, j). PanelCols must divide j.
func (p Panels) From(i, j int) Panels {
	p.Data = p.Data[j/PanelCols*p.Panel+i*p.Row:]
	return p
}

// SetRow copies x to row i, and fills the last panel it reaches with zeros.
func (p Panels) SetRow(i int, x []float64) {
	at := i * p.Row
	for ; len(x) >= PanelCols; x, at = x[PanelCols:], at+p.Panel {
		entries := [PanelCols]float64(x)
		*(*[PanelCols]float64)(p.Data[at:]) = entries
	}
	if len(x) > 0 {
		last := p.Data[at:][:PanelCols]
		clear(last[copy(last, x):])
	}
}

// GetRow fills x from row i.
func (p Panels) GetRow(i int, x []float64) {
	at := i * p.Row
	for ; len(x) >= PanelCols; x, at = x[PanelCols:], at+p.Panel {
		entries := [PanelCols]float64(p.Data[at:])
		*(*[PanelCols]float64)(x) = entries
	}
	if len(x) > 0 {
		copy(x, p.Data[at:])
	}
}

// SetPanel copies 1 to PanelCols columns of equal length to the panel that starts
// at column j, and fills the rest of its width with zeros.
func (p Panels) SetPanel(j int, columns [][]float64) {
	panel, n := p.From(0, j).Data, len(columns[0])
	if len(columns) < PanelCols {
		for i := range n {
			row := (*[PanelCols]float64)(panel[i*p.Row:])
			*row = [PanelCols]float64{}
			for c, column := range columns {
				row[c] = column[i]
			}
		}
		return
	}
	c0, c1, c2, c3 := columns[0], columns[1][:n], columns[2][:n], columns[3][:n]
	c4, c5, c6, c7 := columns[4][:n], columns[5][:n], columns[6][:n], columns[7][:n]
	for i := range c0 {
		row := (*[PanelCols]float64)(panel[i*p.Row:])
		row[0], row[1], row[2], row[3] = c0[i], c1[i], c2[i], c3[i]
		row[4], row[5], row[6], row[7] = c4[i], c5[i], c6[i], c7[i]
	}
}

// GetPanel undoes SetPanel.
func (p Panels) GetPanel(j int, columns [][]float64) {
	const run = 64 // rows that stay in the cache until every column has them
	panel, n := p.From(0, j).Data, len(columns[0])
	for lo := 0; lo < n; lo += run {
		for c, column := range columns {
			for i := lo; i < min(lo+run, n); i++ {
				column[i] = panel[i*p.Row+c]
			}
		}
	}
}
