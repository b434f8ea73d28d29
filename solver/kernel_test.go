package solver

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// inputsOf describes the columns of x as x1, x2, … in their own units.
func inputsOf(x *mat.Dense) []Input {
	_, d := x.Dims()
	inputs := make([]Input, d)
	for k := range inputs {
		column := mat.Col(nil, k, x)
		inputs[k] = Input{Name: fmt.Sprint("x", k+1), Unit: 1, Min: floats.Min(column), Max: floats.Max(column), Standardized: true}
	}
	return inputs
}

func withKernel(p Problem, formula string, width float64) Problem {
	p.Kernel = must(must(ParseFormula(formula)).Bind(inputsOf(p.X), width))
	return p
}
