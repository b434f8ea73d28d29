package solver

import "regpath/solver/internal/kernel"

// Family describes a kind of kernel that a [Formula] can name.
type Family = kernel.Family

// Families returns every family, the default first, in a new slice.
func Families() []Family { return kernel.Families() }

// Traits are what may be assumed of a [Formula]'s kernel.
type Traits = kernel.Traits

// Input describes one column of a problem's X. Several may share a Name: they are the indicators of one column of text.
//
// The column's own value is Centre + Unit·x, for the x in X. Min and Max are the range of those values over the
// training rows, and Time is whether they are seconds since 1970. Zone is the clock by which dates and seasons are then
// told, and is UTC if it is left out. Standardized is whether the column was scaled, and so may be scaled otherwise.
type Input = kernel.Input
