package eigen

import (
	"math"
	"math/rand/v2"
	"testing"
)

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
				var shares [nodes]float64
				p.shares(shares[:], near, e.origins[j], e.offsets[j])
				for i, pole := range e.poles {
					if near.lo <= i && i < near.hi {
						continue
					}
					var terms [nodes]float64
					var got float64
					p.terms(terms[:], 1, near, pole, 1)
					for m, term := range terms {
						got += shares[m] * term
					}
					if tried++; !(math.Abs(got*(pole-e.origins[j]-e.offsets[j])-1) < 16*epsilon) {
						t.Fatalf("%s: the term of pole %d at root %d is %v, want %v", name, i, j, got, 1/(pole-e.origins[j]-e.offsets[j]))
					}
				}
			}
		}
		if tried < 10*k {
			t.Errorf("%s: only %d terms were far", name, tried)
		}
	}
}
