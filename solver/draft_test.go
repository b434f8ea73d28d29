package solver

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func drafted(t *testing.T, p Problem) (draft, finished *Spectrum) {
	t.Helper()
	finished = must(Decompose(t.Context(), p, Options{Drafts: func(d Drafter) { draft = must(d(p.Y)) }}))
	return draft, finished
}

func TestADraftHasTheFinishedScoresAndNearlyItsFit(t *testing.T) {
	const rows = 700
	wide, narrow, plain, weighted := cloud(rows, 8, 4), cloud(rows, 4, 0.7), cloud(rows, 8, 2), cloud(rows, 6, 2)
	plain.NoIntercept, weighted.Weights = true, floats.Span(make([]float64, rows), 0.2, 5)
	for i, p := range []Problem{wide, narrow, plain, weighted, cloud(100, 8, 4)} {
		draft, finished := drafted(t, p)
		if draft.Exact() || draft.Rank() > 2*draftModes {
			t.Errorf("problem %d: the draft is exact, or has %d vectors", i, draft.Rank())
		}
		allNear(t, "eigenvalues", draft.Eigenvalues(), finished.Eigenvalues(), 0)
		allNear(t, "coefficients", draft.Coefficients(), finished.Coefficients(), 1e-12)
		gcv := func(s *Spectrum) Choice { return must(must(s.Scan(t.Context())).Choose(t.Context(), GCV)) }
		best := gcv(finished)
		near(t, "GCV's choice", gcv(draft).Gamma, best.Gamma, 1e-6)

		points := cloud(50, p.X.RawMatrix().Cols, 1).X
		for _, gamma := range []float64{best.Gamma / 10, best.Gamma, 100 * best.Gamma} {
			t.Run(fmt.Sprint(i, "/", gamma), func(t *testing.T) {
				got, want := must(draft.Fit(gamma)), must(finished.Fit(gamma))
				allNear(t, "factors", got.Factors(), want.Factors(), 0)
				near(t, "df", got.DF, want.DF, 1e-12)
				near(t, "GCV", got.GCV, want.GCV, 1e-10)
				near(t, "norm", got.Norm, want.Norm, 1e-10)

				// No eye could tell the two apart beside the fit's own error.
				unseen := func(name string, a, b []float64) {
					if gap := floats.Distance(a, b, 2) / math.Sqrt(float64(len(a))*want.GCV); !(gap < 0.05) {
						t.Errorf("the %s differ by %.2g of the error", name, gap)
					}
				}
				gotRows := must(got.Rows(t.Context()))
				unseen("fitted values", gotRows.Fitted, must(want.Rows(t.Context())).Fitted)
				near(t, "the sum of leverages", floats.Sum(gotRows.Leverage), want.DF, 1e-9)
				mean, _ := must(draft.Probe(t.Context(), points)).Predict(got)
				wantMean, _ := must(finished.Probe(t.Context(), points)).Predict(want)
				unseen("predictions", mean, wantMean)
			})
		}
	}
}

func TestADraftGivesNothingThatItDoesNotKnow(t *testing.T) {
	p := cloud(400, 8, 4)
	draft, finished := drafted(t, p)
	f, probe := must(draft.Fit(1e-5)), must(draft.Probe(t.Context(), p.X))
	allNear(t, "the last leading mode", probe.Mode(draftModes-1), must(finished.Probe(t.Context(), p.X)).Mode(draftModes-1), 1e-8)
	_, sd := probe.Predict(f)
	for name, values := range map[string][]float64{
		"LOO residual at γ = 0": must(draft.Fit(0)).RowsAt([]int{0}).LOOResidual,
		"deviation":             sd, "mode": probe.Mode(draftModes), "partial sum": probe.Partial(f, 350), "component": draft.Component(350, []int{0}),
	} {
		if !math.IsNaN(values[0]) {
			t.Errorf("its %s is %v", name, values[0])
		}
	}
	if _, err := f.Predictor(t.Context()); !errors.Is(err, errDraft) {
		t.Errorf("its predictor gives the error %v", err)
	}
}

func TestDraftsMayBeMadeSideBySide(t *testing.T) {
	p := cloud(400, 8, 4)
	var fitted [3][]float64
	must(Decompose(t.Context(), p, Options{Drafts: func(draft Drafter) {
		var all sync.WaitGroup
		for i := range fitted {
			all.Go(func() { fitted[i] = must(must(must(draft(p.Y)).Fit(1e-5)).Rows(t.Context())).Fitted })
		}
		all.Wait()
	}}))
	allNear(t, "the second", fitted[1], fitted[0], 0)
	allNear(t, "the third", fitted[2], fitted[0], 0)
}

func TestADraftLeavesTheFinishedSpectrumAsItIs(t *testing.T) {
	p := cloud(400, 8, 4)
	_, finished := drafted(t, p)
	fitted := func(s *Spectrum) []float64 { return must(must(s.Fit(1e-5)).Rows(t.Context())).Fitted }
	allNear(t, "fitted", fitted(finished), fitted(must(Decompose(t.Context(), p, Options{}))), 0)
}
