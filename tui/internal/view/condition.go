package view

import (
	"math"

	"regpath/model/fit"
	"regpath/tui/internal/text"
)

// greatestCondition is the greatest ratio of eigenvalues that is known to two digits. Rounding moves each eigenvalue by
// about 10⁻¹⁶ of the first, so beyond this the digits of the last depend on the order of the work.
const greatestCondition = 1e12

// eigenvalueRatio spells a condition number, or a bound on one that is lost in rounding.
func eigenvalueRatio(first, last float64) string { return ratioUpTo(first/last, greatestCondition) }

// singularValueRatio is the same for singular values, which are the roots of eigenvalues.
func singularValueRatio(first, last float64) string {
	return ratioUpTo(first/last, math.Sqrt(greatestCondition))
}

func ratioUpTo(ratio, most float64) string {
	if ratio > most {
		return "> " + text.Exponent(most, 1)
	}
	return text.Short(fit.Round(ratio, 2))
}
