package eigen

import (
	"cmp"
	"context"
	"math"
	"slices"

	"regpath/solver/internal/dense"
)

// negligible is a size that counts as zero in a normalized matrix. Dropping such
// entries keeps the arithmetic clear of subnormal numbers, which are slow.
const negligible = 0x1p-200

// normalize returns a divided by 2^exponent, so that its largest entry is near 1
// and no later square overflows or underflows. The result lies in the job's store.
func normalize(ctx context.Context, job *job, a dense.Matrix) (t triangle, exponent int, err error) {
	peaks := make([]uint64, job.n+1)
	if err := job.team.For(ctx, job.n, func(_, i int) { peaks[i] = peakBits(a.Row(i)[i:]) }); err != nil {
		return t, 0, err
	}
	peak := math.Float64frombits(slices.Max(peaks))
	if !isFinite(peak) {
		return t, 0, ErrNotFinite
	}
	_, exponent = math.Frexp(peak)
	first, second := math.Ldexp(1, -exponent/2), math.Ldexp(1, exponent/2-exponent) // one factor could overflow
	t = triangleOver(job.n, job.store.Data)
	return t, exponent, job.team.For(ctx, len(t.strips), func(_, s int) {
		j := firstCol(s)
		for i := s * stripRows; i < min((s+1)*stripRows, job.n); i++ {
			t.tiles(s, j).SetRow(i%stripRows, a.Row(i)[j:])
		}
		strip := t.strips[s]
		for l, v := range strip {
			if v = v * first * second; v*v < negligible*negligible {
				v = 0
			}
			strip[l] = v
		}
		t.seal(s)
	})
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

// restore returns the eigenvalues of a normalized matrix at the original scale,
// largest first, with the index that each had.
func restore(values []float64, exponent int) (sorted []float64, order []int, err error) {
	sorted, order = make([]float64, len(values)), make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	for j, i := range order {
		if sorted[j] = math.Ldexp(values[i], exponent); !isFinite(sorted[j]) {
			return nil, nil, ErrNotFinite
		}
	}
	return sorted, order, nil
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
