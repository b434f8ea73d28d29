package expr

import "math"

var operators = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b },
	"-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b },
	"/": func(a, b float64) float64 { return a / b },
}

var ofOne = map[string]func(float64) float64{
	"abs": math.Abs, "sign": sign, "floor": math.Floor, "ceil": math.Ceil, "sqrt": math.Sqrt,
	"exp": math.Exp, "log": math.Log, "log2": math.Log2, "log10": math.Log10,
	"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
	"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
}

var ofTwo = map[string]func(a, b float64) float64{"min": math.Min, "max": math.Max, "pow": math.Pow}

func negate(v float64) float64 { return -v }

func sign(v float64) float64 {
	if v == 0 || math.IsNaN(v) {
		return v
	}
	return math.Copysign(1, v)
}
