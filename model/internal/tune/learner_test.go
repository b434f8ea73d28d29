package tune

import (
	"math/rand/v2"
	"slices"
	"testing"

	"regpath/model/fit"
	"regpath/solver"
)

func TestOneSearchFindsASeriesAndATablesTerms(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	d := madeUp(t, func(row int) []float64 {
		i, price, idle := float64(row), r.NormFloat64(), r.NormFloat64()
		return []float64{i, price, idle, 0.02*i + 2*wave(i, 12) + wave(price, 4) + 0.1*r.NormFloat64()}
	}, 120, 24)
	l := Learning{Problem: fit.Problem{Data: d}}.learner(d, d.Rows(), solver.Options{})
	l.proposeSeries(0, nil)
	l.proposeTable(t.Context(), []string{"b", "c"})
	learned := l.learn(t.Context(), l.search(t.Context()))
	if rmse, _ := onFreshRows(t, d, learned); rmse > 0.15 || !slices.Equal(learned.Kernel.Periods(), []float64{12}) {
		t.Errorf("%v has the error %v, where the noise is 0.1", learned.Kernel, rmse)
	}
}

func TestAKnownEventIsNotFoundAgain(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	d := madeUp(t, func(i int) []float64 { return []float64{float64(i), 30*float64(i/120) + r.NormFloat64()} }, 200, 10)
	l := Learning{}.learner(d, d.Rows(), solver.Options{})
	l.proposeSeries(0, nil)
	for range 2 { // with a kernel that lacks its term
		if l.events = l.findEvents(t.Context(), d, 0, l.start); len(l.events.of(levelShift)) != 1 {
			t.Fatalf("found %d shifts", len(l.events.of(levelShift)))
		}
	}
}
