package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"regpath/solver/internal/dense"
)

// negligible is a size that counts as zero in a scaled matrix. Dropping such
// entries keeps the arithmetic clear of subnormal numbers, which are slow.
const negligible = 0x1p-200

// A scale is the exponent of the power of two that a matrix is divided by, so that its
// largest entry is near 1 and no later square overflows or underflows.
type scale int

func scaleOf(ctx context.Context, job *job, a dense.Matrix) (scale, error) {
	peaks := make([]uint64, job.n+1)
	if err := job.team.For(ctx, job.n, func(_, i int) { peaks[i] = peakBits(a.Row(i)[i:]) }); err != nil {
		return 0, err
	}
	peak := math.Float64frombits(slices.Max(peaks))
	if !isFinite(peak) {
		return 0, ErrNotFinite
	}
	_, exponent := math.Frexp(peak)
	return scale(exponent), nil
}

// apply scales some of the matrix's entries.
func (s scale) apply(x []float64) {
	first, second := math.Ldexp(1, int(-s/2)), math.Ldexp(1, int(s/2-s)) // one factor could overflow
	for i, v := range x {
		if v = v * first * second; v*v < negligible*negligible {
			v = 0
		}
		x[i] = v
	}
}

// peakBits returns the bits of the largest |x[i]|. Ordered by their bits, NaNs
// come above infinity.
func peakBits(x []float64) uint64 {
	var peak uint64
	for _, v := range x {
		peak = max(peak, math.Float64bits(v)<<1)
	}
	return peak >> 1
}

// restore returns the eigenvalues of a scaled matrix at the original scale,
// largest first, with the index that each had.
func (s scale) restore(values []float64) (sorted []float64, order []int, err error) {
	sorted, order = make([]float64, len(values)), make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	for j, i := range order {
		if sorted[j] = math.Ldexp(values[i], int(s)); !isFinite(sorted[j]) {
			return nil, nil, ErrNotFinite
		}
	}
	return sorted, order, nil
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
