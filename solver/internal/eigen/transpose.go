package eigen

import (
	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// transpose copies srcᵀ to the top left of dst.
func transpose(dst, src dense.Matrix) {
	for lo := 0; lo < src.Rows; lo += panelCols {
		var rows [panelCols][]float64
		count := min(panelCols, src.Rows-lo)
		for i := range count {
			rows[i] = src.Row(lo + i)
		}
		if count == panelCols {
			simd.RowPanels(dst.Data, dst.Stride).SetPanel(lo, rows[:])
			continue
		}
		for i, row := range rows[:count] {
			for j, v := range row {
				dst.Data[j*dst.Stride+lo+i] = v
			}
		}
	}
}

// mirror copies the lower triangle of a's top square to its upper one.
func mirror(a dense.Matrix) {
	for i := range a.Cols {
		for j, v := range a.Row(i)[:i] {
			a.Data[j*a.Stride+i] = v
		}
	}
}
