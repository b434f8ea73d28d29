package kernel

import (
	"math"

	"regpath/internal/expr"
)

var sincFamily = family{
	Family: Family{
		Name: "sinc", Example: "sinc", Definition: "Π sin(t)/t, t = (x − x′)/σ",
		About: "Band-limited fits, with no frequency above 1/σ.",
	},
	traits: ofDistance,
	width:  true,
	build:  func(s scope, _ []*expr.Expr) (Kernel, error) { return s.plain(sinc{width: s.width}), nil },
}

type sinc struct {
	unitDiagonal
	width float64
}

func (s sinc) Validate() error { return CheckWidth(s.width) }

func (s sinc) Evaluate(dst, at []float64, x Points) {
	setAll(dst, 1)
	for k, a := range at {
		timesSinc(dst, x.Row(k), a, min(1/(math.Pi*s.width), math.MaxFloat64))
	}
}

// timesSinc multiplies dst[i] by sin(πu)/πu, for u = (x[i] − a)·scale. It is
// several times as fast as a call of math.Sin.
func timesSinc(dst, x []float64, a, scale float64) {
	const (
		rounder = 0x3p51 // adding it leaves the nearest integer in the last bits
		far     = 0x1p50 // from here on the result is under rounding level

		// The Taylor series of sin(πf)/πf in f², whose next term is 10⁻¹⁸ at f = ½.
		step = -math.Pi * math.Pi
		c1   = step / (2 * 3)
		c2   = c1 * step / (4 * 5)
		c3   = c2 * step / (6 * 7)
		c4   = c3 * step / (8 * 9)
		c5   = c4 * step / (10 * 11)
		c6   = c5 * step / (12 * 13)
		c7   = c6 * step / (14 * 15)
		c8   = c7 * step / (16 * 17)
		c9   = c8 * step / (18 * 19)
		c10  = c9 * step / (20 * 21)
	)
	for i, v := range x[:len(dst)] {
		u := float64((v - a) * scale)
		if u == 0 {
			continue
		}
		if !(math.Abs(u) < far) {
			dst[i] = 0
			continue
		}
		shifted := u + rounder
		f := u - (shifted - rounder)
		s := f * f
		s2 := s * s
		s4 := s2 * s2
		series := 1 + s*((c1+s*c2)+s2*(c3+s*c4)+s4*((c5+s*c6)+s2*(c7+s*c8)+s4*(c9+s*c10)))
		signed := math.Float64frombits(math.Float64bits(f) ^ math.Float64bits(shifted)<<63) // negated after an odd integer
		dst[i] *= series * (signed / u)
	}
}
