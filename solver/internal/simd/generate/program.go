package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func programFile(f *file) {
	runProgram(f.routine("runFew", avx2), f.constant("FewLanes")) // they fill only one of its vectors
	for _, form := range forms {
		runProgram(f.routine("runMany", form), f.constant("ManyLanes"))
	}
}

// runProgram interprets a program's terms, in so many lanes.
func runProgram(r *routine, lanes int) {
	sums, spare := r.vectors(lanes/r.lanes()), r.vector()
	term, left := r.load(r.Param("terms").Base()), r.load(r.Param("terms").Len())
	registers, scalars := r.load(r.Param("memory").Base()), r.load(r.Param("scalars").Base())
	kind, a, b, into := r.GP64(), r.GP64(), r.GP64(), r.GP64()

	// toOffset turns the index of one of the program's registers into its distance in bytes from the first.
	toOffset := func(index reg.Register) { r.SHLQ(operand.U8(bits.TrailingZeros(uint(lanes*number))), index) }
	part := func(offset reg.Register, i int) memory { return at(registers, i*r.vectorSize()).Idx(offset, 1) }

	r.label("step")
	r.zero(sums...)
	r.label("term")
	for field, value := range []reg.Register{kind, a, b, into} {
		r.MOVLQSX(at(term, 4*field), value)
	}
	r.ADDQ(integer(16), term)
	toOffset(b)
	r.CMPQ(kind, integer(r.constant("scaled")))
	r.JNE(r.to("twoRegisters"))
	r.VBROADCASTSD(entry(scalars, a), spare)
	for i, sum := range sums {
		r.VFMADD231PD(part(b, i), spare, sum)
	}

	r.label("added")
	r.DECQ(left)
	toOffset(into)
	r.JS(r.to("term"))
	for i, sum := range sums {
		r.VMOVUPD(sum, part(into, i))
	}
	r.TESTQ(left, left)
	r.JNE(r.to("step"))
	r.finish()

	// addTerm emits a kind of term that finds a vector of a in spare.
	addTerm := func(add func(b memory, sum vector)) {
		for i, sum := range sums {
			r.VMOVUPD(part(a, i), spare)
			add(part(b, i), sum)
		}
		r.JMP(r.to("added"))
	}
	r.label("twoRegisters")
	toOffset(a)
	r.CMPQ(kind, integer(r.constant("lessProduct")))
	r.JEQ(r.to("lessProduct"))
	r.JGT(r.to("quotient"))
	addTerm(func(b memory, sum vector) { r.VFMADD231PD(b, spare, sum) })
	r.label("lessProduct")
	addTerm(func(b memory, sum vector) { r.VFNMADD231PD(b, spare, sum) })
	r.label("quotient")
	addTerm(func(b memory, sum vector) {
		r.VDIVPD(b, spare, spare)
		r.VADDPD(spare, sum, sum)
	})
}
