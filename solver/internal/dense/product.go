package dense

import (
	"context"

	"regpath/solver/internal/simd"
)

// A product goes block by block. A strip of a, blockDepth long, stays in the
// first-level cache while it meets a blockDepth×blockCols block of b, which
// stays in the second. Only blockDepth affects the rounding.
const (
	blockDepth = 256
	blockCols  = 16 * panelCols
	blockRows  = 1008 // a multiple of stripRows and panelCols
)

// Workspace computes products on the calling goroutine and keeps its buffers
// between them. The zero value is ready; give each worker its own.
type Workspace struct {
	strips, panels []float64
}

// Mul sets c = alpha·a·b + beta·c. With beta = 0, c is not read. c must not
// overlap a or b.
func (w *Workspace) Mul(c Matrix, alpha float64, a, b View, beta float64) {
	rows, cols := b.Dims()
	checkShapes(c, a, rows, cols)
	w.compute(&product{c: c, a: a, b: b, alpha: alpha, beta: beta})
}

// MulPacked sets c = a·b for a right factor that was packed beforehand. Once ctx is done it may leave c undefined.
func (w *Workspace) MulPacked(ctx context.Context, c Matrix, a View, b *Packed) {
	checkShapes(c, a, b.rows, b.cols)
	w.compute(&product{c: c, a: a, packed: b, alpha: 1, abandon: ctx.Done()})
}

// AddOuter adds a·aᵀ to at least the upper triangle of c.
func (w *Workspace) AddOuter(c, a Matrix) {
	checkShapes(c, a.View(), a.Cols, a.Rows)
	w.compute(&product{c: c, a: a.View(), b: a.T(), alpha: 1, beta: 1, upper: true})
}

func checkShapes(c Matrix, a View, bRows, bCols int) {
	if aRows, aCols := a.Dims(); aRows != c.Rows || aCols != bRows || bCols != c.Cols {
		panic("dense: the shapes of a product do not fit")
	}
}

// product describes c = alpha·a·b + beta·c.
type product struct {
	c           Matrix
	a, b        View
	packed      *Packed // stands for b, unless nil
	alpha, beta float64
	upper       bool            // entries under the diagonal of c may be left undefined
	abandon     <-chan struct{} // once closed, the work may stop
}

func (p *product) depth() int {
	_, depth := p.a.Dims()
	return depth
}

func (w *Workspace) compute(p *product) {
	if p.depth() == 0 {
		p.c.scale(p.beta)
	}
	for i := 0; i < p.c.Rows; i += blockRows {
		for l := 0; l < p.depth(); l += blockDepth {
			w.addBlock(p, i, l)
		}
	}
}

// addBlock adds the terms that come from the block of a at (i, l).
func (w *Workspace) addBlock(p *product, i, l int) {
	rows, depth := min(blockRows, p.c.Rows-i), min(blockDepth, p.depth()-l)
	step := simd.Product{Rows: rows, Depth: depth, Alpha: p.alpha, Beta: 1}
	if l == 0 {
		step.Beta = p.beta
	}
	width := blockCols * (blockDepth / depth)
	for j := 0; j < p.c.Cols && !closed(p.abandon); j += width {
		if j == 0 {
			step.A = w.left(p.a.slice(i, i+rows, l, l+depth))
		}
		step.Cols = min(width, p.c.Cols-j)
		if p.packed != nil {
			step.B = p.packed.block(l, j)
		} else {
			step.B = w.right(p.b.slice(l, l+depth, j, j+step.Cols))
		}
		step.C = simd.RowPanels(p.c.Data[i*p.c.Stride+j:], p.c.Stride)
		if p.upper {
			step.ComputeUpper(i - j)
		} else {
			step.Compute()
		}
	}
}

// left returns a in a layout that the kernel reads quickly.
func (w *Workspace) left(a View) simd.Strips {
	m := a.stored
	if !a.transposed {
		return simd.RowStrips(m.Data, m.Stride)
	}
	w.strips = atLeast(w.strips, m.Rows*roundUp(m.Cols, stripRows))
	return packStrips(w.strips, m)
}

// right returns a packed copy of b.
func (w *Workspace) right(b View) simd.Panels {
	rows, cols := b.Dims()
	w.panels = atLeast(w.panels, rows*roundUp(cols, panelCols))
	panels := simd.PackedPanels(w.panels, rows)
	packPanels(panels, b)
	return panels
}

// atLeast grows a buffer in few steps, up to a whole block of b.
func atLeast(buffer []float64, n int) []float64 {
	if len(buffer) < n {
		return make([]float64, max(n, min(8*len(buffer), blockDepth*blockCols)))
	}
	return buffer
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
