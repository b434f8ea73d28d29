package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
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
	Rows
	// Step holds the errors that the rows give.
	Step Step
	// Worst lists the rows with the largest deviance residuals, the largest first.
	Worst []int
	// Sorted holds the finite deviance residuals, rising. Of very many it holds a sample.
	Sorted []float64
	// Correlation is that of each residual with its neighbour's: along the input
	// if there is one, and otherwise in the file. It is NaN for a sample.
	Correlation float64
	// Unseen holds the residuals of rows that are left out with all their copies. CopiesMSE is their
	// mean square, or NaN unless copies are a feature of the data.
	Unseen    []float64
	CopiesMSE float64
	// Calibration takes the fit's values to its predictions. UnseenMSE is the error of those on the same rows,
	// and Variance that of their targets. Both are NaN for a sample.
	Calibration         Calibration
	UnseenMSE, Variance float64
	// Chances is nil unless the response is classes.
	Chances *Chances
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

// DetailsOf takes a pass over every row of a path's fit. It works out only those errors that a step of the fit lacks.
func DetailsOf(ctx context.Context, p Path, f Fit, step Step, report jobs.Reporter) (*Details, error) {
	rows, err := f.Rows(ctx, &step, report)
	if err != nil {
		return nil, err
	}
	return newDetails(p, f, p.Problem().Data, step, rows), nil
}

// SampleOf is [DetailsOf] at a few fixed rows, in time that does not grow with the rest.
func SampleOf(p Path, f Fit, step Step) *Details {
	_, sample := p.Problem().Data.Sample()
	return newDetails(p, f, sample, step, f.Sample())
}

func newDetails(p Path, f Fit, listed *data.Data, step Step, rows Rows) *Details {
	left, y := rows.Deviance, listed.Response
	d := &Details{
		Data: listed, Whole: listed == p.Problem().Data, Rows: rows, Step: step, Correlation: math.NaN(), CopiesMSE: math.NaN(), UnseenMSE: math.NaN(), Variance: math.NaN(),
		Worst: Largest(left, worstRows), Sorted: data.Pick(left, data.Spread(len(left), quantileRows)),
	}
	d.Sorted = slices.DeleteFunc(d.Sorted, func(r float64) bool { return math.IsNaN(r) || math.IsInf(r, 0) })
	slices.Sort(d.Sorted)
	if math.IsNaN(step.LOOErrorRate) {
		d.Step.LOOErrorRate = listed.ErrorRate(d.Predicted)
	}
	d.judgeUnseen(p.Request().Method, f.Result().Reach())
	// What a fit leaves of noise-free data is smooth, and says nothing about noise.
	noisy := d.Whole && len(left) > 3 && floats.Dot(left, left)/float64(len(left)) > 1e-8*y.Variance
	if noisy {
		r := floats.ScaleTo(make([]float64, len(left)), 1/math.Sqrt(y.Variance), listed.InOrder(listed.Evened(rows.Residual)))
		d.Correlation = stat.Correlation(r[1:], r[:len(r)-1], nil)
	}
	if m := p.Request().Method; noisy && !y.ManyClasses() && (m.Spectral() || m.Selects() && m.Flag != LossFlag) {
		d.diagnose(m.Spectral())
	}
	return d
}

// Thinned returns the details at no more than n rows, and the worst.
func (d Details) Thinned(n int) *Details {
	if d.Data.Rows() <= n {
		return &d
	}
	rows := append(data.Spread(d.Data.Rows(), n), d.Worst...)
	slices.Sort(rows)
	rows = slices.Compact(rows)
	d.Data, d.Classes, d.ClassesLeftOut = d.Data.Subset(rows), nil, nil
	for _, values := range []*[]float64{&d.Fitted, &d.SD, &d.Residual, &d.LOOResidual, &d.Leverage, &d.Sums, &d.Predicted, &d.Deviance, &d.Unseen} {
		*values = data.Pick(*values, rows)
	}
	d.Worst = Largest(d.Deviance, worstRows)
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
