package simd

import (
	"math"
	"slices"
	"testing"
)

func TestProgramComputesItsSums(t *testing.T) {
	eachForm(t, func() { checkProgram(t) })
}

func checkProgram(t *testing.T) {
	t.Helper()
	var p Program
	p.Set(3, Scaled(1, 0), Times(1, 2), LessTimes(0, 0), Over(2, 1))
	p.Set(0, Times(3, 0))
	for _, width := range []int{FewLanes, ManyLanes} {
		was := newOperands(0).a[:5*width]
		got, twin, want := slices.Clone(was), slices.Clone(was), slices.Clone(was)
		p.Run(got, width, []float64{0, 7})
		runPlain(p.terms, twin, width, []float64{0, 7})
		for l := range width {
			a, b, c := was[l], was[width+l], was[2*width+l]
			want[3*width+l] = 7*a + b*c - a*a + c/b
			want[l] = want[3*width+l] * a
		}
		for i := range want {
			if !(math.Abs(got[i]-want[i]) < 1e-13 && math.Abs(twin[i]-want[i]) < 1e-13) {
				t.Fatalf("in %d lanes, entry %d is %v, and its twin %v; want %v", width, i, got[i], twin[i], want[i])
			}
		}
	}
}
