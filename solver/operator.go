package solver

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/internal/expr"
	"regpath/solver/internal/integral"
)

// An Operator A says how data comes from an unknown function f: (Af)(s) = ∫ a(s, t) f(t) dt.
// Its text is a(s, t) as arithmetic on s and t, or blur(SD), integral or matrix. The zero Operator is none.
type Operator struct{ text string }

const (
	blurName, integralName, matrixName = "blur", "integral", "matrix"
	// mostOperatorBytes bounds the work for one value of a(s, t).
	mostOperatorBytes = 400
)

// ParseOperator reads an operator.
func ParseOperator(text string) (Operator, error) {
	if len(text) > mostOperatorBytes {
		return Operator{}, fmt.Errorf("an operator may take up to %d bytes", mostOperatorBytes)
	}
	text = strings.TrimSpace(text)
	if name := strings.ToLower(text); name == integralName || name == matrixName {
		return Operator{name}, nil
	}
	_, err := integrandOf(text)
	return Operator{text}, err
}

// String returns the operator's text, which is empty for none.
func (o Operator) String() string { return o.text }

// Matrix reports whether the inputs are the rows of A themselves, so that f has a value for each input and Af is a plain sum.
func (o Operator) Matrix() bool { return o.text == matrixName }

// KeepsAxis reports whether s and t are the same quantity, as under a blur or an integral.
func (o Operator) KeepsAxis() bool {
	return o.text == integralName || strings.HasPrefix(strings.ToLower(o.text), blurName)
}

// An integrand gives a(s, ·).
type integrand func(s float64) integral.Integrand

// integrandOf returns that of any operator but a matrix.
func integrandOf(text string) (integrand, error) {
	if text == integralName {
		text = "t < s"
	}
	if rest, isBlur := strings.CutPrefix(strings.ToLower(text), blurName); isBlur {
		return blurOf(rest)
	}
	a, err := expr.Bind(text, func(name string) (expr.Column, error) {
		if !slices.Contains([]string{"s", "t"}, name) {
			return expr.Column{}, fmt.Errorf("%q is neither s nor t; write arithmetic on those two, or blur(SD), integral or matrix", name)
		}
		return expr.Column{Name: name}, nil
	})
	if err != nil {
		return nil, err
	}
	return func(s float64) integral.Integrand {
		return func(dst, t []float64) {
			columns := map[string][]float64{"s": slices.Repeat([]float64{s}, len(t)), "t": t}
			a.Evaluate(dst, func(name string) []float64 { return columns[name] })
		}
	}, nil
}

// blurOf returns the Gaussian of area 1 whose deviation stands in brackets.
func blurOf(argument string) (integrand, error) {
	argument = strings.TrimSpace(argument)
	e, err := expr.Parse(argument)
	bracketed := strings.HasPrefix(argument, "(") && strings.IndexByte(argument, ')') == len(argument)-1
	if err != nil || !bracketed || len(e.Columns()) > 0 || !(e.Value() > 0 && finite(e.Value())) {
		return nil, errors.New("give the blur a deviation above 0 and nothing else, as in blur(0.05)")
	}
	sd := e.Value()
	return func(s float64) integral.Integrand {
		return func(dst, t []float64) {
			for i := range dst {
				z := (s - t[i]) / sd
				dst[i] = math.Exp(-z*z/2) / (sd * math.Sqrt(2*math.Pi))
			}
		}
	}, nil
}

// A Domain is the stretch of t on which the unknown function lives.
type Domain struct{ Min, Max float64 }

// Check refuses a domain that is empty, or that cannot be computed with.
func (d Domain) Check() error {
	switch {
	case !(d.Min < d.Max):
		return errors.New("the domain is empty: its start must lie below its end")
	case !finite(d.Max-d.Min) || !d.grid(mostCells).Resolvable():
		return errors.New("the domain is too long, or too short for its distance from 0, to be computed with")
	}
	return nil
}

func (d Domain) grid(cells int) integral.Grid {
	return integral.Grid{Min: d.Min, Max: d.Max, Cells: cells}
}

// Interpolate returns a solution at t, given its values at four or more nodes that lie evenly over the domain, ends included.
func (d Domain) Interpolate(values []float64, t float64) float64 {
	return d.grid(len(values)-1).Interpolate(values, t)
}
