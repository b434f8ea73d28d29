package solver

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Reach returns the domain with all else that the first and the last row see of f, as they do through a blur.
// An end stays where it is unless the operator fades beyond it, and moves by at most half of the domain's length.
func (f *Forward) Reach() Domain {
	if f.sample.Rows == 0 {
		return f.domain
	}
	d, length := f.domain, f.domain.Max-f.domain.Min
	before := f.margin(f.sample.Data[0], Domain{d.Min - length, d.Min}, leastGridCells)
	after := f.margin(f.sample.Data[f.sample.Rows-1], Domain{d.Max, d.Max + length}, 0)
	if before > 0 {
		d.Min = movedBy(d.Min, -before)
	}
	if after > 0 {
		d.Max = movedBy(d.Max, after)
	}
	return d
}

// margin returns how far the row at s sees into a stretch beside the domain. The two meet at one of the stretch's nodes.
func (f *Forward) margin(s float64, beside Domain, meeting int) float64 {
	const faded, unseen = 0.01, 1e-4 // of the greatest weight, and of all the weights
	inside, err := f.weightsAt(leastGridCells, []float64{s})
	if err != nil || beside.Check() != nil {
		return 0
	}
	outside, _, err := beside.grid(leastGridCells).Weights(f.a(s), s)
	if err != nil {
		return 0
	}
	if meeting > 0 {
		slices.Reverse(outside)
	}
	const half = leastGridCells / 2
	if !(floats.Norm(outside[half:], math.Inf(1)) < faded*floats.Norm(outside, math.Inf(1))) {
		return 0
	}
	all, cells := floats.Norm(inside, 1)+floats.Norm(outside, 1), 0
	for cells < half && floats.Norm(outside[cells:], 1) > unseen*all {
		cells++
	}
	return (beside.Max - beside.Min) * float64(cells) / leastGridCells
}

// movedBy returns a number with few digits that lies about a step from an end.
func movedBy(end, step float64) float64 {
	power := int(math.Floor(math.Log10(math.Abs(step) / 2)))
	if power < 0 { // where a power of ten is not exact, and its inverse is
		return math.Round((end+step)*math.Pow10(-power)) / math.Pow10(-power)
	}
	return math.Round((end+step)/math.Pow10(power)) * math.Pow10(power)
}
