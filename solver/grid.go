package solver

import (
	"math"
	"strconv"
)

const gridPerDecade = 10

// gridPoint returns a γ of the standard grid, whose point 0 is 1. The points are
// the R10 preferred numbers: evenly spaced in the logarithm to within 1%, and
// short to write.
func gridPoint(index int) float64 {
	mantissas := [gridPerDecade]string{"1", "1.25", "1.6", "2", "2.5", "3.15", "4", "5", "6.3", "8"}
	decade := int(math.Floor(float64(index) / gridPerDecade))
	// The only possible error is overflow, for which the value is +Inf.
	gamma, _ := strconv.ParseFloat(mantissas[index-decade*gridPerDecade]+"e"+strconv.Itoa(decade), 64)
	return gamma
}

// gridBelow returns the index of the last point that is at most gamma > 0.
func gridBelow(gamma float64) int {
	index := int(math.Round(gridPerDecade * math.Log10(gamma)))
	if gridPoint(index) > gamma {
		index--
	}
	return index
}
