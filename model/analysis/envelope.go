package analysis

import (
	"context"
	"math"
	"slices"
)

// envelope takes evenly spaced points along the one input. If the best fit has more detail than they can show, it moves each
// pair of them to the rows between at which that fit is lowest and highest, so that no peak is lost and none beats against them.
func (t Framing) envelope(ctx context.Context, even []float64) (points []float64, moved bool, err error) {
	p, n := t.Path.Problem(), len(even)
	input, from, to := p.Data.Inputs[0], even[0], even[n-1]
	share := min((to-from)/(input.Max-input.Min), 1)
	detail := share * t.Scores.Pick.DF
	for _, period := range p.Kernel.Periods() {
		detail = max(detail, 4*(to-from)/period)
	}
	if t.Path.Traits().Preview || detail < float64(n)/3 || share*float64(p.Data.Rows()) < float64(2*n) {
		return even, false, nil
	}
	fitted, err := t.Scores.Fitted(ctx, t.Path)
	if err != nil {
		return nil, false, err
	}
	lowest := slices.Repeat([]int{-1}, n/2)
	highest := slices.Clone(lowest)
	for i, x := range input.Values {
		if at := math.Floor((x - from) / (to - from) * float64(n/2)); 0 <= at && x <= to {
			b := min(int(at), n/2-1)
			if lowest[b] < 0 || fitted[i] < fitted[lowest[b]] {
				lowest[b] = i
			}
			if highest[b] < 0 || fitted[i] > fitted[highest[b]] {
				highest[b] = i
			}
		}
	}
	points = slices.Clone(even)
	for b, low := range lowest {
		if low != highest[b] {
			points[2*b], points[2*b+1] = input.Values[low], input.Values[highest[b]]
		}
	}
	slices.Sort(points)
	return points, true, nil
}
