package simd

import "unsafe"

// A Program is straight-line arithmetic on registers, each of which holds a number for every one of several lanes.
// It lets a recursion whose shape is known only at run time advance many independent cases at once, in vectors.
// The zero Program is empty.
type Program struct {
	terms              []Term
	registers, scalars int // one more than the greatest index that is used
}

// The numbers of lanes that a program can be run in.
const (
	FewLanes  = lanes
	ManyLanes = 8 * lanes
)

// A Register is the index of a number in every lane.
type Register int32

// A Scalar is the index of a number that is the same in all lanes.
type Scalar int32

// A Term is one part of a sum. The assembly knows its layout.
type Term struct {
	kind termKind
	a    int32
	b    Register
	// into is the register that takes the sum if this is its last term, and otherwise −1.
	into Register
}

type termKind int32

const (
	scaled termKind = iota
	product
	lessProduct
	quotient
)

// Scaled returns the term s·b.
func Scaled(s Scalar, b Register) Term { return Term{scaled, int32(s), b, -1} }

// Times returns the term a·b.
func Times(a, b Register) Term { return Term{product, int32(a), b, -1} }

// LessTimes returns the term −a·b.
func LessTimes(a, b Register) Term { return Term{lessProduct, int32(a), b, -1} }

// Over returns the term a/b.
func Over(a, b Register) Term { return Term{quotient, int32(a), b, -1} }

// Set adds a step that sets a register to the sum of one or more terms, which may read it.
func (p *Program) Set(into Register, terms ...Term) {
	for _, t := range terms {
		if min(t.a, int32(t.b), int32(into)) < 0 {
			panic("simd: an index is negative")
		}
		p.registers = max(p.registers, int(t.b)+1, int(into)+1)
		if t.kind == scaled {
			p.scalars = max(p.scalars, int(t.a)+1)
		} else {
			p.registers = max(p.registers, int(t.a)+1)
		}
	}
	p.terms = append(p.terms, terms...)
	p.terms[len(p.terms)-1].into = into
}

// Aligned returns n zeros that start on a cache line, so that no vector of a register straddles two.
func Aligned(n int) []float64 {
	const line = 8 // numbers
	room := make([]float64, n+line)
	skip := int(-uintptr(unsafe.Pointer(&room[0])) / 8 % line)
	return room[skip : skip+n : skip+n]
}

// Run takes the steps in order. Register r is memory[r*width:][:width], where width is FewLanes or ManyLanes.
func (p *Program) Run(memory []float64, width int, scalars []float64) {
	if width != FewLanes && width != ManyLanes || len(memory) < p.registers*width || len(scalars) < p.scalars {
		panic("simd: a program lacks lanes, registers or scalars")
	}
	if len(p.terms) > 0 {
		run(p.terms, memory, width, scalars)
	}
}

func runPlain(terms []Term, memory []float64, width int, scalars []float64) {
	var room [ManyLanes]float64
	sum := room[:width]
	register := func(r int32) []float64 { return memory[int(r)*width:][:len(sum)] }
	for _, t := range terms {
		b := register(int32(t.b))
		switch t.kind {
		case scaled:
			Axpy(scalars[t.a], b, sum)
		case product:
			for l, a := range register(t.a) {
				sum[l] += a * b[l]
			}
		case lessProduct:
			for l, a := range register(t.a) {
				sum[l] -= a * b[l]
			}
		case quotient:
			for l, a := range register(t.a) {
				sum[l] += a / b[l]
			}
		}
		if t.into >= 0 {
			copy(register(int32(t.into)), sum)
			clear(sum)
		}
	}
}
