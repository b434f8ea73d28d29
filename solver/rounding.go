package solver

import (
	"errors"
	"math"

	"regpath/solver/internal/simd"
)

const epsilon = 0x1p-52

var errIndefinite = errors.New("the kernel is not positive semidefinite on these inputs")

// rounding is the mean of the uncentred kernel matrix's diagonal. Every rounding
// error is relative to it, not to the largest eigenvalue, so every threshold
// derives from it.
type rounding float64

// validate reports a kernel whose values could not be squared and summed.
func (r rounding) validate() error {
	const reach = 1e120
	switch {
	case !(r <= reach):
		return errors.New("the kernel's values are too large to compute with; scale the inputs, widen it, or lower its degree or weights")
	case 0 < r && r < 1/reach:
		return errors.New("the kernel's values are too small to compute with; scale the inputs, or raise its weights")
	}
	return nil
}

// null is the level at or under which an eigenvalue counts as zero.
func (r rounding) null() float64 { return 8 * epsilon * float64(r) }

// pseudoNull replaces null at γ = 0, where nothing damps the doubtful modes.
func (r rounding) pseudoNull(rows int) float64 { return float64(rows) * epsilon * float64(r) }

// noise is the error in an entry of K − LLᵀ when L has the given rank. No pivot
// may be that small.
func (r rounding) noise(rank int) float64 {
	return (8 + 2*math.Sqrt(float64(rank))) * epsilon * float64(r)
}

// negative is the level under which rounding cannot explain an eigenvalue or a
// diagonal entry.
func (r rounding) negative() float64 { return -math.Sqrt(epsilon) * float64(r) }

// nullNoise is the rounding in a row's null residual and null leverage. Both are
// zero for a row that stands alone, and rounding left in their place disturbs the
// leave-one-out error at small γ enough to make a false minimum.
type nullNoise struct{ residual, leverage float64 }

func (o *modes) nullNoise(rows int, intercept bool) nullNoise {
	rank := len(o.values)
	if rank == rows || intercept && rank == rows-1 { // there are no null modes
		return nullNoise{math.Inf(1), math.Inf(1)}
	}
	level := rounding(1).noise(rank)
	return nullNoise{level * math.Sqrt(simd.Dot(o.z, o.z)), level}
}

// clean returns a row's null residual and leverage, or zeros if both are noise.
func (n nullNoise) clean(residual, leverage float64) (float64, float64) {
	if math.Abs(residual) <= n.residual && leverage <= n.leverage {
		return 0, 0
	}
	return residual, max(leverage, 0)
}
