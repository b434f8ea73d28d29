package fit

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// Round returns v to so many significant digits.
func Round(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return rounded
}

// coarseSteps is how many a coarse grid has to a decade.
const coarseSteps = 5

// coarseGrid returns round values of γ over a range, for a method that must work for each.
func coarseGrid(lo, hi float64) (gammas []float64) {
	for k := math.Round(coarseSteps * math.Log10(lo)); len(gammas) < 2 || gammas[len(gammas)-1] < hi/1.2; k++ {
		gammas = append(gammas, Round(math.Pow(10, k/coarseSteps), 2))
	}
	return gammas
}

// thinnedStops returns the values of γ that the keys stop at: the grid, thinned
// where the fit hardly changes, and the selector's pick. They are the same in
// both directions, so a step back undoes a step.
func thinnedStops(path []Step, pick float64) []float64 {
	const (
		noticeable = 0.012
		longest    = 5 // grid points
	)
	stops := []float64{pick}
	scale := math.Sqrt(path[len(path)-1].TrainMSE)
	last := 0
	for i, step := range path {
		from := path[last]
		change := math.Abs(math.Log((1 + step.DF) / (1 + from.DF)))
		if scale > 0 {
			change += math.Abs(math.Sqrt(step.TrainMSE)-math.Sqrt(from.TrainMSE)) / scale
		}
		if i == 0 || i == len(path)-1 || i-last == longest || change >= noticeable {
			stops, last = append(stops, step.Gamma), i
		}
	}
	slices.Sort(stops)
	return slices.Compact(stops)
}

// StopAfter returns the next stop above gamma, or below it, or gamma if there is none.
func StopAfter(stops []float64, gamma float64, up bool) float64 {
	i, on := slices.BinarySearch(stops, gamma)
	switch {
	case !up:
		i--
	case on:
		i++
	}
	if i < 0 || i >= len(stops) {
		return gamma
	}
	return stops[i]
}

// DecadeAfter returns the grid's value nearest to ten times gamma, or a tenth of it.
func DecadeAfter(grid []float64, gamma float64, up bool) float64 {
	target := gamma / 10
	if up {
		target = max(gamma*10, grid[0])
	}
	nearest := Nearest(grid, target)
	if up != (nearest > gamma) {
		return gamma
	}
	return nearest
}

// Nearest returns the grid's value that is nearest to a target, which may be 0.
func Nearest(grid []float64, target float64) float64 {
	target = min(max(target, grid[0]), grid[len(grid)-1])
	distance := func(gamma float64) float64 { return math.Abs(math.Log(gamma / target)) }
	return slices.MinFunc(grid, func(a, b float64) int { return cmp.Compare(distance(a), distance(b)) })
}
