package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver"
)

// PicardSums returns the partial sums of (φⱼaⱼ)²/λⱼ: the squared norm of the fit's first
// 1, 2, … modes. With nil factors nothing is damped, and they are the sums of Picard's condition.
func PicardSums(s *solver.Spectrum, factors []float64) []float64 {
	terms := s.Coefficients()
	if factors != nil {
		floats.Mul(terms, factors)
	}
	floats.Mul(terms, terms)
	floats.Div(terms, s.Eigenvalues())
	return floats.CumSum(terms, terms)
}

// Trusted returns how many modes of a spectrum on quadrature nodes stand for the
// operator's: those far above rounding, and with several nodes to each wiggle.
func Trusted(s *solver.Spectrum) int {
	eigenvalues := s.Eigenvalues()
	if faint := slices.IndexFunc(eigenvalues, func(lambda float64) bool { return lambda < 1e-13*eigenvalues[0] }); faint >= 0 {
		eigenvalues = eigenvalues[:faint]
	}
	return min(len(eigenvalues), s.Rows()/4)
}

// Degenerate reports whether a kernel has finite rank on the rows of a spectrum, given the
// mean of its diagonal. Any smooth kernel's eigenvalues end at rounding level; a degenerate
// kernel's end with rows to spare, and by a drop far steeper than any before it.
func Degenerate(s *solver.Spectrum, diagonal float64, intercept bool) bool {
	room := s.Rows()
	if intercept {
		room--
	}
	if !s.Exact() || s.Rank() == 0 || s.Rank() >= room {
		return false
	}
	last, steepest := diagonal, 1.0
	for _, lambda := range s.Eigenvalues() {
		last, steepest = lambda, max(steepest, last/lambda)
	}
	rounding := 0x1p-49 * diagonal
	return last/rounding > 1000*steepest
}

// A Limit measures how far fits are from the pseudosolution f⁺. Modes that are too
// faint for f⁺ are rounding, and count in neither.
type Limit struct {
	// terms holds aⱼ²/λⱼ for the modes that f⁺ keeps.
	terms []float64
	// Least is the least eigenvalue among them, or NaN if there are none.
	Least float64
}

// NewLimit prepares to measure from pseudo, the spectrum's fit at γ = 0.
func NewLimit(s *solver.Spectrum, pseudo *solver.Fit) Limit {
	l := Limit{Least: math.NaN()}
	eigenvalues, coefficients := s.Eigenvalues(), s.Coefficients()
	for j, phi := range pseudo.Factors() {
		if phi > 0 {
			l.terms, l.Least = append(l.terms, coefficients[j]*coefficients[j]/eigenvalues[j]), eigenvalues[j]
		}
	}
	return l
}

// Measure returns ‖f − f⁺‖_K = √(Σ (1 − φⱼ)²aⱼ²/λⱼ), and ‖f‖_K.
func (l Limit) Measure(factors []float64) (gap, norm float64) {
	for j, term := range l.terms {
		gap += (1 - factors[j]) * (1 - factors[j]) * term
		norm += factors[j] * factors[j] * term
	}
	return math.Sqrt(gap), math.Sqrt(norm)
}
