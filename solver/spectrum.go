package solver

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/panel"
	"regpath/solver/internal/parallel"
)

// Spectrum is the eigenpairs (λⱼ, qⱼ) of K/m, where K is the kernel matrix, doubly
// centred if there is an intercept, together with the response's coordinates zⱼ
// in that basis. It is immutable and safe for concurrent use.
type Spectrum struct {
	modes
	filter Filter
	// origin is the spectrum that this one is a filtered copy of, or nil.
	origin    *Spectrum
	units     units
	rounding  rounding
	intercept bool
	inputs    int
	team      parallel.Team
}

// modes is what either route finds. The null modes, which no γ lets into a fit,
// are kept only as sums.
type modes struct {
	values []float64   // λⱼ, falling
	z      []float64   // qⱼᵀv
	q      panel.Store // by rows
	basis  basis

	nullResidual []float64 // Σ zⱼ·qⱼᵢ over the null modes, for each row i
	nullLeverage []float64 // Σ qⱼᵢ²
	nullSquares  float64   // Σ zⱼ²

	exact       bool
	missed      float64 // bounds the eigenvalues of what the modes leave of K/m
	unexplained float64 // bounds what they leave of any entry of K's diagonal
}

// basis extends the eigenvectors from the rows to any point.
type basis interface {
	// evaluate sets each row of q to the eigenvectors at that row of x, and
	// prior to the kernel's diagonal there, centred if there is an intercept.
	evaluate(ctx context.Context, team parallel.Team, x, q dense.Matrix, prior []float64) error
	// expand returns Σ coordinates[j]·qⱼ as a sum of kernel units.
	expand(coordinates []float64) Expansion
	bytes() int64
}

// setValues takes the falling eigenvalues of K, and keeps those that are not null.
func (o *modes) setValues(ofK []float64, rows int, r rounding) {
	o.values = make([]float64, 0, len(ofK))
	for _, v := range ofK {
		v /= float64(rows)
		if v <= r.null() {
			o.missed = max(v, 0)
			return
		}
		o.values = append(o.values, v)
	}
}

// variances returns mλⱼ, the eigenvalues of K.
func (o *modes) variances(rows int) []float64 {
	return floats.ScaleTo(make([]float64, len(o.values)), float64(rows), o.values)
}

// interceptLeverage is the intercept's part of every row's leverage.
func interceptLeverage(intercept bool, rows int) float64 {
	if intercept {
		return 1 / float64(rows)
	}
	return 0
}

// Rows returns m, the number of observations.
func (s *Spectrum) Rows() int { return len(s.nullResidual) }

// Rank returns the number of modes whose eigenvalue is above rounding level. The
// intercept is not among them. It is 0 for a kernel that is constant on the data.
func (s *Spectrum) Rank() int { return len(s.values) }

// Exact reports whether the modes hold all of the kernel matrix, up to rounding.
// If not, a limit cut the rank short: see [Summary.ErrorBound].
func (s *Spectrum) Exact() bool { return s.exact }

// Bytes returns the memory that s holds.
func (s *Spectrum) Bytes() int64 {
	return s.q.Bytes() + s.basis.bytes() + 16*int64(s.Rows()+s.Rank())
}

// Eigenvalues returns λⱼ for each mode, largest first, in a new slice.
func (s *Spectrum) Eigenvalues() []float64 { return slices.Clone(s.values) }

// Coefficients returns |zⱼ|/√m for each mode, in a new slice: how much of the
// response lies along it, as a root mean square.
func (s *Spectrum) Coefficients() []float64 {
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

func (s *Spectrum) gridRange() (first, last int) {
	top := 1.0
	if s.Rank() > 0 {
		top = s.strength(0)
	}
	return gridBelow(1e-12 * top), gridBelow(100*top) + 1
}
