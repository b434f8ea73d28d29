package quadrature

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/simd"
)

// Every kind lies in [0, 4), so stretches of length 1 make few cells.
var kinds = map[string]func(*rand.Rand) float64{
	"even":      func(r *rand.Rand) float64 { return 4 * r.Float64() },
	"tied":      func(r *rand.Rand) float64 { return float64(r.IntN(20)) / 5 },
	"one value": func(*rand.Rand) float64 { return 1.5 },
	"crowding":  func(r *rand.Rand) float64 { return float64(r.IntN(4)) + math.Pow(10, -0.1-300*r.Float64()) },
	"clumps":    func(r *rand.Rand) float64 { return float64(r.IntN(10))*0.4 + 1e-9*r.Float64() },
}

func TestRuleSpreadsPolynomialsAndKeepsSumsOfSquares(t *testing.T) {
	for name, draw := range kinds {
		for _, rows := range []int{1, 30, 11_000} {
			random := rand.New(rand.NewPCG(1, uint64(rows)))
			x, roots := dense.New(rows, 1), make([]float64, rows)
			for i := range rows {
				x.Data[i], roots[i] = draw(random), 0.2+random.Float64()
			}
			bins, ok := Count(x, 1)
			if !ok {
				t.Fatalf("%s: declined", name)
			}
			rule, err := bins.Rule(t.Context(), 2, roots, func(float64) {})
			if err != nil {
				t.Fatal(err)
			}
			if _, most := bins.Size(); len(rule.Nodes) > most || name == "tied" && len(rule.Nodes) > 2*20 {
				t.Errorf("%s, %d rows: %d nodes, and at most %d were foreseen", name, rows, len(rule.Nodes), most)
			}
			if spread, overlap := worstErrors(rule, x.Data, roots); spread > 1e-11 || overlap > 1e-14 {
				t.Errorf("%s, %d rows: a polynomial is off by %g, and the spread from orthonormal by %g", name, rows, spread, overlap)
			}
		}
	}
}

func worstErrors(rule *Rule, x, roots []float64) (spread, overlap float64) {
	chebyshev := func(x float64) float64 { return math.Cos((Order - 1) * math.Acos(x/2.5-0.8)) }
	for i := range x {
		c, at := rule.Find(rule.TurnOf(i))
		got := 0.0
		for a := c.Lo; a < c.Hi; a++ {
			got += c.Spread.At(a-c.Lo, at) * rule.Roots[a] * chebyshev(rule.Nodes[a])
		}
		spread = max(spread, math.Abs(got-roots[i]*chebyshev(x[i])), math.Abs(float64(int(c.Rows[at])-i)))
	}
	for _, c := range rule.Cells {
		for a := range c.Spread.Rows {
			products := make([]float64, c.Spread.Rows)
			simd.Dots(products, c.Spread.Data, c.Spread.Stride, c.Spread.Row(a))
			products[a]--
			overlap = max(overlap, floats.Norm(products, math.Inf(1)))
		}
	}
	return spread, overlap
}

func TestCountDeclinesWhatRoundingWouldSpoil(t *testing.T) {
	for _, c := range []struct{ least, most, length float64 }{{1e9, 1e9 + 3, 1}, {-1e9, 0, 1}, {0, 1, 5e-324}, {0, 0, 5e-324}, {-1e308, 1e308, 1e307}} {
		if _, ok := Count(dense.Over(2, 1, []float64{c.least, c.most}), c.length); ok {
			t.Errorf("%+v was binned", c)
		}
	}
}
