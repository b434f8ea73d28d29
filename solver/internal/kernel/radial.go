package kernel

import (
	"math"

	"regpath/solver/internal/simd"
)

// radial is a kernel that depends on the distance r alone, through q = (rate·r/width)².
type radial struct {
	unitDiagonal
	profile
	rate, width float64
}

// A profile is a radial kernel as a function of q. It is 1 at 0.
type profile interface {
	// reach is a q beyond which it is far below rounding.
	reach() float64
	// apply replaces each q by the kernel's value.
	apply(q []float64)
}

// A sloped profile has a formula for its derivative.
type sloped interface {
	// slope replaces each q by the derivative there, which may be taken as 0 at q = 0.
	slope(q []float64)
}

func (k radial) Validate() error { return CheckWidth(k.width) }

func (k radial) scale() float64 { return min(k.rate/k.width, math.MaxFloat64) }

func (k radial) arguments(q, at []float64, x Points) {
	simd.SquaredDistances(q, at, x.Data, x.Stride, k.scale(), k.reach())
}

func (k radial) Evaluate(dst, at []float64, x Points) {
	k.arguments(dst, at, x)
	k.apply(dst)
}

// slopes sets dst to the profile's derivative at each q, by differences if it has no formula. It overwrites spare.
func (k radial) slopes(dst, q, spare []float64) {
	if p, ok := k.profile.(sloped); ok {
		copy(dst, q)
		p.slope(dst)
		return
	}
	for i, v := range q {
		dst[i], spare[i] = min(v*(1+step), k.reach()), v*(1-step)
	}
	k.apply(dst)
	k.apply(spare)
	for i, v := range q {
		dst[i] -= spare[i]
		if v > 0 {
			dst[i] /= 2 * step * v
		}
	}
}
