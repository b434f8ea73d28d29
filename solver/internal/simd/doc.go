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

// Wide reports whether the products work on four numbers at once, and so are fast beside the memory.
func Wide() bool { return wide() }
