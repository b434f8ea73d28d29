package expr

import (
	"math"
)

var operators = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b },
	"-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b },
	"/": func(a, b float64) float64 { return a / b },

	"<":  comparison(func(a, b float64) bool { return a < b }),
	"<=": comparison(func(a, b float64) bool { return a <= b }),
	">":  comparison(func(a, b float64) bool { return a > b }),
	">=": comparison(func(a, b float64) bool { return a >= b }),
	"==": comparison(func(a, b float64) bool { return a == b }),
	"!=": comparison(func(a, b float64) bool { return a != b }),

	and: both,
	or:  func(a, b float64) float64 { return deny(both(deny(a), deny(b))) },
}

var ofOne = map[string]func(float64) float64{
	"abs": math.Abs, "sign": sign, "floor": math.Floor, "ceil": math.Ceil, "sqrt": math.Sqrt,
	"exp": math.Exp, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
	missing: func(v float64) float64 { return truth(math.IsNaN(v)) },
}

var ofTwo = map[string]func(a, b float64) float64{"min": math.Min, "max": math.Max, "pow": power}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func comparison(holds func(a, b float64) bool) func(a, b float64) float64 {
	return func(a, b float64) float64 {
		if math.IsNaN(a) || math.IsNaN(b) {
			return math.NaN()
		}
		return truth(holds(a, b))
	}
}

// both is false if either is, even beside a gap.
func both(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return math.Abs(sign(a) * sign(b))
}

func deny(v float64) float64 { return 1 - math.Abs(sign(v)) }

// power keeps a gap, which [math.Pow] loses in NaN^0 and 1^NaN.
func power(a, b float64) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.NaN()
	}
	return math.Pow(a, b)
}

func negate(v float64) float64 { return -v }

func sign(v float64) float64 {
	if v == 0 || math.IsNaN(v) {
		return v
	}
	return math.Copysign(1, v)
}
