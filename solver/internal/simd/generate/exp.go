package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// exp(x) = 2ᵏ⁻¹·2eʳ, where k is the integer nearest x/ln 2 and r = x − k·ln 2.
// Since |r| ≤ ½ ln 2, the Taylor series of 2eʳ is exact to rounding at degree 13.
// Moving a factor 2 into the series keeps 2ᵏ⁻¹ finite for the largest arguments.
const expDegree = 13

// expConstants are the places of the numbers that exp reads.
type expConstants struct {
	floor, ceiling, log2e, ln2High, ln2Low, least memory
	// Adding rounder rounds to an integer k, and leaves the exponent field of 2ᵏ⁻¹ in the lowest bits.
	rounder memory
	series  []memory // 2/i!, from the highest degree down
}

func expFile(f *file) {
	const ln2High = float64(math.Ln2)
	data := func(name string, value float64) memory { return f.ConstData(name, operand.F64(value)) }
	c := expConstants{
		floor:   data("floor", float64(f.constant("expFloor"))),
		ceiling: data("ceiling", 710),
		log2e:   data("log2e", math.Log2E),
		ln2High: data("ln2High", ln2High),
		ln2Low:  data("ln2Low", 2.3190468138462996e-17), // ln 2 − ln2High
		rounder: data("rounder", 0x1.8p52+1022),
		least:   data("least", 0x1p-1022),
	}
	factorial := 1.0
	for i := range expDegree + 1 {
		c.series = append(c.series, data(fmt.Sprint("series", i), 2/factorial))
		factorial *= float64(i + 1)
	}
	slices.Reverse(c.series)
	for _, form := range forms {
		exp(f.routine("exp", form), c)
		decay(f.routine("decay", form), c)
	}
}

// An exponential is one vector on its way, with the names of the formula. p is the series, and before that k as a number.
type exponential struct {
	x       memory
	r, k, p vector
}

// A batch is several vectors of the argument x that take each step together, so that their latencies overlap.
type batch struct {
	*routine
	expConstants
	x, left         reg.Register
	each            []exponential
	rounding, value vector
}

// startBatch opens the loop over the batches.
func startBatch(r *routine, c expConstants) batch {
	b := batch{routine: r, expConstants: c, x: r.load(r.Param("x").Base()), left: r.load(r.Param("x").Len())}
	for i := range r.constant("expVectors") {
		b.each = append(b.each, exponential{x: at(b.x, i*r.vectorSize()), r: r.vector(), k: r.vector(), p: r.vector()})
	}
	b.rounding, b.value = r.vector(), r.vector()
	r.VBROADCASTSD(c.rounder, b.rounding)
	r.label("batch")
	return b
}

// with takes a step in each vector, with a number in b.value.
func (b batch) with(number memory, step func(e exponential)) {
	b.VBROADCASTSD(number, b.value)
	for _, e := range b.each {
		step(e)
	}
}

// exponentiate sets p to the exponential of r, which must be within the clamp.
func (b batch) exponentiate() {
	b.with(b.log2e, func(e exponential) {
		b.VMOVAPD(b.rounding, e.k)
		b.VFMADD231PD(b.value, e.r, e.k)
		b.VSUBPD(b.rounding, e.k, e.p)
	})
	for _, part := range []memory{b.ln2High, b.ln2Low} {
		b.with(part, func(e exponential) { b.VFNMADD231PD(b.value, e.p, e.r) })
	}
	b.with(b.series[0], func(e exponential) { b.VMOVAPD(b.value, e.p) })
	for _, coefficient := range b.series[1:] {
		b.with(coefficient, func(e exponential) { b.VFMADD213PD(b.value, e.r, e.p) })
	}
	for _, e := range b.each {
		b.VPSLLQ(operand.U8(52), e.k, e.k)
		b.VMULPD(e.k, e.p, e.p)
	}
}

// end stores p, and closes the loop.
func (b batch) end() {
	for _, e := range b.each {
		b.VMOVUPD(e.p, e.x)
	}
	b.ADDQ(integer(len(b.each)*b.vectorSize()), b.x)
	b.SUBQ(integer(len(b.each)*b.lanes()), b.left)
	b.JGT(b.to("batch"))
	b.finish()
}

func exp(r *routine, c expConstants) {
	b := startBatch(r, c)
	r.Comment("The order of the operands lets a NaN through the clamp.")
	b.with(c.floor, func(e exponential) { r.VMAXPD(e.x, b.value, e.r) })
	b.with(c.ceiling, func(e exponential) { r.VMINPD(e.r, b.value, e.r) })
	b.exponentiate()
	b.with(c.floor, func(e exponential) { r.zeroWhereBelow(e.p, e.x, b.value, e.r) })
	b.end()
}

// decay keeps t in the place of x until the result takes it.
func decay(r *routine, c expConstants) {
	d := r.Dereference(r.Param("d"))
	b := startBatch(r, c)
	b.with(c.floor, func(e exponential) {
		r.VSQRTPD(e.x, e.p)
		r.VMOVUPD(e.p, e.x)
		r.zero(e.r)
		r.VSUBPD(e.p, e.r, e.r)
		r.VMAXPD(e.r, b.value, e.r)
	})
	b.exponentiate()
	b.with(place(d.Field("C2")), func(e exponential) { r.VMOVAPD(b.value, e.r) })
	for _, name := range []string{"C1", "C0"} {
		b.with(place(d.Field(name)), func(e exponential) { r.VFMADD132PD(e.x, b.value, e.r) })
	}
	for _, e := range b.each {
		r.VMULPD(e.r, e.p, e.p)
	}
	r.CMPB(place(d.Field("OverT")), operand.U8(0))
	r.JEQ(r.to("store"))
	b.with(c.least, func(e exponential) {
		r.VDIVPD(e.x, e.p, e.p)
		r.zeroWhereBelow(e.p, e.x, b.value, e.r)
	})
	r.label("store")
	b.end()
}

// zeroWhereBelow clears the lanes of v in which x is less than limit. It may overwrite spare.
func (r *routine) zeroWhereBelow(v vector, x memory, limit, spare vector) {
	const greater = operand.U8(0x1e) // and neither is a NaN
	if r.form == avx512 {
		below := r.K()
		r.VCMPPD(greater, x, limit, below)
		r.VXORPD(v, v, below, v)
		return
	}
	r.VCMPPD(greater, x, limit, spare)
	r.VANDNPD(v, spare, v)
}
