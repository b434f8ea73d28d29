// Package dense holds row-major matrices and their products.
//
// Every product gives the same bits on every run and for any number of workers.
// Shapes that do not fit are the caller's mistake, and panic.
package dense

import "regpath/solver/internal/simd"

// Matrix is a row-major matrix: entry (i, j) is Data[i*Stride+j]. Copies of a
// Matrix share its entries.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// New returns a zero matrix whose rows follow each other without gaps.
func New(rows, cols int) Matrix {
	return Over(rows, cols, allocate(rows*cols))
}

// Over returns the matrix whose rows lie one after another at the start of data.
func Over(rows, cols int, data []float64) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// At returns entry (i, j).
func (m Matrix) At(i, j int) float64 { return m.Row(i)[j] }

// Set changes entry (i, j).
func (m Matrix) Set(i, j int, v float64) { m.Row(i)[j] = v }

// Row returns row i, sharing its entries.
func (m Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	return m.Data[i*m.Stride:][:m.Cols:m.Cols]
}

// Slice returns rows [i0, i1) and columns [j0, j1), sharing their entries.
func (m Matrix) Slice(i0, i1, j0, j1 int) Matrix {
	if i0 < 0 || i1 < i0 || m.Rows < i1 || j0 < 0 || j1 < j0 || m.Cols < j1 {
		panic("dense: slice out of range")
	}
	s := Matrix{Rows: i1 - i0, Cols: j1 - j0, Stride: m.Stride}
	if s.Rows > 0 && s.Cols > 0 {
		s.Data = m.Data[i0*m.Stride+j0 : (i1-1)*m.Stride+j1]
	}
	return s
}

// Clone returns a copy of m with entries of its own.
func (m Matrix) Clone() Matrix {
	c := New(m.Rows, m.Cols)
	for i := range m.Rows {
		copy(c.Row(i), m.Row(i))
	}
	return c
}

// scale multiplies m by factor. A factor of 0 clears even a NaN.
func (m Matrix) scale(factor float64) {
	for i := range m.Rows {
		if factor == 0 {
			clear(m.Row(i))
		} else {
			simd.Scale(factor, m.Row(i))
		}
	}
}

// View is a matrix as a factor of a product: as it stands, or transposed.
type View struct {
	stored     Matrix
	transposed bool
}

// View returns m as a factor.
func (m Matrix) View() View { return View{stored: m} }

// T returns mᵀ as a factor, without moving any entry.
func (m Matrix) T() View { return View{stored: m, transposed: true} }

// T returns the transpose of v.
func (v View) T() View { return View{stored: v.stored, transposed: !v.transposed} }

// Dims returns the shape of v.
func (v View) Dims() (rows, cols int) {
	if v.transposed {
		return v.stored.Cols, v.stored.Rows
	}
	return v.stored.Rows, v.stored.Cols
}

func (v View) slice(i0, i1, j0, j1 int) View {
	if v.transposed {
		return v.stored.Slice(j0, j1, i0, i1).T()
	}
	return v.stored.Slice(i0, i1, j0, j1).View()
}
