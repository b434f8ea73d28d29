package tune

import (
	"math"
	"testing"
)

func TestMinimizeLetsItsCallerRecover(t *testing.T) {
	defer func() {
		if got := recover(); got != "planted" {
			t.Errorf("recovered %v", got)
		}
	}()
	minimize(t.Context(), func(at, gradient []float64) (float64, error) {
		if at[0] != 3 {
			panic("planted")
		}
		gradient[0] = 6
		return 9, nil
	}, []float64{3}, 10)
}

func TestMinimizeStaysAtAStartWithNoSlope(t *testing.T) {
	for _, slope := range []float64{0, math.NaN(), math.Inf(1)} {
		calls := 0
		got := minimize(t.Context(), func(_, gradient []float64) (float64, error) {
			calls++
			gradient[0] = slope
			return 9, nil
		}, []float64{3}, 10)
		if calls != 1 || got.at[0] != 3 || got.value != 9 {
			t.Errorf("slope %v: %v after %d calls", slope, got, calls)
		}
	}
}
