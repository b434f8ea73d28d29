package datasets

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"regpath/internal/expr"
)

const (
	usualFormula = "x*sin(4*pi*x)"
	maxFormula   = 500 // bytes
)

// formula is the set whose truth the user writes, as an expression of x on [0, 1].
func formula() generator { return generator{inputs: 1, noise: 0.1, written: true} }

var namedArgument = regexp.MustCompile(`(?i)^\s*(rows|noise|seed)\s*=`)

// cutFormula parts the expression from the named arguments, at the first comma outside brackets.
func cutFormula(args string) (text, rest string) {
	if strings.TrimSpace(args) == "" || namedArgument.MatchString(args) {
		return usualFormula, args
	}
	depth := 0
	for i, r := range args {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ',' && depth == 0:
			return strings.TrimSpace(args[:i]), args[i+1:]
		}
	}
	return strings.TrimSpace(args), ""
}

// writtenLaw refuses an expression that has no usable value somewhere inside the range.
func writtenLaw(text string) (law, error) {
	const steps = 1000
	if len(text) > maxFormula {
		return law{}, fmt.Errorf("the expression is longer than %d bytes", maxFormula)
	}
	e, err := expr.Bind(text, func(name string) (expr.Column, error) {
		if name != "x" {
			return expr.Column{}, fmt.Errorf("there is no %q; the only variable is x", name)
		}
		return expr.Column{Name: name}, nil
	})
	if err != nil {
		return law{}, err
	}
	for i := 1; i < steps; i++ {
		if x := float64(i) / steps; !isUsable(e.At(x)) {
			return law{}, unusableAt(x)
		}
	}
	return law{uniform(0, 1), func(x []float64) float64 { return e.At(x[0]) }}, nil
}

func isUsable(y float64) bool { return math.Abs(y) < 1e150 }

func unusableAt(x float64) error {
	return fmt.Errorf("the expression is not finite at x = %g, or too large; it must have a value at every x from 0 to 1", x)
}
