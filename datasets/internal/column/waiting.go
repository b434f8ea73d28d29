package column

import (
	"iter"
	"slices"
	"sort"
)

// waiting holds cells as text, in rising order of rows. It grows by whole pages, so that no large buffer is ever copied.
type waiting struct {
	pages []page
	text  []byte // the page in the making
	cells []span
	bytes int // of all the text
}

// page is the text of some cells, end to end.
type page struct {
	text   string
	cells  []span
	row    int // added to the row of each cell
	before int // the number of cells on earlier pages
}

// span places a cell. Its text starts where that of the one before it ends.
type span struct{ row, end uint32 }

func (w *waiting) add(row int, s string) {
	const pageSize = 1 << 20
	w.bytes += len(s)
	w.text = append(grow(w.text, len(s)), s...)
	w.cells = append(grow(w.cells, 1), span{uint32(row), uint32(len(w.text))})
	if len(w.text) >= pageSize {
		w.seal()
	}
}

// seal completes the page in the making. Only sealed pages can be read.
func (w *waiting) seal() {
	if len(w.cells) > 0 {
		w.pages = append(w.pages, page{text: string(w.text), cells: slices.Clone(w.cells), before: w.count()})
		w.text, w.cells = w.text[:0], w.cells[:0]
	}
}

// take adds the cells of later, whose row 0 becomes the given row.
func (w *waiting) take(row int, later *waiting) {
	w.seal()
	later.seal()
	w.bytes += later.bytes
	for _, p := range later.pages {
		p.row, p.before = p.row+row, w.count()
		w.pages = append(w.pages, p)
	}
}

func (w *waiting) isEmpty() bool { return len(w.pages) == 0 && len(w.cells) == 0 }

func (w *waiting) count() int {
	if len(w.pages) == 0 {
		return 0
	}
	last := &w.pages[len(w.pages)-1]
	return last.before + len(last.cells)
}

// at returns the text of cell i.
func (w *waiting) at(i int) string {
	p := &w.pages[sort.Search(len(w.pages), func(k int) bool { return w.pages[k].before > i })-1]
	return p.cell(i - p.before)
}

// all yields the row and the text of each cell.
func (w *waiting) all() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, p := range w.pages {
			for i, c := range p.cells {
				if !yield(p.row+int(c.row), p.cell(i)) {
					return
				}
			}
		}
	}
}

func (p *page) cell(i int) string {
	if i == 0 {
		return p.text[:p.cells[0].end]
	}
	return p.text[p.cells[i-1].end:p.cells[i].end]
}
