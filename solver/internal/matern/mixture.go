package matern

import (
	"math"
	"sort"

	"regpath/solver/internal/simd"
)

// negligible is the logarithm of a term too small to count.
const negligible = -46

// mixture is W as a weighted mean of Gaussians, exp(−q·rates[j]).
//
// W(t) is the expectation of exp(−t²/4G) for G drawn from the gamma law of shape
// ν. In u = log(G/max(ν, 1)) the integrand is analytic in a strip, so the
// trapezoidal rule converges geometrically, and its terms are all positive.
type mixture struct {
	rates, weights []float64 // by rising rate
	total          float64
}

func newMixture(nu float64) mixture {
	const (
		gaussianOrder = 1e17 // beyond it W no longer changes as a function of q
		leastU        = -700 // no tabulated q feels a Gaussian narrower than this
	)
	nu = min(nu, gaussianOrder)
	step := 0.5 / math.Sqrt(nu+9)
	logWeight := func(u float64) float64 { return nu*u - max(nu, 1)*math.Expm1(u) }

	j := 0.0
	for logWeight(j*step) > negligible {
		j++
	}
	var m mixture
	for ; j >= 0 || j*step > leastU && logWeight(j*step) > negligible; j-- {
		m.rates, m.weights = append(m.rates, math.Exp(-j*step)), append(m.weights, math.Exp(logWeight(j*step)))
	}
	// What is left of the weights falls geometrically.
	m.total = sum(m.weights) + m.weights[len(m.weights)-1]/math.Expm1(nu*step)
	return m
}

// at returns W at q. terms is room for a number for each Gaussian.
func (m mixture) at(q float64, terms []float64) float64 {
	terms = terms[:sort.SearchFloat64s(m.rates, -negligible/q)]
	for j := range terms {
		terms[j] = -q * m.rates[j]
	}
	simd.Exp(terms)
	for j := range terms {
		terms[j] *= m.weights[j]
	}
	return sum(terms) / m.total
}

// sum adds with Kahan's compensation.
func sum(x []float64) float64 {
	var total, lost float64
	for _, v := range x {
		v += lost
		next := total + v
		total, lost = next, v-(next-total)
	}
	return total
}
