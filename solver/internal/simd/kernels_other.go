//go:build !amd64 || purego

package simd

// These have assembly only on amd64.

func exp(x []float64, d *Decay) { expPlain(x, d) }

func pack(dst []float64, pile, width int, src []float64, stride, rows, count int) {
	packPlain(dst, pile, width, src, stride, rows, count)
}

func run(terms []Term, memory []float64, width int, scalars []float64) {
	runPlain(terms, memory, width, scalars)
}

func applyReflectors(stairs []float64, x Panels, panels int, _ []float64) {
	applyReflectorsPlain(stairs, x, panels)
}

func vectorWidth() int { return 2 }
