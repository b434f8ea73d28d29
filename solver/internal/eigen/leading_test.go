package eigen

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
)

// lanczosOrder leaves room for seventeen steps.
const lanczosOrder = 1100

// valuesOf returns a specimen's eigenvalues, falling.
func valuesOf(t *testing.T, s specimen) []float64 {
	t.Helper()
	if s.values != nil {
		return descending(s.values)
	}
	whole, err := Symmetric(t.Context(), 0, s.a.Clone(), nil)
	must(t, err)
	return whole.Values
}

func TestLeadingFindsTheLargestPairs(t *testing.T) {
	const k = 5
	cases := map[string]func(n int) specimen{
		"triples":  planted(func(_ float64, i int) float64 { return math.Pow(0.5, float64(i/3)) }),
		"identity": planted(func(float64, int) float64 { return 1 }),
	}
	for _, name := range []string{"low rank", "repeated", "zero", "wide gram"} {
		cases[name] = specimens()[name]
	}
	for name, build := range cases {
		t.Run(name, func(t *testing.T) {
			s := build(lanczosOrder)
			a, want := s.a, valuesOf(t, s)
			values, q, err := Leading(t.Context(), 0, a, k)
			must(t, err)
			tolerance := 100 * epsilon * want[0]
			if !floats.EqualApprox(values, want[:k], tolerance) {
				t.Errorf("the values are %v, want %v", values, want[:k])
			}
			var w dense.Workspace
			residuals, gram := dense.New(k, a.Rows), dense.New(k, k)
			w.Mul(residuals, 1, q.T(), a.View(), 0)
			w.Mul(gram, 1, q.T(), q.View(), 0)
			for j, value := range values {
				gram.Row(j)[j]--
				for i := range a.Rows {
					residuals.Row(j)[i] -= value * q.At(i, j)
				}
			}
			if residual, skew := worstRow(residuals), worstRow(gram); !(residual <= tolerance && skew <= 100*epsilon) {
				t.Errorf("the residual is %g of at most %g, and the vectors are %g from orthonormal", residual, tolerance, skew)
			}
		})
	}
}

func TestLeadingGivesUpWhereTheWholeIsQuicker(t *testing.T) {
	crowded := specimens()["laplacian"](lanczosOrder).a
	for _, k := range []int{5, lanczosOrder, math.MaxInt} {
		if _, _, err := Leading(t.Context(), 0, crowded, k); !errors.Is(err, ErrSlow) {
			t.Errorf("for %d pairs the error is %v", k, err)
		}
	}
}

func TestLeadingIsTheSameForAnyTeamAndStopsWhenCancelled(t *testing.T) {
	a := gaussianGram(lanczosOrder, 8, 4)
	_, alone, err := Leading(t.Context(), 1, a, 3)
	must(t, err)
	_, shared, err := Leading(t.Context(), 3, a, 3)
	must(t, err)
	if !slices.Equal(alone.Data, shared.Data) {
		t.Error("the bits depend on the team")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := Leading(ctx, 0, a, 3); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
