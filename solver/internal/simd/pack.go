package simd

// Pack cuts the rows of a matrix into count pieces of the given width, which is
// StripRows or PanelCols, and stacks them: piece p of row r, from src[r*stride+p*width],
// goes to dst[p*pile+r*width].
func Pack(dst []float64, pile, width int, src []float64, stride, rows, count int) {
	const band = 8 // rows packed together: few streams to read, and whole lines to write
	if width != StripRows && width != PanelCols {
		panic("simd: pieces must be as wide as a strip or a panel")
	}
	for r := 0; r < rows && count > 0; r += band {
		n := min(band, rows-r)
		to, from := dst[r*width:(count-1)*pile+(r+n)*width], src[r*stride:(r+n-1)*stride+count*width]
		pack(to, pile, width, from, stride, n, count)
	}
}

func packPlain(dst []float64, pile, width int, src []float64, stride, rows, count int) {
	for p := range count {
		for r := range rows {
			to, from := dst[p*pile+r*width:], src[r*stride+p*width:]
			if width == PanelCols {
				piece := [PanelCols]float64(from)
				*(*[PanelCols]float64)(to) = piece
			} else {
				piece := [StripRows]float64(from)
				*(*[StripRows]float64)(to) = piece
			}
		}
	}
}
