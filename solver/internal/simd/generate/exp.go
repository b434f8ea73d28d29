package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// exp(x) = 2ᵏ⁻¹·2eʳ, where k is the integer nearest x/ln 2 and r = x − k·ln 2.
// Since |r| ≤ ½ ln 2, the Taylor series of 2eʳ is exact to rounding at degree 13.
// Moving a factor 2 into the series keeps 2ᵏ⁻¹ finite for the largest arguments.
const expDegree = 13

// expConstants are the places of the numbers that exp reads.
type expConstants struct {
	floor, ceiling, log2e, ln2High, ln2Low memory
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
	}
	factorial := 1.0
	for i := range expDegree + 1 {
		c.series = append(c.series, data(fmt.Sprint("series", i), 2/factorial))
		factorial *= float64(i + 1)
	}
	slices.Reverse(c.series)
	for _, form := range forms {
		exp(f.routine("exp", form), c)
	}
}

// An exponential is one vector on its way, with the names of the formula. p is the series, and before that k as a number.
type exponential struct {
	x       memory
	r, k, p vector
}

func exp(r *routine, c expConstants) {
	x, left := r.load(r.Param("x").Base()), r.load(r.Param("x").Len())
	batch := make([]exponential, r.constant("expVectors"))
	for i := range batch {
		batch[i] = exponential{x: at(x, i*r.vectorSize()), r: r.vector(), k: r.vector(), p: r.vector()}
	}
	rounder, constant := r.vector(), r.vector()
	r.VBROADCASTSD(c.rounder, rounder)

	// each takes a step in several vectors, whose latencies then overlap.
	each := func(value memory, step func(e exponential)) {
		r.VBROADCASTSD(value, constant)
		for _, e := range batch {
			step(e)
		}
	}

	r.label("batch")
	r.Comment("The order of the operands lets a NaN through the clamp.")
	each(c.floor, func(e exponential) { r.VMAXPD(e.x, constant, e.r) })
	each(c.ceiling, func(e exponential) { r.VMINPD(e.r, constant, e.r) })
	each(c.log2e, func(e exponential) {
		r.VMOVAPD(rounder, e.k)
		r.VFMADD231PD(constant, e.r, e.k)
		r.VSUBPD(rounder, e.k, e.p)
	})
	for _, part := range []memory{c.ln2High, c.ln2Low} {
		each(part, func(e exponential) { r.VFNMADD231PD(constant, e.p, e.r) })
	}
	each(c.series[0], func(e exponential) { r.VMOVAPD(constant, e.p) })
	for _, coefficient := range c.series[1:] {
		each(coefficient, func(e exponential) { r.VFMADD213PD(constant, e.r, e.p) })
	}
	each(c.floor, func(e exponential) {
		r.VPSLLQ(operand.U8(52), e.k, e.k)
		r.VMULPD(e.k, e.p, e.p)
		r.zeroWhereBelow(e.p, e.x, constant, e.r)
		r.VMOVUPD(e.p, e.x)
	})
	r.ADDQ(integer(len(batch)*r.vectorSize()), x)
	r.SUBQ(integer(len(batch)*r.lanes()), left)
	r.JGT(r.to("batch"))
	r.finish()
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
