package analysis

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"regpath/model/fit"
)

// Excess returns by how much another fit's principal error on rows that are left out exceeds this one's, and the standard
// error of that, from the differences row by row. The fits must be measured alike. Both are NaN until every row has been visited.
func (s *State) Excess(other *State) (excess, se float64) {
	own, theirs := s.Details(), other.Details()
	if !own.Whole || !theirs.Whole || own.Data != theirs.Data {
		return math.NaN(), math.NaN()
	}
	measure, d := s.Traits.Measures[0], own.Data
	loss := func(rows *fit.Details, i int) float64 {
		if measure != fit.ErrorRate {
			return rows.Deviance[i] * rows.Deviance[i]
		}
		if d.Response.ClassOf(rows.Predicted[i]) != d.Response.ClassOf(d.Response.Values[i]) {
			return 1
		}
		return 0
	}
	differences := make([]float64, d.Rows())
	for i := range differences {
		differences[i] = d.Weight(i) * (loss(theirs, i) - loss(own, i))
	}
	excess, deviation := stat.MeanStdDev(differences, nil)
	se = stat.StdErr(deviation, float64(len(differences)))
	const rounding = 1e-6 // of the error, which two solves of one problem may differ by
	if math.Abs(excess)+se < rounding*d.Mean(func(i int) float64 { return loss(own, i) }) {
		return 0, 0
	}
	if measure != fit.RMSE {
		return excess, se
	}
	roots := math.Sqrt(s.LOOMSE) + math.Sqrt(other.LOOMSE) // a² − b² = (a − b)(a + b)
	return excess / roots, se / roots
}
