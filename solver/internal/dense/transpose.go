package dense

import "regpath/solver/internal/simd"

// Transpose copies srcᵀ to the top left of dst.
func Transpose(dst, src Matrix) {
	for lo := 0; lo < src.Rows && src.Cols > 0; lo += panelCols {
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
