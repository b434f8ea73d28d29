package simd

// TileSize is the number of entries in a tile.
const TileSize = StripRows * PanelCols

// Symv multiplies by a strip S of a symmetric matrix and by its mirror image in
// one pass: it adds Sᵀ·xRows to y and then S·x to yRows, which may lie within y.
// The strip is a run of row-major tiles, as many as x has panels. PanelCols must
// divide len(x).
func Symv(tiles, x, y []float64, xRows, yRows *[StripRows]float64) {
	if len(x) == 0 || len(x)%PanelCols != 0 {
		panic("simd: a strip is not a run of whole tiles")
	}
	tiles, y = tiles[:StripRows*len(x):len(tiles)], y[:len(x):len(y)]
	if accelerated {
		symvAsm(tiles, x, y, xRows, yRows)
	} else {
		symvPlain(tiles, x, y, xRows, yRows)
	}
}

func symvPlain(tiles, x, y []float64, xRows, yRows *[StripRows]float64) {
	var s0, s1, s2, s3, s4, s5 float64
	for j := 0; j < len(x); j += PanelCols {
		t, out := (*[TileSize]float64)(tiles[j*StripRows:]), (*[PanelCols]float64)(y[j:])
		for c, v := range (*[PanelCols]float64)(x[j:]) {
			e0, e1, e2 := t[c], t[c+PanelCols], t[c+2*PanelCols]
			s0, s1, s2 = s0+e0*v, s1+e1*v, s2+e2*v
			out[c] += xRows[0]*e0 + xRows[1]*e1 + xRows[2]*e2
			e3, e4, e5 := t[c+3*PanelCols], t[c+4*PanelCols], t[c+5*PanelCols]
			s3, s4, s5 = s3+e3*v, s4+e4*v, s5+e5*v
			out[c] += xRows[3]*e3 + xRows[4]*e4 + xRows[5]*e5
		}
	}
	for r, sum := range [...]float64{s0, s1, s2, s3, s4, s5} {
		yRows[r] += sum
	}
}
