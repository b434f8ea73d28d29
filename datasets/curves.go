package datasets

import "math"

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
	inputs := independent(func(share float64) float64 {
		x := 7 * share
		if x > 3.5 {
			x += 3
		}
		return x
	})
	return generator{inputs: 1, noise: 0.15, law: fixed(inputs, func(x []float64) float64 { return math.Sin(1.5*x[0]) + 0.1*x[0] })}
}
