package model

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/solver"
)

const (
	worstRows    = 40
	quantileRows = 20_000
	// drawnRows is the most that a screen is given, apart from the worst.
	drawnRows = 100_000
)

// Details is a fit row by row.
type Details struct {
	// Data holds the rows that are listed. Whole is whether the rest is worked out from
	// all of them; while γ moves in an [Exploration], it is from a fixed sample.
	// Even then an exploration lists at most 100,000 rows, and the worst.
	Data  *Data
	Whole bool
	solver.Rows
	// Predicted is what the fit would give for each row, had it not seen it.
	Predicted []float64
	// Worst lists the rows with the largest LOO residuals, the largest first.
	Worst []int
	// Sorted holds the finite LOO residuals, rising. Of very many it holds a sample.
	Sorted []float64
	// ErrorRate is the share of rows predicted on the wrong side, if the response is two-valued.
	ErrorRate float64
	// Correlation is that of each residual with its neighbour's: along the input
	// if there is one, and otherwise in the file. It is NaN for a sample.
	Correlation float64

	looMSE, heldOutMSE float64
}

// Correlated reports whether neighbouring residuals are alike enough to mislead leave-one-out.
func (d *Details) Correlated() bool {
	return d.Correlation > max(0.25, 3/math.Sqrt(float64(d.Data.Rows())))
}

// details takes a pass over every row.
func (s *Solution) details(ctx context.Context, fit *solver.Fit) (Details, error) {
	rows, err := fit.Rows(ctx)
	if err != nil {
		return Details{}, err
	}
	d := newDetails(s.Data, rows, true)
	held, err := s.HeldOutMSE(ctx, fit.Gamma)
	if held != nil {
		d.heldOutMSE = held[0]
	}
	return d, err
}

func newDetails(data *Data, rows solver.Rows, whole bool) Details {
	loo := rows.LOOResidual
	d := Details{
		Data: data, Whole: whole, Rows: rows,
		Predicted:   floats.SubTo(make([]float64, len(loo)), data.Response.Values, loo),
		Worst:       largest(loo, worstRows),
		Sorted:      pick(loo, spreadRows(len(loo), quantileRows)),
		Correlation: math.NaN(), looMSE: floats.Dot(loo, loo) / float64(len(loo)), heldOutMSE: math.NaN(),
	}
	d.Sorted = slices.DeleteFunc(d.Sorted, func(r float64) bool { return math.IsNaN(r) || math.IsInf(r, 0) })
	slices.Sort(d.Sorted)
	d.ErrorRate = data.Response.errorRate(d.Predicted)

	// What a fit leaves of noise-free data is smooth, and says nothing about noise.
	if r := rows.Residual; whole && len(r) > 3 && d.looMSE > 1e-8*data.Response.Variance {
		if order := data.order(); order != nil {
			r = pick(r, order)
		}
		d.Correlation = stat.Correlation(r[1:], r[:len(r)-1], nil)
	}
	return d
}

// drawable returns the details with no more rows than can be drawn at once.
func (d Details) drawable() Details {
	if d.Data.Rows() <= drawnRows {
		return d
	}
	rows := append(spreadRows(d.Data.Rows(), drawnRows), d.Worst...)
	slices.Sort(rows)
	rows = slices.Compact(rows)
	d.Data = d.Data.subset(rows)
	for _, values := range []*[]float64{&d.Fitted, &d.SD, &d.Residual, &d.LOOResidual, &d.Leverage, &d.Predicted} {
		*values = pick(*values, rows)
	}
	d.Worst = largest(d.LOOResidual, worstRows)
	return d
}

// largest returns the indices of the n values that are greatest in size, the greatest first.
func largest(values []float64, n int) []int {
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

func (v Variable) errorRate(predicted []float64) float64 {
	if !v.TwoValued || floats.HasNaN(predicted) {
		return math.NaN()
	}
	wrong, threshold := 0.0, v.Min/2+v.Max/2
	for i, observed := range v.Values {
		if (predicted[i] > threshold) != (observed > threshold) {
			wrong++
		}
	}
	return wrong / float64(len(v.Values))
}

// neighbourOrder sorts the rows by their one input. It returns nil if they are in order, or have several.
func (d *Data) neighbourOrder() []int {
	if len(d.Inputs) > 1 || slices.IsSorted(d.Inputs[0].Values) {
		return nil
	}
	order := make([]int, d.Rows())
	floats.Argsort(slices.Clone(d.Inputs[0].Values), order)
	return order
}
