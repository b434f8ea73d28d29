//go:build !(amd64 || arm64) || purego

package simd

const accelerated = false

// These stand in for the assembly so that its callers compile. They are not called.

func dotAsm(_, _ []float64) (_ float64)                      { return }
func axpyAsm(_ float64, _, _ []float64)                      {}
func scaleAsm(float64, []float64)                            {}
func dot4Asm(*[4]float64, []float64, int, []float64)         {}
func axpy4Asm(*[4]float64, []float64, int, []float64)        {}
func symvAsm(_, _, _ []float64, _, _ *[StripRows]float64)    {}
func poleSumAsm(_, _ []float64, _, _ float64) (_, _ float64) { return }
func poleTermsAsm(_, _, _ []float64, _, _ float64)           {}
func poleRatioAsm(_, _, _ []float64, _ float64) (_ float64)  { return }
func stripAsm(*strip)                                        {}

func exp(x []float64) { expPlain(x) }

func pack(dst []float64, pile, width int, src []float64, stride, rows, count int) {
	packPlain(dst, pile, width, src, stride, rows, count)
}

func run(terms []Term, memory []float64, width int, scalars []float64) {
	runPlain(terms, memory, width, scalars)
}

func applyReflectors(stairs, panel, _ []float64) { applyReflectorsPlain(stairs, panel) }

func wide() bool { return false }
