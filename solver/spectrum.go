package solver

import (
	"math"
	"slices"
)

// Spectrum is the eigenpairs (λⱼ, qⱼ) of K/m, where K is the kernel matrix, doubly
// centred if there is an intercept, together with the response's coordinates zⱼ
// in that basis. It is immutable and safe for concurrent use.
type Spectrum struct {
	*modes
	z []float64 // qⱼᵀv

	// The null modes, which no γ lets into a fit, are kept only as sums.
	nullResidual []float64 // Σ zⱼ·qⱼᵢ over them, for each row i
	nullLeverage []float64 // Σ qⱼᵢ²: the basis's own, unless rounding had to be cleared from it
	nullSquares  float64   // Σ zⱼ²

	units  units
	filter Filter
	whole  *Spectrum // every mode, without rows, if this is a draft
}

// Rows returns m, the number of observations.
func (s *Spectrum) Rows() int { return len(s.nullResidual) }

// Rank returns the number of modes whose eigenvalue is above rounding level. The
// intercept is not among them. It is 0 for a kernel that is constant on the data.
func (s *Spectrum) Rank() int { return len(s.values) }

// Exact reports whether the modes hold all of the kernel matrix, up to rounding.
// If not, a limit cut the rank short: see [Summary.ErrorBound]. At a tiny γ rounding can matter too: see [Fit.Exact].
func (s *Spectrum) Exact() bool { return s.exact }

// Bytes returns the memory that s holds, its basis included.
func (s *Spectrum) Bytes() int64 {
	return s.bytes() + 8*int64(s.Rows()+s.Rank())
}

// Eigenvalues returns λⱼ for each mode, largest first, in a new slice.
func (s *Spectrum) Eigenvalues() []float64 { return slices.Clone(s.entire().values) }

// Coefficients returns |zⱼ|/√m for each mode, in a new slice: how much of the
// response lies along it, as a root mean square.
func (s *Spectrum) Coefficients() []float64 {
	s = s.entire()
	c, root := make([]float64, s.Rank()), math.Sqrt(float64(s.Rows()))
	for j, z := range s.z {
		c[j] = math.Abs(z) / root * s.units.scale
	}
	return c
}

// GammaRange returns the range of γ worth searching: 10⁻¹²·λ₁ to 100·λ₁, widened
// to the nearest points of the standard grid. At rank 0 it takes λ₁ as 1, and under
// [WeightPenalty] it takes mλ₁² for it.
func (s *Spectrum) GammaRange() (lo, hi float64) {
	first, last := s.gridRange()
	return gridPoint(first), gridPoint(last)
}

// Gammas returns the standard grid over [Spectrum.GammaRange], rising, in a new slice.
func (s *Spectrum) Gammas() []float64 {
	first, last := s.gridRange()
	gammas := make([]float64, last-first+1)
	for i := range gammas {
		gammas[i] = gridPoint(first + i)
	}
	return gammas
}

func (s *Spectrum) gridRange() (first, last int) {
	top := 1.0
	if s.Rank() > 0 {
		top = s.strength(0)
	}
	return gridBelow(1e-12 * top), gridBelow(100*top) + 1
}
