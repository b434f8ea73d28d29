package kmatrix

import (
	"slices"

	"regpath/solver/internal/effort"
	"regpath/solver/internal/simd"
)

// Reader is one goroutine's access to a matrix. It charges its budget for the
// entries it has to compute.
type Reader struct {
	*Matrix
	*effort.Budget

	slots   int
	slotOf  map[int]int // by column
	columns [][]float64 // by slot, like the next two
	owners  []int
	used    []int64
	clock   int64
}

// Reader returns a reader whose cache takes up to the given number of words, or
// two columns if that is more.
func (k *Matrix) Reader(budget *effort.Budget, words int) *Reader {
	return &Reader{Matrix: k, Budget: budget, slots: max(2, words/k.Rows()), slotOf: map[int]int{}}
}

// Column returns column j, to be read only. The last two that were returned are valid.
func (r *Reader) Column(j int) []float64 {
	if r.held() {
		return r.whole.Row(j)
	}
	slot, cached := r.slotOf[j]
	if !cached {
		slot = r.vacate()
		r.slotOf[j], r.owners[slot] = slot, j
		r.computeColumn(r.columns[slot], j)
		r.Spend(r.Rows() * r.cost())
	}
	r.clock++
	r.used[slot] = r.clock
	return r.columns[slot]
}

// vacate returns a new slot, or else the one that has gone unused the longest.
func (r *Reader) vacate() int {
	if n := len(r.columns); n < r.slots {
		r.columns, r.owners, r.used = append(r.columns, make([]float64, r.Rows())), append(r.owners, 0), append(r.used, 0)
		return n
	}
	slot := slices.Index(r.used, slices.Min(r.used))
	delete(r.slotOf, r.owners[slot])
	return slot
}

// At returns one entry.
func (r *Reader) At(i, j int) float64 {
	const unvectorized = 16
	if r.held() {
		r.Spend(unvectorized)
		return r.whole.At(i, j)
	}
	r.Spend(unvectorized * r.cost())
	return r.computeEntry(i, j)
}

// AddColumn adds weight times column j to dst, unless the work is no longer wanted.
func (r *Reader) AddColumn(dst []float64, weight float64, j int) {
	if weight != 0 && r.Wanted() {
		simd.Axpy(weight, r.Column(j), dst)
		r.Spend(len(dst))
	}
}

// Times returns K·weights, in time proportional to the weights that are not zero.
func (r *Reader) Times(weights []float64) []float64 {
	product := make([]float64, r.Rows())
	for j, w := range weights {
		r.AddColumn(product, w, j)
	}
	return product
}
