package datasets

import (
	"math"
	"math/rand/v2"
)

// curve is f plus normal noise, with x uniform from lo to hi.
func curve(f func(float64) float64, lo, hi, noise float64) generator {
	return generator{inputs: 1, noise: noise, law: fixed(uniform(lo, hi), func(x []float64) float64 { return f(x[0]) })}
}

func bump(x, centre, width float64) float64 {
	z := (x - centre) / width
	return math.Exp(-z * z / 2)
}

func demo(x float64) float64 {
	return 1.2*bump(x, 1.8, 1) - 1.1*bump(x, 4.5, 0.8) + 2*bump(x, 7, 0.8) + 0.05*x
}

func sine(x float64) float64 { return math.Sin(2 * math.Pi * x) }

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(x) / x
}

func runge(x float64) float64 { return 1 / (1 + 25*x*x) }

func step(x float64) float64 {
	if x < 0 {
		return 0
	}
	return 1
}

func chirp(x float64) float64 { return math.Sin(12 * math.Pi * x * x) }

// gap is a rising wave on [0, 10] with no inputs between 3.5 and 6.5.
func gap() generator {
	draw := func(r *rand.Rand, x []float64) {
		if x[0] = 7 * r.Float64(); x[0] > 3.5 {
			x[0] += 3
		}
	}
	return generator{inputs: 1, noise: 0.15, law: fixed(draw, func(x []float64) float64 { return math.Sin(1.5*x[0]) + 0.1*x[0] })}
}
