//go:build !(amd64 || arm64) || purego

package simd

const accelerated = false

// These stand in for the assembly so that its callers compile. They are not called.
var (
	dotAsm       = dotPlain
	axpyAsm      = axpyPlain
	scaleAsm     = scalePlain
	dot4Asm      = dot4Plain
	axpy4Asm     = axpy4Plain
	mirrorAsm    = mirrorPlain
	poleSumAsm   = poleSumPlain
	poleTermsAsm = poleTermsPlain
	poleRatioAsm = poleRatioPlain
	stripAsm     = stripPlain
)

func exp(x []float64) { expPlain(x) }

func deal(dst []float64, pile, width int, src []float64, stride, rows, count int) {
	dealPlain(dst, pile, width, src, stride, rows, count)
}

func run(terms []Term, memory []float64, width int, scalars []float64) {
	runPlain(terms, memory, width, scalars)
}
