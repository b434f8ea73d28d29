package simd

import "cmp"

// Product describes C = Alpha·A·B + Beta·C, where C is Rows×Cols and A has
// Depth ≥ 1 columns. B must be packed, and its last panel whole. With Beta = 0,
// C is not read. It is fastest when B fits the second-level cache.
type Product struct {
	Rows, Cols, Depth int
	Alpha, Beta       float64
	A                 Strips
	B, C              Panels
	// Ahead, unless it is 0, is how far beyond each strip of A the entries lie that are fetched into the caches
	// meanwhile. Otherwise those of the next strip are.
	Ahead int
}

// Compute carries out the product. The bits of an entry depend only on its row
// of A and its column of B, not on its place in C.
func (p *Product) Compute() { p.ComputeUpper(-p.Rows) }

// ComputeUpper is Compute for the entries (i, j) with j ≥ i + diagonal. It may
// compute others too, that share a tile with those.
func (p *Product) ComputeUpper(diagonal int) {
	if p.Depth < 1 || p.B.Row != PanelCols {
		panic("simd: product without depth, or with a right factor that is not packed")
	}
	whole := p.Cols / PanelCols
	s := strip{depth: p.Depth, alpha: p.Alpha, beta: p.Beta, aCol: p.A.Col, aNext: cmp.Or(p.Ahead, p.A.Strip), bPanel: p.B.Panel, cPanel: p.C.Panel}
	for i := 0; i < min(p.Rows, p.Cols-diagonal); i += StripRows {
		rows := min(StripRows, p.Rows-i)
		if i == 0 || rows < StripRows {
			s.aRows, s.cRows = rowOffsets(rows, p.A.Row), rowOffsets(rows, p.C.Row)
		}
		s.a = p.A.Data[i/StripRows*p.A.Strip:]
		if first := max(0, i+diagonal) / PanelCols; first < whole {
			s.b, s.c = p.B.Data[first*p.B.Panel:], p.C.Data[first*p.C.Panel+i*p.C.Row:]
			s.panels = whole - first
			s.compute()
		}
		if j := whole * PanelCols; j < p.Cols {
			s.computeEdge(p.B.From(0, j), p.C.From(i, j), rows, p.Cols-j)
		}
	}
}

// rowOffsets returns where each row of a strip starts. A short strip repeats its
// last row, so the kernels need no edge case: they read all of a tile of C before
// they write any of it.
func rowOffsets(rows, stride int) (offsets [StripRows]int) {
	for r := range offsets {
		offsets[r] = min(r, rows-1) * stride
	}
	return offsets
}

// strip is the kernels' argument: one strip of A times whole panels of B.
type strip struct {
	a, b, c        []float64
	depth, panels  int
	alpha, beta    float64
	aCol, aNext    int // aNext leads to entries that are only prefetched
	bPanel, cPanel int
	aRows, cRows   [StripRows]int
}

func (s *strip) compute() {
	_ = s.a[s.aRows[StripRows-1]+(s.depth-1)*s.aCol]
	_ = s.b[(s.panels-1)*s.bPanel+s.depth*PanelCols-1]
	_ = s.c[(s.panels-1)*s.cPanel+s.cRows[StripRows-1]+PanelCols-1]
	if accelerated {
		stripAsm(s)
	} else {
		stripPlain(s)
	}
}

// computeEdge computes a tile narrower than a panel, by way of a whole one.
func (s strip) computeEdge(b, c Panels, rows, cols int) {
	var tile [StripRows * PanelCols]float64
	for r := 0; r < rows && s.beta != 0; r++ {
		copy(tile[r*PanelCols:], c.Data[r*c.Row:][:cols])
	}
	s.b, s.c, s.panels, s.cRows = b.Data, tile[:], 1, rowOffsets(StripRows, PanelCols)
	s.compute()
	for r := range rows {
		copy(c.Data[r*c.Row:][:cols], tile[r*PanelCols:])
	}
}

func stripPlain(s *strip) {
	for p := range s.panels {
		var tile [StripRows][PanelCols]float64
		b, c := s.b[p*s.bPanel:][:s.depth*PanelCols], s.c[p*s.cPanel:]
		for r := 0; r < StripRows; r += 3 {
			for j := 0; j < PanelCols; j += 2 {
				s.sixSums((*[3][PanelCols]float64)(tile[r:]), b, r, j)
			}
		}
		for r := range tile {
			scalePlain(s.alpha, tile[r][:])
			if s.beta != 0 {
				axpyPlain(s.beta, c[s.cRows[r]:][:PanelCols], tile[r][:])
			}
		}
		for r := range tile {
			*(*[PanelCols]float64)(c[s.cRows[r]:]) = tile[r]
		}
	}
}

// sixSums computes the 3×2 entries of a tile from (r, j) on: as many as the
// compiler keeps in scalar registers.
func (s *strip) sixSums(rows *[3][PanelCols]float64, b []float64, r, j int) {
	step, span := s.aCol, (s.depth-1)*s.aCol+1
	a0, a1, a2 := s.a[s.aRows[r]:][:span], s.a[s.aRows[r+1]:][:span], s.a[s.aRows[r+2]:][:span]
	var c00, c01, c10, c11, c20, c21 float64
	for l, k := 0, j+1; k < len(b); l, k = l+step, k+PanelCols {
		b0, b1 := b[k-1], b[k]
		c00 += a0[l] * b0
		c01 += a0[l] * b1
		c10 += a1[l] * b0
		c11 += a1[l] * b1
		c20 += a2[l] * b0
		c21 += a2[l] * b1
	}
	rows[0][j], rows[0][j+1] = c00, c01
	rows[1][j], rows[1][j+1] = c10, c11
	rows[2][j], rows[2][j+1] = c20, c21
}
