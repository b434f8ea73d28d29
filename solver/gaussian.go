package solver

import (
	"fmt"
	"math"

	"regpath/solver/internal/simd"
)

// Gaussian returns the kernel exp(−r²/width²), where r is the Euclidean distance.
func Gaussian(width float64) Kernel { return gaussian{width} }

type gaussian struct{ width float64 }

// gaussianReach caps (r/width)². Beyond it the kernel is far below rounding, and
// products of its values would be subnormal, which many processors do slowly.
const gaussianReach = 100

func (g gaussian) String() string { return fmt.Sprintf("gaussian(%g)", g.width) }

func (g gaussian) validate() error {
	if g.width > 0 && finite(g.width) {
		return nil
	}
	return fmt.Errorf("the width must be a finite number above 0, not %g", g.width)
}

func (g gaussian) evaluate(dst, at []float64, x points) {
	simd.SquaredDistances(dst, at, x.Data, x.Stride, min(1/g.width, math.MaxFloat64), gaussianReach)
	simd.Scale(-1, dst)
	simd.Exp(dst)
}

func (gaussian) diagonal(dst []float64, _ points) {
	for i := range dst {
		dst[i] = 1
	}
}
