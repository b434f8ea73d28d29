package tune

import (
	"math"
	"math/rand/v2"
	"testing"

	"regpath/model/fit"
	"regpath/solver"
)

func TestARankIsCappedOnlyWhereTheFitCouldNotBeExact(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	d := madeUp(t, func(int) []float64 {
		a, b, c := r.Float64(), r.Float64(), r.Float64()
		return []float64{a, b, c, math.Sin(3*a) + b*c + 0.3*r.NormFloat64()}
	}, 1500, 10)
	nearlyExact := 0
	for _, width := range []float64{2.6, 2.8, 3} {
		p := fit.Problem{Data: d, Width: width}
		capped, err := fit.Request{Problem: p.Capped(500), Method: fit.Usual(solver.Filter{})}.Run(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if traits := capped.Traits(); !traits.Exact && traits.Rank < 490 {
			nearlyExact++
			if rank := (Learning{}).rankOf(t.Context(), p); rank != 0 {
				t.Errorf("at width %v the rank is capped at %d, with only %d modes above rounding", width, rank, traits.Rank)
			}
		}
	}
	if rank := (Learning{}).rankOf(t.Context(), fit.Problem{Data: d, Kernel: formula("laplace"), Width: 10}); rank != 500 || nearlyExact == 0 {
		t.Errorf("a rough kernel gets the rank %d, and %d smooth ones were nearly exact", rank, nearlyExact)
	}
}
