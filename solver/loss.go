package solver

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Loss is a smooth, convex V(v, g) to take the place of (v − g)², where g = f + b. [Basis.Newton] minimizes it.
type Loss interface {
	// Prepare checks a response. It returns the loss and the response in working units, one of which is scale of the response's.
	Prepare(y []float64) (working Loss, v []float64, scale float64, err error)
	// Mean returns the response that is expected at g: g itself, the higher value's probability, or the rate. Link is its inverse.
	Mean(g float64) float64
	Link(mean float64) float64
	// Floor returns the least V at a response. Deviance returns the excess over that, and twice the excess for a likelihood.
	Floor(v float64) float64
	Deviance(v, g float64) float64
	// Derivatives returns half of V's first and second by g.
	Derivatives(v, g float64) (slope, curve float64)
	Noise() Noise
}

// Noise says what a loss takes the noise to be.
type Noise uint8

// The kinds of noise.
const (
	// Additive noise is of a size that must be estimated. V depends on v − g alone.
	Additive Noise = iota
	// Likelihood is noise of which V is the negative log likelihood.
	Likelihood
	// QuasiLikelihood is the same, but the responses may vary more than that says.
	QuasiLikelihood
	// Proportional is the same, but they may vary less too.
	Proportional
)

// variance is the s² at which V/(2s²) is a negative log likelihood, or 1 if that is not known.
func (n Noise) variance() float64 {
	if n == Additive {
		return 1
	}
	return 0.5
}

// Square returns (v − g)², for a [Lasso]. Under a kernel's norm it needs only a [Spectrum].
func Square() Loss { return unbent{huber(math.Inf(1))} }

// Huber returns the loss that is r² up to |r| = δ, and 2δ|r| − δ² beyond.
func Huber(delta float64) Loss { return huber(delta) }

// Logistic returns log(1 + exp(−v·g)), with v = −1 for the lower of the response's two values and +1 for the higher.
func Logistic() Loss { return logistic{} }

// Poisson returns exp(g) − v·g.
func Poisson() Loss { return poisson{} }

type huber float64

func (h huber) Prepare(y []float64) (Loss, []float64, float64, error) {
	if !(h > 0 && finite(float64(h))) {
		return nil, nil, 0, fmt.Errorf("the δ of Huber's loss must be a finite number above 0, not %g", float64(h))
	}
	scale := math.Ldexp(1, math.Ilogb(max(-slices.Min(y), slices.Max(y), 0x1p-1000)))
	v := make([]float64, len(y))
	for i := range v {
		v[i] = y[i] / scale
	}
	return h / huber(scale), v, scale, nil
}

func (huber) Mean(g float64) float64    { return g }
func (huber) Link(mean float64) float64 { return mean }
func (huber) Floor(float64) float64     { return 0 }
func (huber) Noise() Noise              { return Additive }

func (h huber) Deviance(v, g float64) float64 {
	size := math.Abs(v - g)
	within := min(size, float64(h))
	return within * (2*size - within)
}

func (h huber) Derivatives(v, g float64) (slope, curve float64) {
	const trace = 1e-3 // of a curve where there is none, so that every step is defined
	if size := math.Abs(g - v); size > float64(h) {
		return math.Copysign(float64(h), g-v), trace * float64(h) / size
	}
	return g - v, 1
}

// unbent is Huber's loss with no δ.
type unbent struct{ huber }

func (u unbent) Prepare(y []float64) (Loss, []float64, float64, error) {
	_, v, scale, err := huber(1).Prepare(y)
	return u, v, scale, err
}

type logistic struct{}

func (l logistic) Prepare(y []float64) (Loss, []float64, float64, error) {
	lower, higher, v := slices.Min(y), slices.Max(y), make([]float64, len(y))
	for i, label := range y {
		if label == higher {
			v[i] = 1
		}
		if lower == higher || label != lower && label != higher {
			return nil, nil, 0, errors.New("the logistic loss needs a response with exactly two values")
		}
	}
	return l, v, 1, nil
}

func (logistic) Mean(g float64) float64    { return 1 / (1 + math.Exp(-g)) }
func (logistic) Link(mean float64) float64 { return math.Log(mean / (1 - mean)) }
func (logistic) Floor(float64) float64     { return 0 }
func (logistic) Noise() Noise              { return Likelihood }

func (logistic) Deviance(v, g float64) float64 {
	return 2 * (max((1-2*v)*g, 0) + math.Log1p(math.Exp(-math.Abs(g))))
}

func (logistic) Derivatives(v, g float64) (slope, curve float64) {
	odds := math.Exp(-math.Abs(g))
	wrong := odds / (1 + odds)
	curve = wrong / (1 + odds) / 2
	if sign := 1 - 2*v; sign*g > 0 {
		return sign * (1 - wrong) / 2, curve
	}
	return (1 - 2*v) * wrong / 2, curve
}

type poisson struct{}

func (p poisson) Prepare(y []float64) (Loss, []float64, float64, error) {
	if slices.Min(y) < 0 || slices.Max(y) == 0 {
		return nil, nil, 0, errors.New("the Poisson loss needs counts: none negative, and some above 0")
	}
	return p, slices.Clone(y), 1, nil
}

func (poisson) Mean(g float64) float64    { return math.Exp(g) }
func (poisson) Link(mean float64) float64 { return math.Log(mean) }
func (poisson) Noise() Noise              { return QuasiLikelihood }

func (poisson) Floor(v float64) float64 {
	if v == 0 {
		return 0
	}
	return v - v*math.Log(v)
}

func (poisson) Deviance(v, g float64) float64 {
	if v == 0 {
		return 2 * math.Exp(g)
	}
	over := g - math.Log(v)
	return 2 * v * (math.Expm1(over) - over)
}

func (poisson) Derivatives(v, g float64) (slope, curve float64) {
	rate := math.Exp(g)
	return (rate - v) / 2, rate / 2
}
