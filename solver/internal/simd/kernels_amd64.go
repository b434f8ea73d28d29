//go:build !purego

package simd

import "golang.org/x/sys/cpu"

// These say which forms of the kernels run. Only tests change them.
var (
	accelerated = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	avx512      = accelerated && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ
)

//go:noescape
func stripAVX2(s *strip)

//go:noescape
func stripAVX512(s *strip)

func stripAsm(s *strip) {
	if avx512 {
		stripAVX512(s)
	} else {
		stripAVX2(s)
	}
}

//go:noescape
func symvAVX2(tiles, x, y []float64, xRows, yRows *[StripRows]float64)

//go:noescape
func symvAVX512(tiles, x, y []float64, xRows, yRows *[StripRows]float64)

func symvAsm(tiles, x, y []float64, xRows, yRows *[StripRows]float64) {
	if avx512 {
		symvAVX512(tiles, x, y, xRows, yRows)
	} else {
		symvAVX2(tiles, x, y, xRows, yRows)
	}
}

//go:noescape
func squaredDistancesAVX2(dst, at, x []float64, stride int, scale, limit float64)

//go:noescape
func squaredDistancesAVX512(dst, at, x []float64, stride int, scale, limit float64)

// squaredDistancesAsm gives each form the whole vectors that it can take. Both give the same bits.
func squaredDistancesAsm(dst, at, x []float64, stride int, scale, limit float64) {
	if n := len(dst) &^ (2*lanes - 1); avx512 && n > 0 {
		squaredDistancesAVX512(dst[:n], at, x, stride, scale, limit)
		dst, x = dst[n:], x[n:]
	}
	if len(dst) > 0 {
		squaredDistancesAVX2(dst, at, x, stride, scale, limit)
	}
}

// expVectors is the number of vectors that the assembly of exp takes at a step.
const expVectors = 4

//go:noescape
func expAVX2(x []float64)

//go:noescape
func expAVX512(x []float64)

//go:noescape
func decayAVX2(x []float64, d *Decay)

//go:noescape
func decayAVX512(x []float64, d *Decay)

// exp is [Exp], or with a decay [Decay.Apply]. It gives each form the whole steps that it can take. All give the same bits.
func exp(x []float64, d *Decay) {
	const step = expVectors * lanes
	if !accelerated {
		expPlain(x, d)
		return
	}
	if n := len(x) &^ (2*step - 1); avx512 && n > 0 {
		if d == nil {
			expAVX512(x[:n])
		} else {
			decayAVX512(x[:n], d)
		}
		x = x[n:]
	}
	narrow := func(x []float64) {
		if d == nil {
			expAVX2(x)
		} else {
			decayAVX2(x, d)
		}
	}
	if n := len(x) &^ (step - 1); n > 0 {
		narrow(x[:n])
		x = x[n:]
	}
	if len(x) > 0 {
		var rest [step]float64
		copy(rest[:], x)
		narrow(rest[:])
		copy(x, rest[:])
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
func runFewAVX2(terms []Term, memory, scalars []float64)

//go:noescape
func runManyAVX2(terms []Term, memory, scalars []float64)

//go:noescape
func runManyAVX512(terms []Term, memory, scalars []float64)

func run(terms []Term, memory []float64, width int, scalars []float64) {
	switch {
	case !accelerated:
		runPlain(terms, memory, width, scalars)
	case width == FewLanes:
		runFewAVX2(terms, memory, scalars)
	case avx512:
		runManyAVX512(terms, memory, scalars)
	default:
		runManyAVX2(terms, memory, scalars)
	}
}

// In these, lowest starts at the first row that the first stair acts on, and its panels are so many entries apart.

//go:noescape
func applyReflectorsAVX2(stairs, lowest []float64, apart, panels int, ahead []float64)

//go:noescape
func applyReflectorsAVX512(stairs, lowest []float64, apart, panels int, ahead []float64)

func applyReflectors(stairs []float64, x Panels, panels int, ahead []float64) {
	lowest := x.From(firstStairRow(stairs), 0).Data
	switch {
	case !accelerated:
		applyReflectorsPlain(stairs, x, panels)
	case avx512:
		applyReflectorsAVX512(stairs, lowest, x.Panel, panels, ahead)
	default:
		applyReflectorsAVX2(stairs, lowest, x.Panel, panels, ahead)
	}
}
