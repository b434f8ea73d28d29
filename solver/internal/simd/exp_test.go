package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// exactExp rounds exp(x) correctly: it sums the series of exp(x/2²⁰) in 200 bits
// and squares the sum twenty times.
func exactExp(x float64) float64 {
	number := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(200) }
	small, term, sum := number(x/(1<<20)), number(1), number(1)
	for i := 1.0; i < 16; i++ {
		sum.Add(sum, term.Quo(term.Mul(term, small), number(i)))
	}
	for range 20 {
		sum.Mul(sum, sum)
	}
	rounded, _ := sum.Float64()
	return rounded
}

func TestExpIsAccurateOverItsRange(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x := []float64{expFloor, 709}
	for range 1500 {
		x = append(x, 1416*rng.Float64()-708, -5*rng.Float64(), -math.Pow(10, -18*rng.Float64()))
	}
	exact, twin := make([]float64, len(x)), slices.Clone(x)
	for i, v := range x {
		exact[i] = exactExp(v)
	}
	expPlain(twin, nil)
	eachForm(t, func() {
		got := slices.Clone(x)
		Exp(got)
		for i, want := range exact {
			// The twin is the standard library's, which can be two ulps off.
			if ulp := math.Nextafter(want, math.Inf(1)) - want; got[i] != twin[i] && !(math.Abs(got[i]-want) <= ulp) {
				t.Fatalf("exp(%v) = %v, want %v", x[i], got[i], want)
			}
		}
	})
}

func TestExpAtTheEdges(t *testing.T) {
	const copies = 32 // which bring each of an odd number of arguments to every lane of a step
	inf := math.Inf(1)
	x := []float64{0, -708.001, -745, -1e300, -inf, 709.79, 1e300, inf, math.NaN()}
	want := slices.Repeat([]float64{1, 0, 0, 0, 0, inf, inf, inf, math.NaN()}, copies)
	eachForm(t, func() {
		got := slices.Repeat(x, copies)
		Exp(got)
		if slices.Compare(got, want) != 0 {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestExpDoesNotDependOnPlaceOrLength(t *testing.T) {
	const longest = 100
	alone := slices.Clone(entries[:longest])
	for i := range alone {
		Exp(alone[i : i+1])
	}
	eachForm(t, func() {
		for n := range longest {
			x := slices.Clone(entries[:n+1])
			Exp(x[:n])
			if want := slices.Concat(alone[:n], entries[n:n+1]); !slices.Equal(x, want) {
				t.Fatalf("length %d: got %v, want %v", n, x, want)
			}
		}
	})
}

func TestDecayFollowsItsFormula(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x := slices.Repeat([]float64{0, 1e-300, 1e7, math.NaN(), 1}, 32) // which brings each to every lane of a step
	for range 499 {
		x = append(x, math.Pow(10, 12*rng.Float64()-7))
	}
	for _, d := range []Decay{{C0: 1}, {C0: 1, C1: 0.7, C2: 0.3}, {C0: -0.5, C1: -2, OverT: true}} {
		want := slices.Clone(x)
		expPlain(want, &d)
		if formula := (d.C0 + d.C1 + d.C2) / math.E; math.Abs(want[4]-formula) > 1e-15 || d.OverT != (want[0] == 0) {
			t.Errorf("%+v is %v at 0 and %v at 1", d, want[0], want[4])
		}
		eachForm(t, func() {
			got := slices.Clone(x)
			d.Apply(got)
			for i, w := range want {
				if !(math.Abs(got[i]-w) <= 1e-15*math.Abs(w)) && !(math.IsNaN(w) && math.IsNaN(got[i])) {
					t.Fatalf("%+v at %v is %v, want %v", d, x[i], got[i], w)
				}
			}
		})
	}
}

func BenchmarkExp(b *testing.B) {
	arguments, x := slices.Repeat([]float64{-0.1, -3, -40, -720}, 250), make([]float64, 1000)
	for name, exp := range map[string]func([]float64){"vector": Exp, "plain": func(x []float64) { expPlain(x, nil) }, "decay": func(x []float64) {
		Scale(-1, x)
		Decay{C0: 1, C1: 1}.Apply(x)
	}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				copy(x, arguments)
				exp(x)
			}
		})
	}
}
