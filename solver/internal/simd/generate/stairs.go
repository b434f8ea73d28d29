package main

import "github.com/mmcloughlin/avo/reg"

func stairsFile(f *file) {
	for _, form := range forms {
		applyReflectors(f.routine("applyReflectors", form))
	}
}

// applyReflectors multiplies panels X by one stair I + V·T·Vᵀ after another, from their lowest rows up.
// The tile holds Vᵀ·X and then T·Vᵀ·X, a row for each reflector.
func applyReflectors(r *routine) {
	const linesAhead = 6 // for each stair and panel, so that eight panels fetch as much as the stairs that they use
	ahead := r.load(r.Param("ahead").Base())
	r.eachTile(place(r.Param("panels")), func(t *tile, done reg.Register) {
		s := stair{tile: t, v: r.load(r.Param("stairs").Base())}
		s.x, s.apart = t.locate(place(r.Param("lowest").Base()), place(r.Param("apart")), done)
		left, rise := r.load(r.Param("stairs").Len()), len(t.rows)*r.panelRow()

		r.label("stair")
		s.prefetchRows(-2 * rise) // those that the stair after the next will reach
		t.clear()
		s.eachRow("read", s.gather)
		for range t.panels * linesAhead {
			r.PREFETCHT1(at(ahead, 0))
			r.ADDQ(integer(cacheLine), ahead)
		}
		s.timesT()
		s.eachRow("write", s.scatter)
		r.ADDQ(integer(r.constant("StairSize")*number), s.v)
		r.SUBQ(integer(rise), s.x)
		r.SUBQ(integer(r.constant("StairSize")), left)
		r.JGT(r.to("stair"))
	})
	r.finish()
}

// A stair is one of them at work on a tile's panels.
type stair struct {
	*tile
	v, x  reg.Register // the first row of V, and the first of X that it acts on
	apart stride
}

// A span is the reflectors from lo to hi − 1.
type span struct{ lo, hi int }

// rowOfV returns the bytes in a row of V or of T.
func (s stair) rowOfV() int { return len(s.rows) * number }

func (s stair) prefetchRows(offset int) {
	for i := range s.rows {
		for panel := range s.panels {
			s.PREFETCHT0(s.apart.panel(at(s.x, offset+i*s.panelRow()), panel))
		}
	}
}

// eachRow walks down the rows of V and X together. The first and last few meet only some of the reflectors.
func (s stair) eachRow(loop string, visit func(v, x memory, reflectors span)) {
	const unrolled = 2
	count, v, x := len(s.rows), s.copyOf(s.v), s.copyOf(s.x)
	rows := func(n int, reflectors func(i int) span) {
		for i := range n {
			visit(at(v, i*s.rowOfV()), at(x, i*s.panelRow()), reflectors(i))
		}
		s.ADDQ(integer(n*s.rowOfV()), v)
		s.ADDQ(integer(n*s.panelRow()), x)
	}
	full := s.constant("StairWidth") - count + 1
	rows(count-1+full%unrolled, func(i int) span { return span{0, i + 1} })
	left := s.copyOf(integer(full / unrolled))
	s.hotLabel(loop)
	rows(unrolled, func(int) span { return span{0, count} })
	s.DECQ(left)
	s.JNZ(s.to(loop))
	rows(count-1, func(i int) span { return span{i + 1, count} })
}

// gather adds multiples of a row of X to the tile's rows.
func (s stair) gather(v, x memory, reflectors span) {
	s.across(s.row, x, s.apart, s.loadVector)
	for j := reflectors.lo; j < reflectors.hi; j++ {
		s.addMultiple(s.rows[j], s.broadcast(j, v.Offset(j*number)), s.row)
	}
}

// scatter adds multiples of the tile's rows to a row of X.
func (s stair) scatter(v, x memory, reflectors span) {
	s.across(s.row, x, s.apart, s.loadVector)
	s.combine(v, reflectors)
	s.across(s.row, x, s.apart, s.storeVector)
}

// combine adds a weighted sum of the tile's rows to its further row.
func (s stair) combine(weights memory, reflectors span) {
	for j := reflectors.lo; j < reflectors.hi; j++ {
		s.addMultiple(s.row, s.broadcast(j, weights.Offset(j*number)), s.rows[j])
	}
}

// timesT multiplies the tile by T. That is upper triangular, so a row needs none of those that are already replaced.
func (s stair) timesT() {
	for i, row := range s.rows {
		s.zero(s.row...)
		s.combine(at(s.v, (s.constant("StairRows")+i)*s.rowOfV()), span{i, len(s.rows)})
		for k, v := range row {
			s.VMOVAPD(s.row[k], v)
		}
	}
}
