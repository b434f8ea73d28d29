package kernel

import (
	"slices"

	"regpath/internal/expr"
)

// Traits are what may be assumed of a kernel.
type Traits struct {
	// Stationary is whether it depends only on the difference between two points.
	Stationary bool
	// Length is whether it is a single term whose free width is a length along the inputs.
	Length bool
	// Linear is whether it is x·x′ over all the inputs.
	Linear bool
	// Tied is whether it suits only certain inputs, by their names, units or number.
	Tied bool
	// Native is whether it reads any input in that input's own units, however that is scaled.
	Native bool
	// Rough is whether a term has corners, as Laplace has, so that its slope at a point has no finite deviation.
	Rough bool
	// Jumps is whether a term's features jump, as a condition does. Calendar is whether they come round with the calendar.
	Jumps, Calendar bool
	// Markov is whether one of its terms has a recursion.
	Markov bool
}

// ofDistance are the traits of most kernels with a width.
var ofDistance = Traits{Stationary: true, Length: true}

func (c call) traits() Traits {
	t := c.family.traits
	t.Length = t.Length && c.followsWidth()
	t.Jumps, t.Calendar = slices.ContainsFunc(c.args, (*expr.Expr).Jumps), slices.ContainsFunc(c.args, (*expr.Expr).Recurs)
	if c.family.order != nil {
		nu := c.family.order(c.args)
		t.Rough, t.Markov = nu <= 1, nu == 0.5 || nu == 1.5 || nu == 2.5
	}
	return t
}

func (j joined) traits() Traits {
	all, kernels := Traits{Stationary: true}, 0
	for _, term := range j.terms {
		t := term.traits()
		all.Stationary, all.Tied, all.Native = all.Stationary && t.Stationary, all.Tied || t.Tied, all.Native || t.Native
		all.Rough, all.Markov = all.Rough || t.Rough, all.Markov || t.Markov
		all.Jumps, all.Calendar = all.Jumps || t.Jumps, all.Calendar || t.Calendar
		if _, weight := term.(constant); !weight {
			kernels++
		}
	}
	all.Markov = all.Markov && (j.op == plus || kernels == 1)
	return all
}

func (l limited) traits() Traits {
	t := l.Term.traits()
	t.Linear, t.Tied = false, true
	return t
}

func (n normalization) traits() Traits {
	t := n.Term.traits()
	t.Linear, t.Markov = false, false
	return t
}

func (constant) traits() Traits { return Traits{Stationary: true} }

// Periods returns those of a term's periodic kernels.
func Periods(t Term) (periods []float64) {
	rewrite(t, func(leaf Term) Term {
		if c, ok := leaf.(call); ok && c.family.Name == periodicFamily.Name {
			periods = append(periods, c.args[0].Value())
		}
		return leaf
	})
	return periods
}

// TraitsOf returns the traits of a term's kernel.
func TraitsOf(t Term) Traits { return t.traits() }
