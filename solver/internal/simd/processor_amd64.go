//go:build !purego

package simd

// signature returns the processor's family and model, as CPUID packs them.
func signature() uint32

func vectorWidth() int {
	switch {
	case avx512:
		return 8
	case accelerated && !splitsVectors(signature()):
		return 4
	}
	return 2
}

// splitsVectors reports whether a processor with AVX2 takes each vector in two halves, as AMD's did before Zen 2.
func splitsVectors(signature uint32) bool {
	family, model := signature>>8&0xf+signature>>20&0xff, signature>>4&0xf|signature>>12&0xf0
	return family == 0x15 || family == 0x17 && model < 0x30 || family == 0x18
}
