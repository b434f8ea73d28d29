package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

const (
	worstRows    = 40
	quantileRows = 20_000
)

// Details is a fit row by row. What does not apply to its method is NaN.
type Details struct {
	// Data holds the rows that are listed. Whole is whether the rest is worked out from all of them, or from a sample.
	Data  *data.Data
	Whole bool
	solver.Rows
	// Step holds the errors that the rows give.
	Step Step
	// Predicted is what the fit would give for each row, had it not seen it.
	Predicted []float64
	// Worst lists the rows with the largest LOO residuals, the largest first.
	Worst []int
	// Sorted holds the finite LOO residuals, rising. Of very many it holds a sample.
	Sorted []float64
	// Correlation is that of each residual with its neighbour's: along the input
	// if there is one, and otherwise in the file. It is NaN for a sample.
	Correlation float64
	// CopiesMSE is the error on rows left out with all their copies, or NaN unless copies are a feature of the data.
	CopiesMSE float64
	// Outliers counts the rows that lie far beyond the rest, if they are few and make up most of the error.
	Outliers int
	// Uneven is how many times the noise in one stretch of the rows exceeds that in another, or 0 unless that is plain to see.
	Uneven float64
}

// Correlated reports whether neighbouring residuals are alike enough, or unlike enough, to mislead leave-one-out.
func (d *Details) Correlated() bool {
	rows := float64(d.Data.Rows())
	limit, own := max(0.25, 3/math.Sqrt(rows)), 0.0
	if len(d.Data.Inputs) == 1 { // taking the slow part out of noise leaves it alternating
		own = min(1.5*d.Step.DF/rows, 1)
	}
	return d.Correlation > limit || d.Correlation < -limit-own
}

// Details takes a pass over every row. It works out only those errors that the fit lacks.
func (p *Path) Details(ctx context.Context, f Fit, report jobs.Reporter) (*Details, error) {
	rows, err := p.route.rows(ctx, &f, report)
	if err != nil {
		return nil, err
	}
	return newDetails(p.Data, f, rows, true), nil
}

// Sampled returns a fit at a few fixed rows, in time that does not grow with the rest. It is nil for a [solver.Network].
func (p *Path) Sampled(f Fit) *Details {
	if f.Network != nil {
		return nil
	}
	_, sample := p.Data.Sample()
	return newDetails(sample, f, p.SampledRows(f), sample == p.Data)
}

// SampledRows returns the values that those details are made from.
func (p *Path) SampledRows(f Fit) solver.Rows {
	rows, sample := p.Data.Sample()
	switch {
	case f.Classes != nil:
		each := make([]solver.Rows, len(f.Classes))
		for k, class := range f.Classes {
			each[k] = class.RowsAt(rows)
		}
		return winners(each, sample.Response.Values)
	case f.Spectral != nil:
		return f.Spectral.RowsAt(rows)
	default:
		return f.sample
	}
}

func newDetails(listed *data.Data, f Fit, rows solver.Rows, whole bool) *Details {
	loo := rows.LOOResidual
	d := &Details{
		Data: listed, Whole: whole, Rows: rows, Step: f.Step, Correlation: math.NaN(), CopiesMSE: math.NaN(),
		Predicted: floats.SubTo(make([]float64, len(loo)), listed.Response.Values, loo),
		Worst:     Largest(loo, worstRows),
		Sorted:    data.Pick(loo, data.Spread(len(loo), quantileRows)),
	}
	d.Sorted = slices.DeleteFunc(d.Sorted, func(r float64) bool { return math.IsNaN(r) || math.IsInf(r, 0) })
	slices.Sort(d.Sorted)
	if f.Link() == LogOdds {
		for i, y := range listed.Response.Values {
			d.Predicted[i] = y - loo[i]*(listed.Response.Max-listed.Response.Min)
		}
	}
	if math.IsNaN(f.LOOErrorRate) {
		d.Step.LOOErrorRate = listed.ErrorRate(d.Predicted)
	}
	if !whole || f.Classes != nil || f.Smooth != nil {
		return d
	}

	// What a fit leaves of noise-free data is smooth, and says nothing about noise.
	if len(loo) > 3 && floats.Dot(loo, loo)/float64(len(loo)) > 1e-8*listed.Response.Variance {
		r := floats.ScaleTo(make([]float64, len(loo)), 1/math.Sqrt(listed.Response.Variance), listed.InOrder(listed.Evened(rows.Residual)))
		d.Correlation, d.Outliers = stat.Correlation(r[1:], r[:len(r)-1], nil), d.outliers()
		d.Uneven = d.uneven()
	}
	d.CopiesMSE = d.copiesMSE()
	return d
}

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
		if all += r * r; math.Abs(r-middle) > reach {
			theirs, count = theirs+r*r, count+1
		}
	}
	if rows := len(d.LOOResidual); count > rows/10 || !(theirs > all/2) || all < 0.05*float64(rows)*d.Data.Response.Variance {
		return 0
	}
	return count
}

// Thinned returns the details at no more than n rows, and the worst.
func (d Details) Thinned(n int) *Details {
	if d.Data.Rows() <= n {
		return &d
	}
	rows := append(data.Spread(d.Data.Rows(), n), d.Worst...)
	slices.Sort(rows)
	rows = slices.Compact(rows)
	d.Data = d.Data.Subset(rows)
	for _, values := range []*[]float64{&d.Fitted, &d.SD, &d.Residual, &d.LOOResidual, &d.Leverage, &d.Predicted} {
		*values = data.Pick(*values, rows)
	}
	d.Worst = Largest(d.LOOResidual, worstRows)
	return &d
}

// Largest returns the indices of the n values that are greatest in size, the greatest first.
func Largest(values []float64, n int) []int {
	top := make([]int, 0, n+1)
	for i, v := range values {
		if math.IsNaN(v) || len(top) == n && math.Abs(v) <= math.Abs(values[top[n-1]]) {
			continue
		}
		at, _ := slices.BinarySearchFunc(top, v, func(j int, v float64) int { return cmp.Or(cmp.Compare(math.Abs(v), math.Abs(values[j])), -1) })
		top = slices.Insert(top, at, i)[:min(len(top)+1, n)]
	}
	return top
}
