package solver

import "regpath/solver/internal/kernel"

// Family describes a kind of kernel that a [Formula] can name.
type Family = kernel.Family

// Families returns every family, the default first, in a new slice.
func Families() []Family { return kernel.Families() }

// Traits are what may be assumed of a [Formula]'s kernel.
type Traits = kernel.Traits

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
