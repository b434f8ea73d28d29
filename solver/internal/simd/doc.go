// Package simd holds the innermost loops of the solver.
//
// Each has a plain Go form, and most have a twin in assembly: AVX2 with FMA on
// amd64, if the processor has them, and NEON on arm64. The purego build tag
// leaves the assembly out. The twins agree to rounding, not to the bit.
//
// The kernels that take most of the time also have a form for AVX-512. Both of
// their amd64 forms are written by the program in the folder generate.
//
// The exported functions check all bounds, so the assembly checks none.
//
// The generated kernels are the product, the symmetric pass, the second stage's reflectors, squared distances, exp and the
// recursion. Of those, NEON has the first two, written by hand. Sums and other passes over vectors are written by hand for
// AVX2 and NEON. Both generated forms read one layout and give the same bits: a strip of six rows meets one panel of eight
// columns with AVX2, and up to four with AVX-512. The widest form that the processor has is chosen at run time, and
// GODEBUG=cpu.avx512f=off holds it to AVX2. The generator's output is committed.
package simd

//go:generate go run -C generate .

// lanes is the number of entries that the assembly takes at a step.
const lanes = 4

// bulk returns how many of n entries go to the assembly. The plain twin takes
// the rest.
func bulk(n int) int {
	if !accelerated {
		return 0
	}
	return n &^ (lanes - 1)
}

// Width returns how many numbers the products work on at once: 8, 4, or 2 for any fewer. The more, the faster
// they are beside the memory.
func Width() int { return vectorWidth() }
