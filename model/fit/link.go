package fit

import (
	"math"

	"regpath/model/data"
	"regpath/solver"
)

// Z95 is how many deviations either side of a normal mean hold 95% of it.
const Z95 = 1.96

// A Link says what a fit's sum g stands for.
type Link uint8

// The links.
const (
	// Direct is the response itself.
	Direct Link = iota
	LogOdds
	LogRate
)

// Links is the number of links.
const Links = 3

// String returns the link as a model file spells it. That of the direct one is empty.
func (l Link) String() string { return [Links]string{LogOdds: "log odds", LogRate: "log rate"}[l] }

// Mean returns the response, the higher class's probability or the rate at g.
func (l Link) Mean(g float64) float64 {
	switch l {
	case LogOdds:
		return solver.Logistic().Mean(g)
	case LogRate:
		return solver.Poisson().Mean(g)
	default:
		return g
	}
}

// Slope returns the derivative of [Link.Mean].
func (l Link) Slope(g float64) float64 {
	switch l {
	case LogOdds:
		return l.Mean(g) * l.Mean(-g)
	case LogRate:
		return l.Mean(g)
	default:
		return 1
	}
}

// Interval returns what holds the mean with 95% probability, where g has a deviation. With noise, it holds a new point:
// that is a deviation under the direct link, and for counts the ratio of their variance to their rate. A class has none.
func (l Link) Interval(g, sd, noise float64) (low, high float64) {
	switch {
	case l == Direct:
		sd = math.Hypot(sd, noise)
	case l == LogRate && noise > 0:
		return countInterval(g, sd, noise)
	}
	return l.Mean(g - Z95*sd), l.Mean(g + Z95*sd)
}

// countInterval takes a count's cube root for normal, as that of a gamma variable nearly is. It holds the rate's own interval.
func countInterval(g, sd, dispersion float64) (low, high float64) {
	rate := math.Exp(g)
	spread := min(dispersion/rate+sd*sd, 9) / 9 // the root's variance; at the cap the count is all but surely 0
	quantile := func(z float64) float64 { return rate * math.Pow(max(1-spread+z*math.Sqrt(spread), 0), 3) }
	low, high = LogRate.Interval(g, sd, 0)
	return math.Floor(min(quantile(-Z95), low)), math.Ceil(max(quantile(Z95), high) - 0.25)
}

// drawn puts a probability between a response's two values, and leaves any other mean as it is.
func (l Link) drawn(response data.Variable, mean float64) float64 {
	if l == LogOdds {
		return response.Min + mean*(response.Max-response.Min)
	}
	return mean
}
