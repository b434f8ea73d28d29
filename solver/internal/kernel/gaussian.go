package kernel

import (
	"regpath/internal/expr"
	"regpath/solver/internal/simd"
)

var gaussianFamily = family{
	Family: Family{
		Name: "gaussian", Example: "gaussian", Definition: "exp(−r²/σ²)",
		About: "Infinitely smooth fits that vary on the scale of the width.",
	},
	traits: ofDistance,
	width:  true,
	build:  func(s scope, _ []*expr.Expr) (Kernel, error) { return s.plain(Gaussian(s.width)), nil },
}

// Gaussian returns the kernel exp(−r²/width²).
func Gaussian(width float64) Kernel {
	return radial{profile: bell{}, rate: 1, width: width}
}

type bell struct{}

func (bell) reach() float64 { return exponentReach }

func (bell) apply(q []float64) {
	simd.Scale(-1, q)
	simd.Exp(q)
}

func (b bell) slope(q []float64) {
	b.apply(q)
	simd.Scale(-1, q)
}
