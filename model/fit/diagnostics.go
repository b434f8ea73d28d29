package fit

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"regpath/model/data"
)

// This file looks in the residuals for what misleads the square loss.

// diagnose fills in the uneven noise and the outliers. A row is no outlier if the rows like it miss as widely.
// Uneven noise is told only of a fit that has a band to follow it.
func (d *Details) diagnose(banded bool) {
	const leastRows, sampleRows = 20, 4000
	rows := data.Spread(d.Data.Rows(), sampleRows)
	if len(d.Sorted) < max(min(d.Data.Rows(), quantileRows), leastRows) || d.Data.Response.TwoValued {
		return
	}
	residuals := make([]float64, len(d.Unseen))
	for i, r := range d.Data.Evened(d.Unseen) { // a row far from the others is missed widely, whatever its noise
		if residuals[i] = r; !math.IsNaN(d.Leverage[i]) {
			residuals[i] *= math.Sqrt(max(1-d.Leverage[i], 0))
		}
	}
	if d.Data.Weights == nil {
		if uneven := d.evenOut(residuals, rows); banded {
			d.Uneven = uneven
		}
	}
	// They do little harm to a close fit. Where most rows have one value, as rare counts do, the others are the signal.
	y := d.Data.Response
	if middle, spread := bulk(y.Values, rows); d.Step.LOOMSE > 0.05*y.Variance && spread > 0 && middle > y.Min {
		d.Outliers = outliers(residuals, rows)
	}
}

// A grouping puts each row in one of a few groups.
type grouping func(row int) int

// groupings returns those along which noise may change: stretches of the fit and of each input, and each input's gaps.
func (d *Details) groupings(rows []int) []grouping {
	all := []grouping{stretchesOf(d.Fitted, rows)}
	for _, input := range d.Data.Inputs[:min(len(d.Data.Inputs), mostGrouped)] {
		all = append(all, stretchesOf(input.Values, rows))
		if input.Gaps.Marked {
			all = append(all, func(row int) int {
				if input.IsGap(input.Values[row]) {
					return 1
				}
				return 0
			})
		}
	}
	return all
}

// mostGrouped is the most inputs along which the noise is looked at.
const mostGrouped = 100

// stretchesOf groups rows by their values, with about as many of some rows in each group.
func stretchesOf(values []float64, rows []int) grouping {
	const leastRows, mostGroups = 20, 6
	sorted, cuts := slices.Sorted(slices.Values(data.Pick(values, rows))), []float64(nil)
	groups := min(len(rows)/leastRows, mostGroups)
	for g := 1; g < groups && groups >= 3; g++ {
		cuts = append(cuts, sorted[g*len(rows)/groups])
	}
	return func(row int) int {
		g, _ := slices.BinarySearch(cuts, values[row])
		return g
	}
}

// evenOut divides residuals by their usual size in the grouping where that differs most surely, if it plainly does, and
// returns the ratio of the largest to the least, or 0. It takes an analysis of variance of the sizes' logarithms at some rows.
func (d *Details) evenOut(residuals []float64, rows []int) (ratio float64) {
	const plain, unlikely = 2.5, 1e-4
	_, deviation := bulk(residuals, rows)
	floor := deviation / 15 // which keeps a residual that is 0 by chance from counting for much
	logs := make([]float64, len(rows))
	for i, row := range rows {
		logs[i] = math.Log(math.Abs(residuals[row]) + floor)
	}
	var best grouping
	var sizes map[int]float64
	groupings := d.groupings(rows)
	least := unlikely / float64(len(groupings))
	for _, group := range groupings {
		means, chance := compareMeans(logs, func(i int) int { return group(rows[i]) })
		all := slices.Collect(maps.Values(means))
		if spread := math.Exp(floats.Max(all) - floats.Min(all)); spread > plain && chance < least {
			best, sizes, least, ratio = group, means, chance, spread
		}
	}
	for row := 0; row < len(residuals) && best != nil; row++ {
		residuals[row] /= math.Exp(sizes[best(row)])
	}
	return ratio
}

// compareMeans returns the mean of some values in each group, and the chance of their lying so far apart if the groups are alike.
func compareMeans(values []float64, group grouping) (means map[int]float64, chance float64) {
	groups := map[int][]float64{}
	for i, v := range values {
		groups[group(i)] = append(groups[group(i)], v)
	}
	means, within := map[int]float64{}, 0.0
	for _, g := range slices.Sorted(maps.Keys(groups)) {
		mean, variance := stat.PopMeanVariance(groups[g], nil)
		means[g], within = mean, within+variance*float64(len(groups[g]))
	}
	n, k := float64(len(values)), float64(len(groups))
	statistic := (n*stat.PopVariance(values, nil) - within) / (k - 1) / (within / (n - k))
	if !(statistic > 0 && statistic < math.Inf(1)) || k < 2 {
		return means, 1
	}
	return means, distuv.F{D1: k - 1, D2: n - k}.Survival(statistic)
}

// outliers counts the residuals that lie far beyond those at some rows, if they are few and make up most of the error.
func outliers(residuals []float64, rows []int) (count int) {
	const far = 6 // deviations
	middle, deviation := bulk(residuals, rows)
	var theirs, all float64
	for _, r := range residuals {
		all += r * r
		if math.Abs(r-middle) > far*deviation {
			theirs, count = theirs+r*r, count+1
		}
	}
	if count > len(residuals)/5 || !(theirs > all/2) {
		return 0
	}
	return count
}

// bulk returns the median of the values at some rows, and the deviation of a normal law with the same quartiles.
func bulk(values []float64, rows []int) (middle, deviation float64) {
	const quartiles = 1.349
	sorted, n := slices.Sorted(slices.Values(data.Pick(values, rows))), len(rows)
	return sorted[n/2], (sorted[3*n/4] - sorted[n/4]) / quartiles
}
