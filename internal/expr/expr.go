package expr

import (
	"fmt"
	"slices"
)

// Expr is a number, a column, or a function of one or two expressions. It is immutable.
// A condition is 1 where it holds, 0 where it does not, and NaN where a gap leaves that open.
type Expr struct {
	level  precedence
	text   string // the number, name or operator, as it is printed
	offset int    // of that in the text that was read

	value  float64
	timed  bool
	date   *date
	column *string
	// quoted is whether the column may be text instead, as it is unless it is bare or between backticks.
	quoted bool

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
	compared
	denied
	conjoined
	disjoined
)

// String returns the canonical text, which has no needless brackets.
func (e *Expr) String() string {
	switch {
	case e.level == denied:
		return e.text + " " + e.args[0].within(denied)
	case e.level == compared:
		return e.args[0].within(additive) + " " + e.text + " " + e.args[1].within(additive)
	case e.level >= additive:
		return e.args[0].within(e.level) + " " + e.text + " " + e.args[1].within(e.level-1)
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
func (e *Expr) Value() float64 { return e.At(0) }

// At returns the value at one row of an expression that reads at most one column.
func (e *Expr) At(x float64) float64 {
	switch {
	case e.column != nil:
		return x
	case e.unary != nil:
		return e.unary(e.args[0].At(x))
	case e.binary != nil:
		return e.binary(e.args[0].At(x), e.args[1].At(x))
	default:
		return e.value
	}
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
