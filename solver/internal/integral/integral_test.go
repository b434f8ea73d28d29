package integral

import (
	"errors"
	"math"
	"testing"
)

func pointwise(a func(t float64) float64) Integrand {
	return func(dst, t []float64) {
		for i := range dst {
			dst[i] = a(t[i])
		}
	}
}

func within(t, lo, hi float64) float64 {
	if lo < t && t < hi {
		return 1
	}
	return 0
}

// The weights are exact for a cubic, so each case checks the quadrature alone. Here f is t³.
func TestWeightsIntegrateACubic(t *testing.T) {
	const s, narrow = 0.4137, 1e-7
	grid := Grid{0, 2, 16}
	for name, c := range map[string]struct {
		a               func(t float64) float64
		want, tolerance float64
	}{
		"smooth":                {math.Exp, 2*math.Exp(2) + 6, 1e-10},
		"a jump at s":           {func(t float64) float64 { return within(t, -1, s) }, math.Pow(s, 4) / 4, 1e-10},
		"jumps beside nodes":    {func(t float64) float64 { return within(t, 0.5001, 1.2499) }, (math.Pow(1.2499, 4) - math.Pow(0.5001, 4)) / 4, 1e-7},
		"a kink":                {func(t float64) float64 { return max(t-1.03, 0) }, 6.4 - 4*1.03 + math.Pow(1.03, 5)/20, 1e-7},
		"a peak far too narrow": {func(t float64) float64 { return math.Exp(-math.Abs(t-s)/narrow) / (2 * narrow) }, s * s * s, 1e-6},
		"an integrable pole":    {func(t float64) float64 { return within(t, -1, s) / math.Sqrt(math.Abs(s-t)) }, 32.0 / 35 * math.Pow(s, 3.5), 1e-4},
	} {
		weights, inaccuracy, err := grid.Weights(pointwise(c.a), s)
		var got float64
		for j, w := range weights {
			got += w * math.Pow(grid.Node(j), 3)
		}
		if err != nil || !(math.Abs(got/c.want-1) < c.tolerance) || inaccuracy > 1e-3 {
			t.Errorf("%s: got %v with the error %g (%v), want %v", name, got, inaccuracy, err, c.want)
		}
	}
}

func TestWhatIsNotFiniteIsLocated(t *testing.T) {
	for name, c := range map[string]struct {
		a  func(t float64) float64
		at float64
	}{
		"no value":          {func(t float64) float64 { return math.Sqrt(1 - t) }, 1},
		"a pole at s":       {func(t float64) float64 { return 1 / (t - 0.3) }, 0.3},
		"a pole at the end": {func(t float64) float64 { return 1 / t }, 0},
		"a pole anywhere":   {func(t float64) float64 { return 1 / (t - 1.234) }, 1.234},
	} {
		_, _, err := Grid{0, 2, 16}.Weights(pointwise(c.a), 0.3)
		if fault, ok := errors.AsType[*NotFiniteError](err); !ok || math.Abs(fault.T-c.at) > 1e-3 {
			t.Errorf("%s: got %v, want a fault at %g", name, err, c.at)
		}
	}
}

func TestWorkIsBoundedAndTheErrorIsOwned(t *testing.T) {
	grid, calls := Grid{0, 1, 16}, 0
	_, inaccuracy, err := grid.Weights(pointwise(func(t float64) float64 { calls++; return math.Sin(1e7 * t) }), 0.3)
	if most := RulePoints * (grid.Cells + 1 + 2*MostHalvings); err != nil || calls > most || inaccuracy < 0.01 {
		t.Errorf("%d values of at most %d gave the error %g (%v)", calls, most, inaccuracy, err)
	}
}

func TestInterpolationIsExactForACubic(t *testing.T) {
	grid, values := Grid{-1, 2, 6}, make([]float64, 7)
	for j := range values {
		values[j] = math.Pow(grid.Node(j), 3)
	}
	for _, at := range []float64{-1, -0.9, 0.2, 1.99, 2} {
		if got := grid.Interpolate(values, at); math.Abs(got-at*at*at) > 1e-13 {
			t.Errorf("at %g it is %g", at, got)
		}
	}
}
