package solver

import (
	"math"
	"testing"
)

func TestPrincipalComponentsAreTheSpectrums(t *testing.T) {
	weighted, uncentred := cloud(1100, 8, 4), cloud(200, 8, 3)
	for i := range weighted.rows() {
		weighted.Weights = append(weighted.Weights, float64(1+i%3))
	}
	uncentred.NoIntercept = true
	few, all := Wanted{Values: 5, Coordinates: 3}, Wanted{Values: math.MaxInt}
	for name, c := range map[string]struct {
		p Problem
		w Wanted
		o Options
	}{
		"by the Lanczos method": {p: weighted, w: few},
		"too crowded for it":    {p: cloud(1000, 8, 0.5), w: few},
		"too small for it":      {p: uncentred, w: few},
		"only the values":       {p: cloud(200, 8, 3), w: all},
		"more than there are":   {p: cloud(4, 8, 3), w: Wanted{Values: 9, Coordinates: 9}},
		"of low rank":           {p: cloud(800, 1, 1), w: few},
		"capped":                {p: cloud(200, 8, 3), w: few, o: Options{MaxRank: 20}},
	} {
		t.Run(name, func(t *testing.T) {
			got, want := must(PrincipalComponents(t.Context(), c.p, c.w, c.o)), must(Decompose(t.Context(), c.p, c.o))
			allNear(t, "values", got.Values, want.Eigenvalues()[:min(c.w.Values, want.Rank())], 1e-13)
			if len(got.Coordinates) != min(c.w.Coordinates, want.Rank()) || got.Cap != c.o.MaxRank {
				t.Fatalf("%d components have coordinates, and the cap is %d", len(got.Coordinates), got.Cap)
			}
			rows := make([]int, c.p.rows())
			for i := range rows {
				rows[i] = i
			}
			for j, coordinates := range got.Coordinates {
				allNear(t, "coordinates", coordinates, want.Component(j, rows), 1e-10)
			}
		})
	}
}

func TestPrincipalComponentsRefuseImpossibleCounts(t *testing.T) {
	for _, w := range []Wanted{{}, {Values: 1, Coordinates: 2}, {Values: 1, Coordinates: -1}} {
		if _, err := PrincipalComponents(t.Context(), cloud(10, 2, 1), w, Options{}); err == nil {
			t.Errorf("%+v gives no error", w)
		}
	}
}
