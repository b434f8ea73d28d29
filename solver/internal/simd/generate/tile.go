package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile is StripRows rows of some neighbouring panels, held in registers. The product and the reflectors both
// work on one, and it is as wide as the registers allow: one panel with AVX2, and four with AVX-512.
type tile struct {
	*routine
	panels int
	rows   [][]vector
	row    []vector // a further row, to combine with those
	spread []vector // each takes a number in all its lanes, by turns
}

const spreads = 2

func (r *routine) newTile(panels int) *tile {
	width := panels * r.vectorsInPanel()
	t := &tile{routine: r, panels: panels}
	for range r.constant("StripRows") {
		t.rows = append(t.rows, r.vectors(width))
	}
	t.row, t.spread = r.vectors(width), r.vectors(spreads)
	return t
}

func (r *routine) vectorsInPanel() int { return r.constant("PanelCols") / r.lanes() }

// panelRow returns the bytes in a row of a panel.
func (r *routine) panelRow() int { return r.constant("PanelCols") * number }

// eachTile emits a loop for each width of tile. Together they visit all the panels, the widest tiles first.
// During a visit, done counts the panels before the tile.
func (r *routine) eachTile(panels memory, visit func(t *tile, done reg.Register)) {
	widest := (r.registers - spreads) / (r.constant("StripRows") + 1) / r.vectorsInPanel()
	done := r.GP64()
	r.XORQ(done, done)
	for width := widest; width > 0; width-- {
		r.variant(width, func() {
			r.label("tile")
			left := r.copyOf(panels)
			r.SUBQ(done, left)
			r.CMPQ(left, integer(width))
			r.JLT(r.to("narrower"))
			for rest := 1; rest < width-1; rest++ { // so narrow a tile would have too few sums to hide their latency
				r.CMPQ(left, integer(width+rest))
				r.JEQ(r.to("narrower"))
			}
			visit(r.newTile(width), done)
			r.ADDQ(integer(width), done)
			r.JMP(r.to("tile"))
			r.label("narrower")
		})
	}
}

func (t *tile) clear() {
	for _, row := range t.rows {
		t.zero(row...)
	}
}

// broadcast spreads a number that goes with row i over a vector.
func (t *tile) broadcast(i int, factor memory) vector {
	spread := t.spread[i%spreads]
	t.VBROADCASTSD(factor, spread)
	return spread
}

// addMultiple adds factor times one row to another.
func (t *tile) addMultiple(to []vector, factor vector, from []vector) {
	for v := range to {
		t.VFMADD231PD(from[v], factor, to[v])
	}
}

// A stride leads from a tile's first panel in memory to its others. An address can double an index, but not triple it.
type stride struct{ once, thrice reg.Register }

// locate returns a pointer to the tile's first panel, given where all the panels start and how many numbers apart they are.
func (t *tile) locate(start, apart memory, done reg.Register) (reg.Register, stride) {
	s := stride{once: t.copyOf(apart)}
	t.SHLQ(operand.U8(3), s.once)
	pointer := t.copyOf(done)
	t.IMULQ(s.once, pointer)
	t.ADDQ(start, pointer)
	if t.panels > 3 {
		s.thrice = t.GP64()
		t.LEAQ(memory{Base: s.once, Index: s.once, Scale: 2}, s.thrice)
	}
	return pointer, s
}

// panel returns the place in panel p that matches one in the first.
func (s stride) panel(first memory, p int) memory {
	switch p {
	case 1, 2:
		return first.Idx(s.once, uint8(p))
	case 3:
		return first.Idx(s.thrice, 1)
	}
	return first
}

// across visits each vector of a row with its place in memory, given that of the first.
func (t *tile) across(row []vector, first memory, s stride, visit func(v vector, place memory)) {
	for i, v := range row {
		visit(v, s.panel(first, i/t.vectorsInPanel()).Offset(i%t.vectorsInPanel()*t.vectorSize()))
	}
}

func (t *tile) loadVector(v vector, place memory)  { t.VMOVUPD(place, v) }
func (t *tile) storeVector(v vector, place memory) { t.VMOVUPD(v, place) }
