package matern

import (
	"math"
	"math/rand/v2"
	"testing"
)

func tabulated(table *Table, nu, t float64) float64 {
	q := []float64{min(Reach, (t/Unit(nu))*(t/Unit(nu)))}
	table.Apply(q)
	return q[0]
}

// halfInteger returns W of order n + ½, which is exp(−t) times a polynomial.
func halfInteger(n int, t float64) float64 {
	value := 1.0
	for k := n; k > 0; k-- {
		value = 1 + value*t*float64(2*(n-k+1))/float64(k*(2*n-k+1))
	}
	return value * math.Exp(-t)
}

// byQuadrature returns W from K_ν(t) = ∫ exp(−t·cosh u)·cosh(νu) du over u > 0.
func byQuadrature(nu, t float64) float64 {
	const step = 1.0 / 16
	k := math.Exp(-t) / 2
	for u := step; t*math.Cosh(u) < 200; u += step {
		k += math.Exp(-t*math.Cosh(u)) * math.Cosh(nu*u)
	}
	return 2 * math.Pow(t/2, nu) * k * step / math.Gamma(nu)
}

func check(t *testing.T, nu, tolerance float64, want func(t float64) float64) {
	t.Helper()
	table, random := New(nu), rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		at := 40 * Unit(nu) * math.Exp(-25*random.Float64()*random.Float64())
		if got := tabulated(table, nu, at); !(math.Abs(got-want(at)) <= tolerance) {
			t.Fatalf("W(%g) of order %g is %.17g, want %.17g", at, nu, got, want(at))
		}
	}
	if got := tabulated(table, nu, 0); got != 1 {
		t.Errorf("W(0) of order %g is %g", nu, got)
	}
}

func TestHalfIntegerOrders(t *testing.T) {
	for _, n := range []int{0, 1, 2, 7, 30} {
		check(t, float64(n)+0.5, 1e-15, func(at float64) float64 { return halfInteger(n, at) })
	}
}

// The tolerance is for the reference's rounding.
func TestOtherOrders(t *testing.T) {
	for _, nu := range []float64{1e-6, 0.01, 0.3, 0.8, 1 - 1e-9, 1, 2, 3.7} {
		check(t, nu, 1e-14, func(at float64) float64 { return byQuadrature(nu, at) })
	}
}

// At large orders W = exp(−q)·(1 + (q²/2 − q)/ν + O(1/ν²)).
func TestLargeOrders(t *testing.T) {
	for _, nu := range []float64{1e9, 1e16, 1e300} {
		check(t, nu, 1e-15, func(at float64) float64 {
			q := (at / Unit(nu)) * (at / Unit(nu))
			return math.Exp(-q) * (1 + (q*q/2-q)/nu)
		})
	}
}

// At small orders W is still far from 1 at the least distances.
func TestSmallOrdersNearZero(t *testing.T) {
	for _, nu := range []float64{1e-300, 1e-3, 0.05} {
		for _, at := range []float64{1e-140, 1e-30} {
			want := 1 - math.Gamma(1-nu)/math.Gamma(1+nu)*math.Pow(at/2, 2*nu)
			if got := tabulated(New(nu), nu, at); !(math.Abs(got-want) <= 1e-15) {
				t.Errorf("W(%g) of order %g is %.17g, want %.17g", at, nu, got, want)
			}
		}
	}
}
