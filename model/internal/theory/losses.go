package theory

import "math"

// The losses of a row whose margin is z = v·f, for v = ±1.

// Square returns (v − f)².
func Square(z float64) float64 { return (1 - z) * (1 - z) }

// Hinge returns max(1 − z, 0).
func Hinge(z float64) float64 { return max(1-z, 0) }

// Logistic returns log(1 + exp(−z)).
func Logistic(z float64) float64 { return max(-z, 0) + math.Log1p(math.Exp(-math.Abs(z))) }

// Mistake returns 1 unless the sign of f is right.
func Mistake(z float64) float64 {
	if z > 0 {
		return 0
	}
	return 1
}
