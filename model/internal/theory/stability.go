package theory

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"regpath/solver"
)

// A Jolt is a change in the responses, written in a spectrum's modes.
// A fit is linear in the responses, so its answer to a jolt needs no new decomposition.
type Jolt struct {
	// Mean is the part along the intercept, and Coefficients those along the modes.
	Mean         float64
	Coefficients []float64
}

// Jolts returns n changes in random directions, each of root mean square δ over the rows.
// White noise is white in any orthonormal basis, so they are drawn among the modes; the
// many null modes, which no fit sees, take their expected share.
func Jolts(s *solver.Spectrum, delta float64, intercept bool, n int) []Jolt {
	random := rand.New(rand.NewPCG(1, 3))
	jolts := make([]Jolt, n)
	for k := range jolts {
		jolt := Jolt{Coefficients: make([]float64, s.Rank())}
		null := float64(s.Rows() - s.Rank())
		if intercept {
			jolt.Mean, null = random.NormFloat64(), null-1
		}
		for j := range jolt.Coefficients {
			jolt.Coefficients[j] = random.NormFloat64()
		}
		scale := delta / math.Sqrt(jolt.Mean*jolt.Mean+floats.Dot(jolt.Coefficients, jolt.Coefficients)+max(null, 0))
		jolt.Mean *= scale
		floats.Scale(scale, jolt.Coefficients)
		jolts[k] = jolt
	}
	return jolts
}

// Shift returns how far the jolt moves a fit at each point of modes.
func (d Jolt) Shift(modes Modes, factors []float64) []float64 {
	shift := modes.Sum(floats.MulTo(make([]float64, len(factors)), factors, d.Coefficients))
	floats.AddConst(d.Mean, shift)
	return shift
}

// Move returns how far the jolt moves a fit in the kernel's norm.
func (d Jolt) Move(eigenvalues, factors []float64) float64 {
	sum := 0.0
	for j, c := range d.Coefficients {
		sum += factors[j] * factors[j] * c * c / eigenvalues[j]
	}
	return math.Sqrt(sum)
}

// Amplification returns the most that a change of root mean square 1 can move a fit in
// the kernel's norm: 1/(2√γ) under Tikhonov's filter, whatever the kernel and the
// rows, and otherwise the greatest φⱼ/√λⱼ. At γ = 0 that is 1/√λ_min.
func Amplification(eigenvalues []float64, filter solver.Filter, fit *solver.Fit) float64 {
	if filter == (solver.Filter{}) && fit.Gamma > 0 {
		return 1 / (2 * math.Sqrt(fit.Gamma))
	}
	most := 0.0
	for j, phi := range fit.Factors() {
		most = max(most, math.Abs(phi)/math.Sqrt(eigenvalues[j]))
	}
	return most
}
