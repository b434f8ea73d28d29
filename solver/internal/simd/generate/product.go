package main

import (
	"math"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func productFile(f *file) {
	for _, form := range forms {
		strip(f.routine("strip", form))
	}
}

// strip multiplies a strip of A by whole panels of B. Every form adds an entry's terms in order, so all give the same bits.
func strip(r *routine) {
	s := r.Dereference(r.Param("s"))
	aRows := make([]reg.Register, r.constant("StripRows"))
	for i := 1; i < len(aRows); i++ {
		aRows[i] = r.load(s.Field("aRows").Index(i))
	}
	aCol := r.loadSize(s.Field("aCol"))
	r.eachTile(place(s.Field("panels")), func(t *tile, done reg.Register) {
		p := product{tile: t, s: s, done: done, aRows: aRows, aCol: aCol}
		p.prefetchC()
		p.clear()
		p.accumulate()
		p.update()
	})
	r.finish()
}

// A product is one tile of a strip.
type product struct {
	*tile
	s     gotypes.Component // the argument
	done  reg.Register
	aRows []reg.Register // the first is always zero, and takes no register
	aCol  reg.Register
}

func (p product) field(name string) memory { return place(p.s.Field(name)) }

func (p product) panelsOf(factor string) (reg.Register, stride) {
	return p.locate(place(p.s.Field(factor).Base()), p.field(factor+"Panel"), p.done)
}

// rowOfC returns where row i of the tile starts in C.
func (p product) rowOfC(c reg.Register, i int) memory {
	row := p.load(p.s.Field("cRows").Index(i))
	p.LEAQ(entry(c, row), row)
	return at(row, 0)
}

func (p product) prefetchC() {
	c, apart := p.panelsOf("c")
	for i := range p.rows {
		last := p.rowOfC(c, i).Offset(p.panelRow() - number)
		for panel := range p.panels {
			p.PREFETCHT0(apart.panel(last, panel))
		}
	}
}

// rowsAhead returns the distances from A to some rows of a later strip. Each of the first panels asks for one row.
func (p product) rowsAhead() []memory {
	distances := make([]memory, p.panels)
	for panel := range distances {
		row, last := p.GP64(), p.copyOf(integer(len(p.rows)-1))
		p.LEAQ(at(p.done, panel), row)
		p.CMPQ(row, last)
		p.CMOVQGT(last, row)
		p.MOVQ(place(p.s.Field("aRows").Index(0)).Idx(row, number), row)
		p.ADDQ(p.field("aNext"), row)
		distances[panel] = p.AllocLocal(number)
		p.MOVQ(row, distances[panel])
	}
	return distances
}

// accumulate adds A·B to the tile.
func (p product) accumulate() {
	const unrolled = 4
	ahead := p.rowsAhead()
	b, apart := p.panelsOf("b")
	a, left := p.load(p.s.Field("a").Base()), p.copyOf(p.field("depth"))

	// A step adds a column of A times a row of B.
	step := func(l int) {
		p.across(p.row, at(b, l*p.panelRow()), apart, p.loadVector)
		for i, sums := range p.rows {
			factor := at(a, 0)
			if i > 0 {
				factor = entry(a, p.aRows[i])
			}
			p.addMultiple(sums, p.broadcast(i, factor), p.row)
		}
		p.ADDQ(p.aCol, a)
	}

	p.SUBQ(integer(unrolled), left)
	p.JLT(p.to("rest"))
	p.hotLabel("several")
	for l := range unrolled {
		if l < len(ahead) {
			p.PREFETCHT0(entry(a, p.copyOf(ahead[l])))
		}
		step(l)
	}
	p.ADDQ(integer(unrolled*p.panelRow()), b)
	p.SUBQ(integer(unrolled), left)
	p.JGE(p.to("several"))

	p.label("rest")
	p.ADDQ(integer(unrolled), left)
	p.JZ(p.to("summed"))
	p.label("single")
	step(0)
	p.ADDQ(integer(p.panelRow()), b)
	p.DECQ(left)
	p.JNZ(p.to("single"))
	p.label("summed")
}

// update sets C to alpha times the tile plus beta times C. It reads all of the tile's part of C before it writes any.
func (p product) update() {
	c, apart := p.panelsOf("c")
	eachVector := func(visit func(v vector, place memory)) {
		for i, row := range p.rows {
			p.across(row, p.rowOfC(c, i), apart, visit)
		}
	}

	p.Comment("A factor of 1 needs no multiplier, which leaves them all to the next tile.")
	one := p.copyOf(operand.U64(math.Float64bits(1)))
	p.CMPQ(one, p.field("alpha"))
	p.JEQ(p.to("scaled"))
	alpha := p.broadcast(0, p.field("alpha"))
	for _, row := range p.rows {
		for _, v := range row {
			p.VMULPD(alpha, v, v)
		}
	}

	p.label("scaled")
	bits := p.copyOf(p.field("beta"))
	p.CMPQ(one, bits)
	p.JEQ(p.to("add"))
	p.SHLQ(operand.U8(1), bits) // drops the sign of a zero
	p.JZ(p.to("store"))
	beta := p.broadcast(1, p.field("beta"))
	eachVector(func(v vector, old memory) { p.VFMADD231PD(old, beta, v) })
	p.JMP(p.to("store"))

	p.label("add")
	eachVector(func(v vector, old memory) { p.VADDPD(old, v, v) })
	p.label("store")
	eachVector(p.storeVector)
}
