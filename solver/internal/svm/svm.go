// Package svm minimizes ½‖f‖² + C·Σ max(0, 1 − yᵢ(f(uᵢ) + b)), through its dual in
// the weights β of f:
//
//	minimize ½βᵀKβ − yᵀβ  with  0 ≤ yᵢβᵢ ≤ C,  and Σβᵢ = 0 if there is an intercept.
//
// Two methods share the work. Steps on a pair of weights at a time are cheap, and
// enough when K is well conditioned. Pivoting is exact however K is conditioned, but
// takes time in the cube of the number of weights that are between their bounds. So
// pair steps run until they have cost what pivoting would, and then it takes over.
package svm

import (
	"math"
	"slices"

	"regpath/solver/internal/design"
	"regpath/solver/internal/kmatrix"
	"regpath/solver/internal/simd"
)

const (
	epsilon = 0x1p-52
	// aim is the relative duality gap at which the work stops.
	aim = 1e-7
)

// Solver holds a feasible β, from which it moves to the next solution.
type Solver struct {
	k *kmatrix.Reader
	design.Sample
	y    []float64
	room int // the most weights in a basis

	c    float64
	beta []float64
	// pull is y − Kβ: how fast the dual falls as each weight rises. At the minimum
	// it equals the intercept wherever a weight is between its bounds.
	pull []float64
}

// Solution is a classifier and a lower bound on the minimum.
type Solution struct {
	// Weights and Fitted, which is f + b, have an entry for each row, held out or not.
	Weights, Fitted []float64
	Intercept       float64
	NormSquared     float64
	// Loss is the sum of the hinges on the sample.
	Loss  float64
	Lower float64
}

// New returns a solver for labels of ±1, whose weights are all zero. Its
// factorization takes no more than the given number of words.
func New(k *kmatrix.Reader, sample design.Sample, y []float64, words int) *Solver {
	return &Solver{k: k, Sample: sample, y: y, room: max(1, int(math.Sqrt(float64(words)))), beta: make([]float64, len(y))}
}

// Start sets the weights to those that solved another C.
func (s *Solver) Start(weights []float64, c float64) {
	copy(s.beta, weights)
	s.c = c
}

// Solve minimizes at C. It stops early if the budget runs out.
func (s *Solver) Solve(c float64) Solution {
	const attempts = 3 // each starts from pulls that are free of drift

	s.rescale(c)
	s.refresh()
	s.stepPairs()
	for n := 0; n < attempts && s.gap() > aim && s.k.Lasts(); n++ {
		s.pivot()
		s.refresh()
	}
	return s.solution()
}

// rescale changes C and keeps at their bound the weights that are there, since
// most of them will stay.
func (s *Solver) rescale(c float64) {
	const far = 100 // from a C this much lower, zero is the better start

	bounded := slices.ContainsFunc(s.beta, func(b float64) bool { return math.Abs(b) == s.c })
	switch {
	case c >= s.c && !bounded:
	case c > far*s.c:
		clear(s.beta)
	default:
		for i, b := range s.beta {
			s.beta[i] = b / s.c * c
		}
	}
	s.c = c
}

func (s *Solver) refresh() {
	s.pull = s.k.Times(s.beta)
	simd.Scale(-1, s.pull)
	simd.Axpy(1, s.y, s.pull)
}

// bounds returns the range of weight i.
func (s *Solver) bounds(i int) (lo, hi float64) {
	hi = (s.y[i] + 1) / 2 * s.c
	return hi - s.c, hi
}

// reach returns how far weight i can go in the direction of a sign.
func (s *Solver) reach(i int, sign float64) float64 {
	lo, hi := s.bounds(i)
	if sign > 0 {
		return hi - s.beta[i]
	}
	return s.beta[i] - lo
}

// shift adds to weight i, and lands it on a bound that it comes within rounding of.
// It returns the change, and leaves the pulls to the caller.
func (s *Solver) shift(i int, by float64) float64 {
	lo, hi := s.bounds(i)
	old := s.beta[i]
	moved, slack := old+by, 4*epsilon*max(math.Abs(old), math.Abs(by))
	switch {
	case by > 0 && moved >= hi-slack:
		moved = hi
	case by < 0 && moved <= lo+slack:
		moved = lo
	}
	s.beta[i] = moved
	return moved - old
}

// extremes returns the greatest pull on a weight that can rise and the least on one
// that can fall. At the minimum the intercept is above the one and below the other.
func (s *Solver) extremes() (rising, falling float64) {
	rising, falling = math.Inf(-1), math.Inf(1)
	for _, i := range s.Rows {
		lo, hi := s.bounds(i)
		if s.pull[i] > rising && s.beta[i] < hi {
			rising = s.pull[i]
		}
		if s.pull[i] < falling && s.beta[i] > lo {
			falling = s.pull[i]
		}
	}
	return rising, falling
}

// intercept returns the middle of the extremes.
func (s *Solver) intercept() float64 {
	rising, falling := s.extremes()
	switch {
	case !s.Intercept:
		return 0
	case math.IsInf(rising, 0): // the sample has one class
		return falling
	case math.IsInf(falling, 0):
		return rising
	}
	return (rising + falling) / 2
}

// noise is the rounding error of a pull.
func (s *Solver) noise() float64 {
	return 4 * epsilon * (1 + s.k.Scale*math.Sqrt(simd.Dot(s.beta, s.beta)))
}

// measure returns ‖f‖², the sum of the hinges, and the dual's bound on the minimum.
func (s *Solver) measure(intercept float64) (normSquared, loss, lower float64) {
	for _, i := range s.Rows {
		normSquared += s.beta[i] * (s.y[i] - s.pull[i])
		loss += max(0, s.y[i]*(s.pull[i]-intercept))
	}
	normSquared = max(normSquared, 0)
	return normSquared, loss, simd.Dot(s.beta, s.y) - normSquared/2
}

// gap returns the relative duality gap.
func (s *Solver) gap() float64 {
	normSquared, loss, lower := s.measure(s.intercept())
	s.k.Spend(40 * len(s.Rows))
	if upper := normSquared/2 + s.c*loss; upper > 0 {
		return 1 - lower/upper
	}
	return 0
}

func (s *Solver) solution() Solution {
	out := Solution{Weights: slices.Clone(s.beta), Fitted: make([]float64, len(s.y)), Intercept: s.intercept()}
	out.NormSquared, out.Loss, out.Lower = s.measure(out.Intercept)
	for i, y := range s.y {
		out.Fitted[i] = y - s.pull[i] + out.Intercept
	}
	s.clearMargin(&out)
	return out
}

// clearMargin stretches a solution that separates the classes until no row is inside
// the margin, if that is better. A large C would magnify the rounding in their hinges.
func (s *Solver) clearMargin(out *Solution) {
	least := 1.0
	for _, i := range s.Rows {
		least = min(least, s.y[i]*out.Fitted[i])
	}
	stretch := (1 + 4*epsilon) / least
	bounded := slices.ContainsFunc(s.beta, func(b float64) bool { return stretch*math.Abs(b) > s.c })
	if least <= 0 || bounded || (stretch*stretch-1)*out.NormSquared/2 >= s.c*out.Loss {
		return
	}
	simd.Scale(stretch, out.Weights)
	simd.Scale(stretch, out.Fitted)
	out.Intercept, out.NormSquared, out.Loss = stretch*out.Intercept, stretch*stretch*out.NormSquared, 0
}
