package kernel

import (
	"slices"

	"regpath/internal/expr"
)

// Loose is a term whose weights and free widths are parameters.
type Loose struct {
	term       Term
	Parameters []Parameter
}

// A Parameter is a number that can be tuned. The solver's type of that name explains the fields.
type Parameter struct {
	Start float64
	Width bool
	Term  int
}

// tuned marks a constant whose value is a parameter, or a term whose free width is.
type tuned struct {
	Term
	index int
}

// Loosen gives a weight to each term of a sum, and a width of its own to each kernel that follows the free one.
// The first term of an inner sum gets no weight, since the outer one serves.
func Loosen(t Term, width float64) *Loose {
	l := new(Loose)
	terms := Terms(t)
	for i, part := range terms {
		terms[i] = l.loosen(part, len(terms) > 1, Parameter{Start: width, Width: true, Term: i})
	}
	l.term = joinedOf(plus, terms)
	return l
}

// Terms returns the terms of a sum in a new slice, or t alone.
func Terms(t Term) []Term { return operands(t, plus) }

func operands(t Term, op connective) []Term {
	if j, ok := t.(joined); ok && j.op == op {
		return slices.Clone(j.terms)
	}
	return []Term{t}
}

func joinedOf(op connective, terms []Term) Term {
	if len(terms) == 1 {
		return terms[0]
	}
	return joined{op, terms}
}

func (l *Loose) mark(t Term, p Parameter) Term {
	l.Parameters = append(l.Parameters, p)
	return tuned{t, len(l.Parameters) - 1}
}

func (l *Loose) loosen(t Term, weighted bool, width Parameter) Term {
	if weighted {
		factors, weight := operands(t, times), constant(1)
		if given, ok := factors[0].(constant); ok {
			factors, weight = factors[1:], given
		}
		first := l.mark(weight, Parameter{Start: float64(weight), Term: width.Term})
		for i, factor := range factors {
			factors[i] = l.loosen(factor, false, width)
		}
		return joinedOf(times, slices.Insert(factors, 0, first))
	}
	switch t := t.(type) {
	case joined:
		terms := slices.Clone(t.terms)
		for i, part := range terms {
			terms[i] = l.loosen(part, t.op == plus && i > 0, width)
		}
		return joined{t.op, terms}
	case limited:
		return limited{l.loosen(t.Term, false, width), t.columns}
	}
	if withWidth(t, 1).String() != t.String() {
		return l.mark(t, width)
	}
	return t
}

// Fix returns the term with the parameters' values written in, but for the width at one index, which stays free.
func (l *Loose) Fix(values []float64, free int) Term {
	return rewrite(l.term, func(t Term) Term {
		p, ok := t.(tuned)
		switch {
		case !ok:
			return t
		case p.index == free:
			return p.Term
		case l.Parameters[p.index].Width:
			return withWidth(p.Term, values[p.index])
		default:
			return constant(values[p.index])
		}
	})
}

// withWidth returns t with the free width written in.
func withWidth(t Term, width float64) Term {
	return rewrite(t, func(t Term) Term {
		if c, ok := t.(call); ok && c.followsWidth() {
			return call{c.family, append(slices.Clip(c.args), expr.NewScanner(constant(width).String()).Expression())}
		}
		return t
	})
}

// rewrite returns t with each of its leaves changed, and with no factor of 1.
func rewrite(t Term, leaf func(Term) Term) Term {
	switch t := t.(type) {
	case joined:
		var terms []Term
		for i, part := range t.terms {
			if part = rewrite(part, leaf); t.op == plus || i > 0 || !isOne(part) {
				terms = append(terms, part)
			}
		}
		return joinedOf(t.op, terms)
	case limited:
		return limited{rewrite(t.Term, leaf), t.columns}
	case normalization:
		return normalization{rewrite(t.Term, leaf)}
	default:
		return leaf(t)
	}
}

func isOne(t Term) bool {
	c, ok := t.(constant)
	return ok && c == 1
}
