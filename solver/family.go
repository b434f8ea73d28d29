package solver

import "regpath/solver/internal/kernel"

// Family describes a kind of kernel that a [Formula] can name.
type Family struct {
	Name string
	// Example is a formula that binds to one standardized input named x.
	Example string
	// Definition is K(x, x′) in one short line, with r the distance and σ the width.
	Definition string
	// About says in one sentence what its fits are like.
	About string
}

// Families returns every family, the default first, in a new slice.
func Families() []Family {
	var all []Family
	for _, f := range kernel.Families() {
		all = append(all, Family(f))
	}
	return all
}

// Traits are what may be assumed of a [Formula]'s kernel.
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
	// Markov is whether one of its terms has a [Recursion].
	Markov bool
}

// Input describes one column of a problem's X. Several may share a name: they are
// the indicators of one column of text.
type Input struct {
	Name string
	// Centre and Unit give the column's own value, Centre + Unit·x, for the x in X.
	Centre, Unit float64
	// Min and Max are the range of its own values over the training rows.
	Min, Max float64
	// Time is whether those values are seconds since 1970.
	Time bool
	// Standardized is whether the column was scaled, and so may be scaled otherwise.
	Standardized bool
}

func describe(inputs []Input) []kernel.Input {
	described := make([]kernel.Input, len(inputs))
	for k, in := range inputs {
		described[k] = kernel.Input(in)
	}
	return described
}
