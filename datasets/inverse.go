package datasets

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

// This file holds the inverse problems. In each the mean response is (Af)(s) = ∫ a(s, t) f(t) dt, at evenly spaced s.

// An Inverse is the operator and the unknown function that a synthetic set was made from.
type Inverse struct {
	// Operator is as --operator takes it, and the unknown function lives from From to To.
	Operator string
	From, To float64
	Solution func(t float64) float64
}

// mostInverseRows is as many as an operator takes.
const mostInverseRows = 30_000

const regularizationTools = "a classical test problem, as in Hansen's Regularization Tools"

// observing returns the set whose mean response is observed(s), for s from lo to hi.
func (p Inverse) observing(observed func(s float64) float64, lo, hi, noise float64) generator {
	g := curve(observed, lo, hi, noise)
	g.inverse = &p
	return g
}

// through returns Af for a smooth a(s, t), by Gauss's rule.
func (p Inverse) through(a func(s, t float64) float64) func(s float64) float64 {
	const points = 64
	return func(s float64) float64 {
		return quad.Fixed(func(t float64) float64 { return a(s, t) * p.Solution(t) }, p.From, p.To, points, quad.Legendre{}, 0)
	}
}

func peaks() generator {
	const blur, width = 0.08, 0.045
	twoPeaks := func(t, width float64) float64 { return bump(t, 0.37, width) + 0.75*bump(t, 0.63, width) }
	p := Inverse{"blur(0.08)", 0, 1, func(t float64) float64 { return twoPeaks(t, width) }}
	blurred := math.Hypot(width, blur)
	return p.observing(func(s float64) float64 { return width / blurred * twoPeaks(s, blurred) }, 0, 1, 0.002)
}

// decays is a mixture of exponentials. t is the logarithm of a lifetime.
func decays() generator {
	p := Inverse{"exp(-s/exp(t))", -4, 2, func(t float64) float64 { return bump(t, -2, 0.35) + 0.7*bump(t, 0.3, 0.35) }}
	return p.observing(p.through(func(s, t float64) float64 { return math.Exp(-s / math.Exp(t)) }), 0, 5, 0.001)
}

func noisyIntegral() generator {
	p := Inverse{"integral", 0, 1, func(t float64) float64 { return math.Cos(3*math.Pi*t) + 2*t }}
	return p.observing(func(s float64) float64 { return math.Sin(3*math.Pi*s)/(3*math.Pi) + s*s }, 0, 1, 0.02)
}

func shaw() generator {
	const operator = "((cos(s) + cos(t))*sin(pi*(sin(s) + sin(t)) + 1e-12)/(pi*(sin(s) + sin(t)) + 1e-12))^2"
	p := Inverse{operator, -math.Pi / 2, math.Pi / 2, func(t float64) float64 {
		return 2*math.Exp(-6*(t-0.8)*(t-0.8)) + math.Exp(-2*(t+0.5)*(t+0.5))
	}}
	a := func(s, t float64) float64 {
		return math.Pow((math.Cos(s)+math.Cos(t))*sinc(math.Pi*(math.Sin(s)+math.Sin(t))), 2)
	}
	return p.observing(p.through(a), p.From, p.To, 0.01)
}

func phillips() generator {
	p := Inverse{"(abs(s - t) < 3)*(1 + cos(pi*(s - t)/3))", -6, 6, func(t float64) float64 {
		return 1 + math.Cos(math.Pi*min(math.Abs(t), 3)/3)
	}}
	return p.observing(func(s float64) float64 {
		s = min(math.Abs(s), 6)
		return (6-s)*(1+math.Cos(math.Pi*s/3)/2) + 9/(2*math.Pi)*math.Sin(math.Pi*s/3)
	}, -6, 6, 0.05)
}

func deriv2() generator {
	p := Inverse{"s*t - min(s, t)", 0, 1, func(t float64) float64 { return t }}
	return p.observing(func(s float64) float64 { return (s*s*s - s) / 6 }, 0, 1, 0.0005)
}

func gravity() generator {
	const depth = 0.25
	p := Inverse{"0.25*(0.0625 + (s - t)^2)^-1.5", 0, 1, func(t float64) float64 { return math.Sin(math.Pi*t) + math.Sin(2*math.Pi*t)/2 }}
	return p.observing(p.through(func(s, t float64) float64 { return depth / math.Pow(math.Hypot(depth, s-t), 3) }), 0, 1, 0.05)
}

func baart() generator {
	p := Inverse{"exp(s*cos(t))", 0, math.Pi, math.Sin}
	return p.observing(p.through(func(s, t float64) float64 { return math.Exp(s * math.Cos(t)) }), 0, math.Pi/2, 0.005)
}
