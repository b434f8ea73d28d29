package eigen

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// term interpolates 1/(pole − origin − offset).
func (p *interpolant) term(near neighbourhood, pole, origin, offset float64) float64 {
	var shares, terms [nodes]float64
	p.shares(shares[:], near, origin, offset)
	p.terms(terms[:], 1, near, pole, 1)
	return floats.Dot(shares[:], terms[:])
}

func TestFarTermsAreInterpolatedToRounding(t *testing.T) {
	const k = 1000
	p := newInterpolant()
	for name, gap := range map[string]func(i int) float64{
		"even":      func(int) float64 { return 1 },
		"graded":    func(i int) float64 { return math.Pow(1.01, float64(i)) },
		"reversed":  func(i int) float64 { return math.Pow(0.99, float64(i)) },
		"clustered": func(i int) float64 { return math.Pow(1e-9, float64(min(i%200, 1))) },
	} {
		rng, modes, value := rand.New(rand.NewPCG(3, 3)), make([]mode, k), -1.0
		for i := range modes {
			value += gap(i) * (0.5 + rng.Float64())
			modes[i] = mode{value: value, z: rng.NormFloat64() * math.Pow(10, -8*rng.Float64())}
		}
		e, tried := newSecular(k), 0
		e.set(modes, 1)
		for lo := 0; lo < k; lo += mergeRows {
			group := span{lo, min(lo+mergeRows, k)}
			for j := group.lo; j < group.hi; j++ {
				e.solve(j)
			}
			near := e.neighbourhoodOf(group)
			for j := group.lo; j < group.hi; j += 11 {
				for _, pole := range slices.Concat(e.poles[:near.lo], e.poles[near.hi:]) {
					got, want := p.term(near, pole, e.origins[j], e.offsets[j]), 1/(pole-e.origins[j]-e.offsets[j])
					if tried++; !(math.Abs(got/want-1) < 16*epsilon) {
						t.Fatalf("%s: the term of the pole %v at root %d is %v, want %v", name, pole, j, got, want)
					}
				}
			}
		}
		if tried < 10*k {
			t.Errorf("%s: only %d terms were far", name, tried)
		}
	}
}
