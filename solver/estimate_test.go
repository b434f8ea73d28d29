package solver

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

func TestAnEstimateIsExactAtItsGammaAndCloseNearby(t *testing.T) {
	bare := cloud(300, 3, 1)
	bare.NoIntercept = true
	for n, p := range []Problem{cloud(400, 8, 4), cloud(400, 2, 0.7), weighted(cloud(300, 5, 2)), bare, cloud(300, 4, 0.01)} {
		s := must(Decompose(t.Context(), p, Options{}))
		for _, gamma := range []float64{1e-6, 2e-4, 0.5} {
			t.Run(fmt.Sprint(n, gamma), func(t *testing.T) {
				all := must(EstimateLOO(t.Context(), p, 1.1*gamma, Options{}))
				centre := slices.IndexFunc(all, func(e Estimate) bool { return e.Gamma == gamma })
				var gammas []float64
				for _, e := range all {
					gammas = append(gammas, e.Gamma)
				}
				steps := must(s.Path(t.Context(), gammas))
				near(t, "LOOMSE", all[centre].LOOMSE, steps[centre].LOOMSE, tolerance(gamma))
				for g := centre - 5; g <= centre+5; g++ {
					change := math.Abs(steps[g].LOOMSE/steps[centre].LOOMSE - 1)
					near(t, fmt.Sprint("LOOMSE at ", gammas[g]), all[g].LOOMSE, steps[g].LOOMSE, 0.01+change/5)
				}
			})
		}
	}
}

func TestAnEstimateKeepsToTheRangeAndTheLimits(t *testing.T) {
	ctx, p := t.Context(), cloud(300, 8, 4)
	lo, _ := must(Decompose(ctx, p, Options{})).GammaRange()
	all := must(EstimateLOO(ctx, p, 10*lo, Options{Workers: 1}))
	if all[0].Gamma < lo {
		t.Errorf("it reaches %g, and the range ends at %g", all[0].Gamma, lo)
	}
	if !reflect.DeepEqual(all, must(EstimateLOO(ctx, p, 10*lo, Options{Workers: 3}))) {
		t.Error("three workers differ from one")
	}
	for _, gamma := range []float64{0, lo / 2} {
		_, err := EstimateLOO(ctx, p, gamma, Options{})
		wantError(t, err, "too small")
	}

	_, err := EstimateLOO(ctx, p, 1e-3, Options{Memory: 1000})
	refusal, ok := errors.AsType[*MemoryError](err)
	if !ok {
		t.Fatalf("error = %v, want a MemoryError", err)
	}
	if !must(Decompose(ctx, p, Options{Memory: refusal.Needed})).Exact() {
		t.Error("it scores a fit that a decomposition could not give")
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(EstimateLOO(ctx, p, 1e-3, Options{Memory: refusal.Needed, Workers: 2}))
	if runtime.ReadMemStats(&after); int64(after.TotalAlloc-before.TotalAlloc) > refusal.Needed {
		t.Errorf("it asked for %d bytes and allocated %d", refusal.Needed, after.TotalAlloc-before.TotalAlloc)
	}
}
