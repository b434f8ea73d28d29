package model

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/solver"
)

func TestAFitAtOneGammaNeedsNoModes(t *testing.T) {
	t.Run("whole", func(t *testing.T) { checkFitOnce(t, 1300, "") })
	t.Run("capped", func(t *testing.T) { checkFitOnce(t, 6500, " --rank 100 --kernel laplace") })
}

func checkFitOnce(t *testing.T, rows int, flags string) {
	t.Helper()
	table := numbers(3, rows, 4, func(x []float64, noise float64) float64 { return math.Abs(x[0]*x[1]) + 0.1*noise })
	flags = "--auto --holdout 0.2 --sigma none --loss square" + flags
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
		return []float64{float64(r.NewMSE), float64(r.LOOMSE), float64(r.DF), float64(r.HoldoutMSE), float64(r.HoldoutCoverage), float64(r.Norm), float64(r.Gamma)}
	}
	decomposed := fitData(t, d, s)
	if !slices.Equal(once.Notes, decomposed.Notes) {
		t.Errorf("it notes %v, and a decomposition %v", once.Notes, decomposed.Notes)
	}
	if got, want := scores(once.Report), scores(decomposed.Report); !floats.EqualApprox(got, want, 1e-7) {
		t.Errorf("it reports %v, and a decomposition %v", got, want)
	}
}

func TestALearningSettlesGammaAndTheRankOnAllTheRows(t *testing.T) {
	noisy := func(x []float64, noise float64) float64 { return math.Abs(x[0]) + x[1]*x[2] + 0.5*noise }
	f := fitText(t, numbers(4, 1700, 5, noisy), "--auto --kernel laplace")
	s := f.Settings.WithGamma(Dial{})
	s.Select = solver.Evidence
	if best := fitData(t, f.Data, s).Gamma; math.Abs(math.Log(f.Gamma/best)) > 0.1 {
		t.Errorf("γ is %v, and the evidence is greatest at %v", f.Gamma, best)
	}

	f = fitText(t, numbers(4, 5200, 5, func(x []float64, noise float64) float64 { return noisy(x, 4*noise) }), "--auto --kernel laplace")
	s = f.Settings
	s.Rank = 1200
	if more := fitData(t, f.Data, s); f.Settings.Rank != 500 || f.LOOMSE > 1.005*more.LOOMSE {
		t.Errorf("rank %d has the error %v, and a greater one %v", f.Settings.Rank, f.LOOMSE, more.LOOMSE)
	}
}

func TestARankIsSettledUnderAnyLoss(t *testing.T) {
	for flags, response := range map[string]func([]float64, float64) float64{
		"--loss huber": func(x []float64, noise float64) float64 { return x[0]*x[1] + noise*noise*noise },
		"--classes":    func(x []float64, noise float64) float64 { return math.Round(math.Tanh(x[0]*x[1] + noise)) },
	} {
		flags = "--auto --kernel laplace " + flags
		_, s, err := Learn(t.Context(), World{}, mustLoad(t, numbers(4, 5200, 4, response), flags), settings(t, "- "+flags), nil)
		if err != nil || s.Rank == 0 {
			t.Errorf("%s: the rank is %d, and the error %v", flags, s.Rank, err)
		}
	}
}
