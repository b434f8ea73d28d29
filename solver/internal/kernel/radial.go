package kernel

import (
	"fmt"
	"math"

	"regpath/solver/internal/simd"
)

// radial is a kernel that depends on the distance r alone, through q = (rate·r/width)².
type radial struct {
	unitDiagonal
	profile
	// name is the kernel's, up to its width.
	name        string
	rate, width float64
}

// A profile is a radial kernel as a function of q. It is 1 at 0.
type profile interface {
	// reach is a q beyond which it is far below rounding.
	reach() float64
	// apply replaces each q by the kernel's value.
	apply(q []float64)
}

func (k radial) String() string  { return fmt.Sprintf("%s%g)", k.name, k.width) }
func (k radial) Validate() error { return CheckWidth(k.width) }

func (k radial) Evaluate(dst, at []float64, x Points) {
	simd.SquaredDistances(dst, at, x.Data, x.Stride, min(k.rate/k.width, math.MaxFloat64), k.reach())
	k.apply(dst)
}
