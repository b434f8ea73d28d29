package datasets

import "math"

// surface is three Gaussian bumps on the square [-2, 2]².
func surface() generator {
	mean := func(x []float64) float64 {
		hill := func(a, b, width float64) float64 { return bump(x[0], a, width) * bump(x[1], b, width) }
		return 1.5*hill(-0.9, 0.8, 0.6) + hill(1.1, 0.9, 0.45) - 1.2*hill(0.4, -0.8, 0.7)
	}
	return generator{inputs: 2, noise: 0.1, law: fixed(uniform(-2, 2), mean)}
}

// friedman is 10 sin(π x₁ x₂) + 20 (x₃ − ½)² + 10 x₄ + 5 x₅ on the unit cube of ten dimensions.
func friedman() generator {
	mean := func(x []float64) float64 {
		return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
	}
	return generator{inputs: 10, noise: 1, law: fixed(uniform(0, 1), mean)}
}
