package kernel

import (
	"slices"
	"sync"

	"regpath/solver/internal/dense"
)

// mapped is the kernel inner(Φ(x), Φ(x′)), for a map Φ of some of the inputs.
//
// The solver evaluates a kernel many times against the same points, so each
// worker keeps the last points that it mapped. However costly Φ is, it then costs
// a comparison for each entry of the kernel matrix.
type mapped struct {
	inner   Kernel
	columns []int // the inputs that Φ reads
	plain   bool  // whether Φ only picks them out
	size    int   // the coordinates of an image
	// apply sets image to Φ(x). Both have a point a column and no gaps. An
	// image must depend on its point alone, to the bit.
	apply func(image, x dense.Matrix)
	memos sync.Pool
}

// memos are one worker's images of both sides of a call.
type memos struct{ at, x memo }

type memo struct{ x, image dense.Matrix }

func (m *mapped) Validate() error { return m.inner.Validate() }

func (m *mapped) Evaluate(dst, at []float64, x Points) {
	memos := borrow[memos](&m.memos)
	defer m.memos.Put(memos)
	m.inner.Evaluate(dst, m.image(&memos.at, Single(at)).Data, m.image(&memos.x, x))
}

func (m *mapped) Diagonal(dst []float64, x Points) {
	memos := borrow[memos](&m.memos)
	defer m.memos.Put(memos)
	m.inner.Diagonal(dst, m.image(&memos.x, x))
}

// image returns Φ(x), which last holds until its next use.
func (m *mapped) image(last *memo, x Points) Points {
	same := last.x.Cols == x.Cols
	for k := 0; k < len(m.columns) && same; k++ {
		same = slices.Equal(last.x.Row(k), x.Row(m.columns[k]))
	}
	if !same {
		last.x = dense.Over(len(m.columns), x.Cols, resized(last.x.Data, len(m.columns)*x.Cols))
		last.image = dense.Over(m.size, x.Cols, resized(last.image.Data, m.size*x.Cols))
		for k, column := range m.columns {
			copy(last.x.Row(k), x.Row(column))
		}
		m.apply(last.image, last.x)
	}
	return Points{last.image}
}

// borrow takes a value from pool, or makes a zero one.
func borrow[T any](pool *sync.Pool) *T {
	if v, ok := pool.Get().(*T); ok {
		return v
	}
	return new(T)
}

// resized returns n arbitrary entries, in x's room if that is enough.
func resized(x []float64, n int) []float64 { return slices.Grow(x[:0], n)[:n] }
