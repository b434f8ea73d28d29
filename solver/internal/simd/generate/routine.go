package main

import (
	"fmt"
	"go/constant"
	"go/types"
	"log"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes.
const (
	number    = 8
	cacheLine = 64
)

// A form is an instruction set, as far as the kernels can tell one from another.
type form struct {
	name      string
	spec      reg.Spec // of a vector
	registers int
}

var (
	avx2   = form{name: "AVX2", spec: reg.S256, registers: 16}
	avx512 = form{name: "AVX512", spec: reg.S512, registers: 32}
	forms  = []form{avx2, avx512}
)

// vectorSize returns the bytes in a vector.
func (f form) vectorSize() int { return int(f.spec.Size()) }

// lanes returns the numbers in a vector.
func (f form) lanes() int { return f.vectorSize() / number }

// A file is assembly in the making.
type file struct {
	*build.Context
	simd *types.Package
}

// constant returns an integer constant of package simd.
func (f *file) constant(name string) int {
	value, _ := constant.Int64Val(f.simd.Scope().Lookup(name).(*types.Const).Val())
	return int(value)
}

// routine starts one form of a kernel, which package simd declares as the kernel's name followed by the form's.
func (f *file) routine(kernel string, form form) *routine {
	signature, err := gotypes.LookupSignature(f.simd, kernel+form.name)
	if err != nil {
		log.Fatal(err)
	}
	f.Function(kernel + form.name)
	f.Attributes(attr.NOSPLIT)
	f.Signature(signature)
	return &routine{file: f, form: form}
}

// A routine is a function in the making. avo allocates its general registers. The vector registers are handed
// out here, since avo would give an AVX2 routine the sixteen that only AVX-512 has.
type routine struct {
	*file
	form
	taken  int    // vector registers
	suffix string // keeps apart the labels of code that is emitted several times
}

type (
	vector = reg.VecPhysical
	memory = operand.Mem
)

// vector returns a register that is not yet in use.
func (r *routine) vector() vector {
	if r.taken == r.registers {
		log.Panicf("%s has only %d vector registers", r.name, r.registers)
	}
	r.taken++
	return reg.LookupPhysical(reg.KindVector, reg.Index(r.taken-1), r.spec).(vector)
}

func (r *routine) vectors(n int) []vector {
	vs := make([]vector, n)
	for i := range vs {
		vs[i] = r.vector()
	}
	return vs
}

func (r *routine) zero(vs ...vector) {
	for _, v := range vs {
		r.VXORPD(v, v, v)
	}
}

// load returns a new general register that holds a part of the arguments.
func (r *routine) load(c gotypes.Component) reg.Register { return r.Load(c, r.GP64()) }

// loadSize is load for a count of numbers, which it turns into bytes.
func (r *routine) loadSize(c gotypes.Component) reg.Register {
	size := r.load(c)
	r.SHLQ(operand.U8(3), size)
	return size
}

// copyOf returns a new general register with the value of an operand.
func (r *routine) copyOf(value operand.Op) reg.Register {
	copied := r.GP64()
	r.MOVQ(value, copied)
	return copied
}

// place returns where a part of the arguments lies.
func place(c gotypes.Component) memory {
	basic, err := c.Resolve()
	if err != nil {
		log.Panic(err)
	}
	return basic.Addr
}

// at returns the memory so many bytes after a pointer.
func at(pointer reg.Register, offset int) memory { return memory{Base: pointer, Disp: offset} }

// entry returns the memory so many numbers after a pointer.
func entry(pointer, index reg.Register) memory {
	return memory{Base: pointer, Index: index, Scale: number}
}

// integer returns an immediate operand.
func integer(n int) operand.Op { return operand.I32(n) }

func (r *routine) label(name string) { r.Label(name + r.suffix) }

// to returns a label as the target of a jump.
func (r *routine) to(name string) operand.LabelRef { return operand.LabelRef(name + r.suffix) }

// hotLabel is label for an inner loop, which it aligns for the decoder.
func (r *routine) hotLabel(name string) {
	r.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{integer(32)}})
	r.label(name)
}

// variant emits one of several versions of some code, which has labels and vector registers of its own.
func (r *routine) variant(n int, emit func()) {
	outer := *r
	r.suffix = fmt.Sprint(r.suffix, "_", n)
	emit()
	*r = outer
}

func (r *routine) finish() {
	r.VZEROUPPER()
	r.RET()
}
