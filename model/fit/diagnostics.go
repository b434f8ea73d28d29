package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"regpath/model/data"
)

// This file looks in the residuals for what misleads the square loss.

func (d *Details) copiesMSE() float64 {
	const manyRows = 50_000
	if rows := float64(d.Data.Rows()); rows > manyRows && d.Step.DF < rows/manyRows*500 { // no copy could lean on the others much
		return math.NaN()
	}
	copies := d.Data.Copies()
	if len(copies) == 0 {
		return math.NaN()
	}
	return d.Data.Mean(func(i int) float64 {
		r, n := d.LOOResidual[i], copies[i]
		if n > 1 {
			r = d.Residual[i] / max(1-float64(n)*d.Leverage[i], 1e-13)
		}
		return r * r
	})
}

// uneven compares the residuals' sizes in stretches of the rows: along the input if there is one, and otherwise along the fit.
// It takes an analysis of variance of their logarithms.
func (d *Details) uneven() float64 {
	const leastRows, plain, unlikely = 20, 2.5, 1e-4
	rows := data.Spread(d.Data.Rows(), quantileRows)
	groups := min(len(rows)/leastRows, 6)
	if groups < 3 || d.Data.Response.TwoValued || d.Data.Weights != nil || len(d.Sorted) < len(rows) {
		return 0
	}
	along, order := data.Pick(d.Fitted, rows), make([]int, len(rows))
	if len(d.Data.Inputs) == 1 {
		along = data.Pick(d.Data.Inputs[0].Values, rows)
	}
	floats.Argsort(along, order)
	floor := (d.Sorted[3*len(rows)/4] - d.Sorted[len(rows)/4]) / 20 // which keeps a residual that is 0 by chance from counting for much
	means, within := make([]float64, groups), 0.0
	for g := range means {
		var logs []float64
		for _, i := range order[g*len(rows)/groups : (g+1)*len(rows)/groups] {
			logs = append(logs, math.Log(math.Abs(d.LOOResidual[rows[i]])+floor))
		}
		means[g], within = stat.Mean(logs, nil), within+stat.Variance(logs, nil)/float64(groups)
	}
	statistic, ratio := float64(len(rows)/groups)*stat.Variance(means, nil)/within, math.Exp(slices.Max(means)-slices.Min(means))
	if ratio > plain && floor > 0 && (distuv.F{D1: float64(groups - 1), D2: float64(len(rows) - groups)}).Survival(statistic) < unlikely {
		return ratio
	}
	return 0
}

func (d *Details) outliers() (count int) {
	const far, quartiles = 6, 1.349 // in deviations
	evened := d.Data.Evened(d.LOOResidual)
	sorted := slices.DeleteFunc(data.Pick(evened, data.Spread(len(evened), quantileRows)), math.IsNaN)
	slices.Sort(sorted)
	n := len(sorted)
	if n < 20 || d.Data.Response.TwoValued {
		return 0
	}
	middle, reach := sorted[n/2], far*(sorted[3*n/4]-sorted[n/4])/quartiles
	var theirs, all float64
	for _, r := range evened {
		all += r * r
		if math.Abs(r-middle) > reach {
			theirs, count = theirs+r*r, count+1
		}
	}
	if rows := len(d.LOOResidual); count > rows/10 || !(theirs > all/2) || all < 0.05*float64(rows)*d.Data.Response.Variance {
		return 0
	}
	return count
}
