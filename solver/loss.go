package solver

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Loss is a smooth, convex V(v, g) to take the place of (v − g)², where g = f + b. [Basis.Newton] minimizes it.
// Losses can be compared with ==. The zero value is not one.
type Loss struct{ shape lossShape }

// Huber returns the loss that is r² up to |r| = δ, and 2δ|r| − δ² beyond.
func Huber(delta float64) Loss { return Loss{huber(delta)} }

// Logistic returns log(1 + exp(−v·g)), with v = −1 for the lower of the response's two values and +1 for the higher.
func Logistic() Loss { return Loss{logistic{}} }

// Poisson returns exp(g) − v·g.
func Poisson() Loss { return Loss{poisson{}} }

// Mean returns the response that is expected at g: g itself, the higher value's probability, or the rate.
func (l Loss) Mean(g float64) float64 { return l.shape.mean(g) }

// Deviance returns how far g is from a response, which is 0 or 1 for the logistic loss. It is Huber's loss itself,
// and for the others twice the excess over the least that is possible.
func (l Loss) Deviance(v, g float64) float64 { return l.shape.excess(v, g) / l.shape.dispersion() }

type lossShape interface {
	// prepare checks a response, and returns it and the loss in working units.
	prepare(y []float64) (lossShape, []float64, units, error)
	mean(g float64) float64
	// link is the inverse of mean.
	link(mean float64) float64
	// excess is V less its least at that v, which is floor.
	excess(v, g float64) float64
	floor(v float64) float64
	// derivatives returns half of V's first and second by g.
	derivatives(v, g float64) (slope, curve float64)
	// dispersion is the s² at which V/(2s²) is a negative log likelihood, or 1 if that is not known.
	dispersion() float64
}

type huber float64

func (h huber) prepare(y []float64) (lossShape, []float64, units, error) {
	if !(h > 0 && finite(float64(h))) {
		return nil, nil, units{}, fmt.Errorf("the δ of Huber's loss must be a finite number above 0, not %g", float64(h))
	}
	u := units{scale: math.Ldexp(1, math.Ilogb(max(-slices.Min(y), slices.Max(y), 0x1p-1000)))}
	v := make([]float64, len(y))
	for i := range v {
		v[i] = y[i] / u.scale
	}
	return h / huber(u.scale), v, u, nil
}

func (huber) mean(g float64) float64    { return g }
func (huber) link(mean float64) float64 { return mean }
func (huber) floor(float64) float64     { return 0 }
func (huber) dispersion() float64       { return 1 }

func (h huber) excess(v, g float64) float64 {
	size := math.Abs(v - g)
	within := min(size, float64(h))
	return within * (2*size - within)
}

func (h huber) derivatives(v, g float64) (slope, curve float64) {
	const trace = 1e-3 // of a curve where there is none, so that every step is defined
	if size := math.Abs(g - v); size > float64(h) {
		return math.Copysign(float64(h), g-v), trace * float64(h) / size
	}
	return g - v, 1
}

type logistic struct{}

func (l logistic) prepare(y []float64) (lossShape, []float64, units, error) {
	lower, higher, v := slices.Min(y), slices.Max(y), make([]float64, len(y))
	for i, label := range y {
		if label == higher {
			v[i] = 1
		}
		if lower == higher || label != lower && label != higher {
			return nil, nil, units{}, errors.New("the logistic loss needs a response with exactly two values")
		}
	}
	return l, v, units{scale: 1}, nil
}

func (logistic) mean(g float64) float64    { return 1 / (1 + math.Exp(-g)) }
func (logistic) link(mean float64) float64 { return math.Log(mean / (1 - mean)) }
func (logistic) floor(float64) float64     { return 0 }
func (logistic) dispersion() float64       { return 0.5 }

func (logistic) excess(v, g float64) float64 {
	return max((1-2*v)*g, 0) + math.Log1p(math.Exp(-math.Abs(g)))
}

func (l logistic) derivatives(v, g float64) (slope, curve float64) {
	odds := math.Exp(-math.Abs(g))
	wrong := odds / (1 + odds)
	curve = wrong / (1 + odds) / 2
	if sign := 1 - 2*v; sign*g > 0 {
		return sign * (1 - wrong) / 2, curve
	}
	return (1 - 2*v) * wrong / 2, curve
}

type poisson struct{}

func (p poisson) prepare(y []float64) (lossShape, []float64, units, error) {
	if slices.Min(y) < 0 || slices.Max(y) == 0 {
		return nil, nil, units{}, errors.New("the Poisson loss needs counts: none negative, and some above 0")
	}
	return p, slices.Clone(y), units{scale: 1}, nil
}

func (poisson) mean(g float64) float64    { return math.Exp(g) }
func (poisson) link(mean float64) float64 { return math.Log(mean) }
func (poisson) dispersion() float64       { return 0.5 }

func (poisson) floor(v float64) float64 {
	if v == 0 {
		return 0
	}
	return v - v*math.Log(v)
}

func (poisson) excess(v, g float64) float64 {
	if v == 0 {
		return math.Exp(g)
	}
	over := g - math.Log(v)
	return v * (math.Expm1(over) - over)
}

func (poisson) derivatives(v, g float64) (slope, curve float64) {
	rate := math.Exp(g)
	return (rate - v) / 2, rate / 2
}
