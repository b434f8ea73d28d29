package simd

import "math"

// expFloor is the least argument whose exponential is kept. It is just above
// the range of subnormal results, which are slow to compute with.
const expFloor = -708

// Exp replaces each x[i] by its exponential, to about an ulp. Arguments below
// -708 give 0. A result does not depend on its place in x.
func Exp(x []float64) { exp(x, nil) }

// A Decay is the function (C0 + C1·t + C2·t²)·exp(−t) of t = √x. OverT divides it by t, and makes it 0 at 0.
type Decay struct {
	C0, C1, C2 float64
	OverT      bool
}

// Apply replaces each x[i] by the function's value. Beyond t = 708 the exponential stays as it is there.
func (d Decay) Apply(x []float64) { exp(x, &d) }

func expPlain(x []float64, d *Decay) {
	for i, v := range x {
		switch {
		case d != nil:
			x[i] = d.at(math.Sqrt(v))
		case v < expFloor:
			x[i] = 0
		default:
			x[i] = math.Exp(v)
		}
	}
}

func (d Decay) at(t float64) float64 {
	v := (d.C0 + t*(d.C1+t*d.C2)) * math.Exp(max(-t, expFloor))
	switch {
	case !d.OverT:
		return v
	case t == 0:
		return 0
	}
	return v / t
}
