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
