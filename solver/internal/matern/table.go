// Package matern evaluates W(t) = 2^(1−ν)·t^ν·K_ν(t)/Γ(ν) for any order ν > 0, to
// within about 10⁻¹⁵, at the cost of one short polynomial.
package matern

import (
	"math"
	"sync/atomic"
)

// Reach is the greatest q that a table takes. W is far below rounding there.
const Reach = 1 << 10

const (
	leastQ = 0x1p-1000

	mantissaBits = 52
	exponentBias = 1023
	pieceBits    = 3
	pieces       = 1 << pieceBits // in an octave of q
	terms        = 10             // of a piece's polynomial
)

// Table is W for one order, as a function of q = (t/Unit(ν))². The pieces of the
// table shrink with q, which tames W's singularity at 0. Each octave is worked
// out when it is first needed. A Table is safe for concurrent use.
type Table struct {
	mixture mixture
	octaves [exponentBias + 11]atomic.Pointer[octave] // by q's exponent, up to Reach
}

// octave holds for each piece the coefficients of a polynomial on [−1, 1].
type octave [pieces][terms]float64

// New returns the table of order nu.
func New(nu float64) *Table { return &Table{mixture: newMixture(nu)} }

// Unit returns the t at which q is 1. W falls on about that scale at any order.
func Unit(nu float64) float64 { return 2 * math.Sqrt(max(nu, 1)) }

// Apply replaces each q, from 0 to Reach, by W.
func (t *Table) Apply(qs []float64) {
	const (
		placeBits = mantissaBits - pieceBits
		two       = (exponentBias + 1) << mantissaBits
	)
	for i, q := range qs {
		if !(q >= leastQ) {
			if !(q > 0) {
				qs[i] = 1
				continue
			}
			q = leastQ
		}
		bits := math.Float64bits(q)
		o := t.octaves[bits>>mantissaBits].Load()
		if o == nil {
			o = t.fill(int(bits >> mantissaBits))
		}
		c := &o[bits>>placeBits%pieces]
		y := math.Float64frombits(two|bits%(1<<placeBits)<<pieceBits) - 3
		y2 := y * y
		y4 := y2 * y2
		qs[i] = c[0] + y*((c[1]+y*c[2])+y2*(c[3]+y*c[4])+y4*((c[5]+y*c[6])+y2*(c[7]+y*c[8])+y4*c[9]))
	}
}

func (t *Table) fill(exponent int) *octave {
	o, room := new(octave), make([]float64, len(t.mixture.rates))
	for p := range o {
		o[p] = interpolate(func(y float64) float64 {
			return t.mixture.at(math.Ldexp(1+(float64(p)+(y+1)/2)/pieces, exponent-exponentBias), room)
		})
	}
	t.octaves[exponent].Store(o)
	return o
}

// interpolate returns the coefficients of the polynomial that agrees with f at
// the Chebyshev points of [−1, 1], by way of Newton's divided differences.
func interpolate(f func(y float64) float64) [terms]float64 {
	var y, c [terms]float64
	for i := range y {
		y[i] = math.Cos(math.Pi * (float64(i) + 0.5) / terms)
		c[i] = f(y[i])
	}
	for order := 1; order < terms; order++ {
		for i := terms - 1; i >= order; i-- {
			c[i] = (c[i] - c[i-1]) / (y[i] - y[i-order])
		}
	}
	for k := terms - 2; k >= 0; k-- {
		for i := k; i < terms-1; i++ {
			c[i] -= y[k] * c[i+1]
		}
	}
	return c
}
