//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// expStep is the number of entries that expAsm takes at a step.
const expStep = 4 * lanes

//go:noescape
func expAsm(x []float64)

func exp(x []float64) {
	if !accelerated {
		expPlain(x)
		return
	}
	n := len(x) &^ (expStep - 1)
	if n > 0 {
		expAsm(x[:n])
	}
	if n < len(x) {
		var rest [expStep]float64
		copy(rest[:], x[n:])
		expAsm(rest[:])
		copy(x[n:], rest[:])
	}
}

//go:noescape
func packAsm(dst []float64, pile, width int, src []float64, stride, rows, count int)

func pack(dst []float64, pile, width int, src []float64, stride, rows, count int) {
	if accelerated {
		packAsm(dst, pile, width, src, stride, rows, count)
	} else {
		packPlain(dst, pile, width, src, stride, rows, count)
	}
}

//go:noescape
func runFewAsm(terms []Term, memory, scalars []float64)

//go:noescape
func runManyAsm(terms []Term, memory, scalars []float64)

func run(terms []Term, memory []float64, width int, scalars []float64) {
	switch {
	case !accelerated:
		runPlain(terms, memory, width, scalars)
	case width == FewLanes:
		runFewAsm(terms, memory, scalars)
	default:
		runManyAsm(terms, memory, scalars)
	}
}

//go:noescape
func applyReflectorsAsm(stairs, panel, ahead []float64)

func applyReflectors(stairs, panel, ahead []float64) {
	if accelerated {
		applyReflectorsAsm(stairs, panel, ahead)
	} else {
		applyReflectorsPlain(stairs, panel)
	}
}
