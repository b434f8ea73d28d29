//go:build !purego

package simd

import (
	"slices"
	"testing"
)

// eachForm runs a test with every form of the kernels that the processor offers.
func eachForm(t *testing.T, test func()) {
	t.Helper()
	offered := avx512
	defer func() { avx512 = offered }()
	if offered {
		t.Log("with AVX-512")
		test()
	}
	avx512 = false
	t.Log("without AVX-512")
	test()
}

func TestFormsGiveTheSameBits(t *testing.T) {
	var program Program
	program.Set(0, Scaled(0, 1), Times(1, 2), LessTimes(2, 3), Over(3, 4))
	var first []float64
	eachForm(t, func() {
		o := newOperands(0)
		stripOver(o.a, stripShape{rows: StripRows, panels: 9, depth: 9}, 0.3, 0.7).compute()
		ApplyReflectors(stairsOf(2, o.a), PackedPanels(o.a, StairRows+StripRows), 9, nil)
		program.Run(o.a, ManyLanes, o.x)
		SquaredDistances(o.a[:rowStride], o.x[:5], o.a[rowStride:], rowStride, 0.3, 2)
		Exp(o.a)
		Decay{C0: 1, C1: 0.7, C2: 0.3, OverT: true}.Apply(o.a[:2*rowStride])
		if first == nil {
			first = o.a
		} else if !slices.Equal(o.a, first) {
			t.Error("the bits differ from those of AVX-512")
		}
	})
}
