package model

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
)

func TestAFitAtOneGammaNeedsNoModes(t *testing.T) {
	table := numbers(3, 1300, 3, func(x []float64, noise float64) float64 { return math.Abs(x[0]*x[1]) + 0.1*noise })
	flags := "--auto --holdout 0.2 --sigma none --loss square"
	d, s, err := Learn(t.Context(), World{}, mustLoad(t, table, flags), settings(t, "- "+flags), nil)
	if err != nil {
		t.Fatal(err)
	}
	once, err := FitOnce(t.Context(), World{}, d, s, nil)
	if err != nil {
		t.Fatal(err)
	}
	if fit.SpectrumOf(once.Path) != nil {
		t.Error("it was decomposed")
	}
	scores := func(r Report) []float64 {
		return []float64{float64(r.NewMSE), float64(r.LOOMSE), float64(r.DF), float64(r.HoldoutMSE), float64(r.HoldoutCoverage), float64(r.Norm)}
	}
	if got, want := scores(once.Report), scores(fitData(t, d, s).Report); !floats.EqualApprox(got, want, 1e-7) {
		t.Errorf("it reports %v, and a decomposition %v", got, want)
	}
}
