package expr

import (
	"fmt"
	"slices"
)

// Expr is an arithmetic expression: a number, a column, or a function of one or
// two expressions. It is immutable.
type Expr struct {
	level precedence
	text  string // the number, name or operator, as it is printed

	value  float64
	timed  bool
	column *string

	unary  func(float64) float64
	binary func(a, b float64) float64
	args   []*Expr
}

// precedence is how loosely an expression holds together.
type precedence int

const (
	whole precedence = iota // a number, a column or a call
	raised
	negated
	multiplicative
	additive
)

// String returns the canonical text, which has no needless brackets.
func (e *Expr) String() string {
	switch {
	case e.level == additive:
		return e.args[0].within(additive) + " " + e.text + " " + e.args[1].within(multiplicative)
	case e.level == multiplicative:
		return e.args[0].within(multiplicative) + e.text + e.args[1].within(negated)
	case e.level == negated:
		return e.text + e.args[0].within(negated)
	case e.level == raised:
		return e.args[0].within(whole) + e.text + e.args[1].within(negated)
	case len(e.args) == 2:
		return fmt.Sprintf("%s(%v, %v)", e.text, e.args[0], e.args[1])
	case len(e.args) == 1:
		return fmt.Sprintf("%s(%v)", e.text, e.args[0])
	default:
		return e.text
	}
}

// within returns e's text, bracketed if it is looser than level.
func (e *Expr) within(level precedence) string {
	if e.level > level {
		return "(" + e.String() + ")"
	}
	return e.String()
}

// Timed reports whether e holds a duration.
func (e *Expr) Timed() bool { return e.timed || slices.ContainsFunc(e.args, (*Expr).Timed) }

// Columns returns the names of the columns that e reads, each once.
func (e *Expr) Columns() []string {
	if e.column != nil {
		return []string{*e.column}
	}
	var names []string
	for _, arg := range e.args {
		for _, name := range arg.Columns() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Value returns the value of an expression that reads no columns.
func (e *Expr) Value() float64 {
	var value [1]float64
	e.Evaluate(value[:], nil)
	return value[0]
}

// Evaluate sets dst to the value at each of some rows, given each column at them.
func (e *Expr) Evaluate(dst []float64, column func(name string) []float64) {
	switch {
	case e.column != nil:
		copy(dst, column(*e.column))
	case e.unary != nil:
		e.args[0].Evaluate(dst, column)
		for i, v := range dst {
			dst[i] = e.unary(v)
		}
	case e.binary != nil:
		e.args[0].Evaluate(dst, column)
		right := make([]float64, len(dst))
		e.args[1].Evaluate(right, column)
		for i, v := range dst {
			dst[i] = e.binary(v, right[i])
		}
	default:
		for i := range dst {
			dst[i] = e.value
		}
	}
}
