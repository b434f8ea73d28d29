package solver

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/kernel"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// Basis is the eigenpairs of a kernel matrix. It does not know the response, so one serves
// any number of them. It is immutable and safe for concurrent use.
type Basis struct{ modes *modes }

// Rank is [Spectrum.Rank].
func (b *Basis) Rank() int { return len(b.modes.values) }

// Exact is [Spectrum.Exact].
func (b *Basis) Exact() bool { return b.modes.exact }

// Bytes returns the memory that b holds.
func (b *Basis) Bytes() int64 { return b.modes.bytes() }

// Project returns the spectrum of a response, which has a value for each row, in time
// proportional to the rows and the rank.
func (b *Basis) Project(ctx context.Context, y []float64) (*Spectrum, error) {
	o := b.modes
	if len(y) != len(o.outside) {
		return nil, mismatch(len(o.outside), y)
	}
	v, units, err := o.weights.response(ctx, o.team, y, o.intercept)
	if err != nil {
		return nil, err
	}
	s := &Spectrum{modes: o, units: units, nullResidual: v, nullLeverage: o.outside}
	if s.z, err = o.q.along(ctx, v); err != nil {
		return nil, err
	}
	if _, err = o.q.through(ctx, v, floats.ScaleTo(make([]float64, len(s.z)), -1, s.z), nil); err != nil {
		return nil, err
	}
	s.clearRounding()
	s.nullSquares = simd.Dot(v, v)
	return s, nil
}

// clearRounding sets to zero the null residual and the null leverage of each row for which both are
// rounding. They are zero for a row that stands alone, and rounding left in their place disturbs the
// leave-one-out error at small γ enough to make a false minimum.
func (s *Spectrum) clearRounding() {
	if s.complete(s.Rows(), s.intercept) {
		clear(s.nullResidual)
		return
	}
	level, shared := rounding(1).noise(s.Rank()), true
	residualLevel := level * math.Sqrt(simd.Dot(s.z, s.z))
	for i, leverage := range s.outside {
		if leverage > level || math.Abs(s.nullResidual[i]) > residualLevel {
			continue
		}
		if shared {
			s.nullLeverage, shared = slices.Clone(s.outside), false
		}
		s.nullResidual[i], s.nullLeverage[i] = 0, 0
	}
}

// modes is what every route finds.
type modes struct {
	values    []float64 // λⱼ, falling
	q         vectors
	kernel    kernel.Kernel
	extension extension
	outside   []float64 // Σ qⱼᵢ² over the null modes, for each row i

	exact       bool
	missed      float64   // bounds the eigenvalues of what the modes leave of K/m
	unexplained float64   // bounds what they leave of any entry of K's diagonal
	witnesses   witnesses // empty if it is exact

	rounding  rounding
	intercept bool
	weights   rowWeights
	constant  float64 // the constant eigenfunction, scaled as the others are, or 0 without an intercept
	inputs    int
	team      parallel.Team
}

func (o *modes) bytes() int64 {
	return o.q.bytes() + o.extension.bytes() + o.weights.bytes() + kernelBytes(o.kernel) + 8*int64(len(o.outside)+len(o.values))
}

// complete reports whether there are no null modes.
func (o *modes) complete(rows int, intercept bool) bool {
	return len(o.values) == rows || intercept && len(o.values) == rows-1
}

// extension extends the eigenvectors from the rows to any point.
type extension interface {
	// evaluate sets each row of q to the eigenvectors at that row of x, and
	// prior to the kernel's diagonal there, centred if there is an intercept.
	evaluate(ctx context.Context, team parallel.Team, x, q dense.Matrix, prior []float64) error
	// centres returns the points, one a column, whose kernel values say all that the eigenvectors need.
	centres() kernel.Points
	// project is evaluate for sums, from their kernel values at the centres. It overwrites those.
	project(ctx context.Context, team parallel.Team, sums kernelSums, q dense.Matrix) error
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
			o.missed += max(v, 0)
			return
		}
		o.values = append(o.values, v)
	}
}

// variances returns mλⱼ, the eigenvalues of K.
func (o *modes) variances(rows int) []float64 {
	return floats.ScaleTo(make([]float64, len(o.values)), float64(rows), o.values)
}

// interceptLeverage is the intercept's part of the leverage of a row of weight 1.
func interceptLeverage(intercept bool, rows int) float64 {
	if intercept {
		return 1 / float64(rows)
	}
	return 0
}
