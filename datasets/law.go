package datasets

import "math/rand/v2"

// An inputLaw is a distribution of inputs.
type inputLaw struct {
	draw func(r *rand.Rand, x []float64)
	// place sets x from the coordinates of a point in the unit cube. An even spread of points gives the law.
	place func(share func(axis int) float64, x []float64)
}

// independent is the law under which each input has the same quantile function.
func independent(quantile func(share float64) float64) inputLaw {
	place := func(share func(int) float64, x []float64) {
		for i := range x {
			x[i] = quantile(share(i))
		}
	}
	return inputLaw{func(r *rand.Rand, x []float64) { place(func(int) float64 { return r.Float64() }, x) }, place}
}

// uniform spreads every input evenly from lo to hi.
func uniform(lo, hi float64) inputLaw {
	return independent(func(share float64) float64 { return lo + (hi-lo)*share })
}

// Nodes returns n points whose mean stands for the integral over the inputs' law, as a column for
// each of X. It is the midpoint rule for one input, and Hammersley's set for more.
// It returns nil for a Truth that did not come from [Builtin].
func (t *Truth) Nodes(n int) [][]float64 {
	if t.inputs.place == nil {
		return nil
	}
	columns, x := make([][]float64, len(t.X)), make([]float64, len(t.X))
	for i := range n {
		t.inputs.place(func(axis int) float64 { return hammersley(i, n, axis) }, x)
		for k, v := range x {
			columns[k] = append(columns[k], v)
		}
	}
	return columns
}

// hammersley returns a coordinate of the i-th of n points, strictly between 0 and 1.
func hammersley(i, n, axis int) float64 {
	if axis == 0 {
		return (float64(i) + 0.5) / float64(n)
	}
	base := [...]int{2, 3, 5, 7, 11, 13, 17, 19, 23}[axis-1]
	share, digit := 0.0, 1.0
	for rest := i + 1; rest > 0; rest /= base {
		digit /= float64(base)
		share += digit * float64(rest%base)
	}
	return share
}
