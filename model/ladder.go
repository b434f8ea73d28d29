package model

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"regpath/solver"
)

// A rung is a place on the ladder of widths, which is the same for all data so
// that solutions can be cached and shared. Rung 0 is width 1.
type rung int

const rungsPerDecade = 12

// width returns the rung's width, rounded to two digits.
func (r rung) width() float64 { return roundDigits(math.Pow(10, float64(r)/rungsPerDecade), 2) }

func roundDigits(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return rounded
}

func nearestRung(width float64) rung { return rung(math.Round(rungsPerDecade * math.Log10(width))) }

// widthAfter returns the width so many rungs up or down, within the range that can matter to the data.
func (d *Data) widthAfter(width float64, steps int) float64 {
	from := nearestRung(width)
	if ahead := from.width() - width; ahead*float64(steps) > 0 {
		from -= rung(steps / max(steps, -steps)) // a typed width: the nearest rung is already a step
	}
	middle := nearestRung(d.design.radius)
	return min(max(from+rung(steps), middle-6*rungsPerDecade), middle+3*rungsPerDecade).width()
}

// gammaStops returns the values of γ that the keys stop at: the grid, thinned
// where the fit hardly changes, and the selector's pick. They are the same in
// both directions, so a step back undoes a step.
func gammaStops(path []solver.Step, pick float64) []float64 {
	const (
		noticeable = 0.012
		longest    = 5 // grid points
	)
	stops := []float64{pick}
	scale := math.Sqrt(path[len(path)-1].TrainMSE)
	last := 0
	for i, step := range path {
		from := path[last]
		change := math.Abs(math.Log((1+step.DF)/(1+from.DF))) + math.Abs(math.Sqrt(step.TrainMSE)-math.Sqrt(from.TrainMSE))/scale
		if i == 0 || i == len(path)-1 || i-last == longest || change >= noticeable {
			stops, last = append(stops, step.Gamma), i
		}
	}
	slices.Sort(stops)
	return slices.Compact(stops)
}

// stopAfter returns the next stop above gamma, or below it, or gamma if there is none.
func stopAfter(stops []float64, gamma float64, up bool) float64 {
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

// decadeAfter returns the grid's value nearest to ten times gamma, or a tenth of it.
func decadeAfter(grid []float64, gamma float64, up bool) float64 {
	target := gamma / 10
	if up {
		target = max(gamma*10, grid[0])
	}
	nearest := nearestGamma(grid, target)
	if up != (nearest > gamma) {
		return gamma
	}
	return nearest
}

// nearestGamma returns the grid's value that is nearest to a target.
func nearestGamma(grid []float64, target float64) float64 {
	distance := func(gamma float64) float64 { return math.Abs(math.Log(gamma / target)) }
	return slices.MinFunc(grid, func(a, b float64) int { return cmp.Compare(distance(a), distance(b)) })
}
