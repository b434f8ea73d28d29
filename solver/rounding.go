package solver

import (
	"errors"
	"math"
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
