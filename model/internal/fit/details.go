package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/internal/jobs"
	"regpath/model/internal/prep"
	"regpath/solver"
)

const (
	worstRows    = 40
	quantileRows = 20_000
)

// Details is a fit row by row. What does not apply to its method is NaN.
type Details struct {
	// Data holds the rows that are listed. Whole is whether the rest is worked out from all of them, or from a sample.
	Data  *prep.Data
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
	return newDetails(p.Data, f.Step, rows, true), nil
}

// Sampled returns a spectral method's fit at a few fixed rows, in time that does not grow with the rest.
func (p *Path) Sampled(f Fit) *Details {
	rows, sample := p.Data.Sample()
	if f.Spectral != nil {
		f.sample = f.Spectral.RowsAt(rows)
	}
	return newDetails(sample, f.Step, f.sample, sample == p.Data)
}

func newDetails(data *prep.Data, step Step, rows solver.Rows, whole bool) *Details {
	loo := rows.LOOResidual
	d := &Details{
		Data: data, Whole: whole, Rows: rows, Step: step, Correlation: math.NaN(), CopiesMSE: math.NaN(),
		Predicted: floats.SubTo(make([]float64, len(loo)), data.Response.Values, loo),
		Worst:     Largest(loo, worstRows),
		Sorted:    prep.Pick(loo, prep.Spread(len(loo), quantileRows)),
	}
	d.Sorted = slices.DeleteFunc(d.Sorted, func(r float64) bool { return math.IsNaN(r) || math.IsInf(r, 0) })
	slices.Sort(d.Sorted)
	if math.IsNaN(step.LOOErrorRate) {
		d.Step.LOOErrorRate = data.Response.ErrorRate(d.Predicted)
	}

	// What a fit leaves of noise-free data is smooth, and says nothing about noise.
	if whole && len(loo) > 3 && floats.Dot(loo, loo)/float64(len(loo)) > 1e-8*data.Response.Variance {
		r := floats.ScaleTo(make([]float64, len(loo)), 1/math.Sqrt(data.Response.Variance), data.InOrder(rows.Residual))
		d.Correlation, d.Outliers = stat.Correlation(r[1:], r[:len(r)-1], nil), d.outliers()
	}
	if whole {
		d.CopiesMSE = d.copiesMSE()
	}
	return d
}

func (d *Details) copiesMSE() float64 {
	const manyRows = 50_000
	if rows := float64(d.Data.Rows()); rows > manyRows && d.Step.DF < rows/manyRows*500 { // no copy could lean on the others much
		return math.NaN()
	}
	copies, sum := d.Data.Copies(), 0.0
	for i, n := range copies {
		r := d.LOOResidual[i]
		if n > 1 {
			r = d.Residual[i] / max(1-float64(n)*d.Leverage[i], 1e-13)
		}
		sum += r * r
	}
	return sum / float64(len(copies))
}

func (d *Details) outliers() (count int) {
	const far, quartiles = 6, 1.349 // in deviations
	n := len(d.Sorted)
	if n < 20 || d.Data.Response.TwoValued {
		return 0
	}
	middle, reach := d.Sorted[n/2], far*(d.Sorted[3*n/4]-d.Sorted[n/4])/quartiles
	var theirs, all float64
	for _, r := range d.LOOResidual {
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
	rows := append(prep.Spread(d.Data.Rows(), n), d.Worst...)
	slices.Sort(rows)
	rows = slices.Compact(rows)
	d.Data = d.Data.Subset(rows)
	for _, values := range []*[]float64{&d.Fitted, &d.SD, &d.Residual, &d.LOOResidual, &d.Leverage, &d.Predicted} {
		*values = prep.Pick(*values, rows)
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
