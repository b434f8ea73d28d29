package fit

import (
	"context"
	"math"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A smoothLoss is a method's loss as it applies to some data, whatever the penalty.
type smoothLoss struct {
	// method is the request's, with any δ estimated.
	method   Method
	loss     solver.Loss
	response data.Variable
}

// lossOf returns the loss of a path. It decomposes the problem only if there is a δ to estimate.
func lossOf(ctx context.Context, k known, report jobs.Reporter) (smoothLoss, error) {
	if m := k.request.Method; m.bend == nil || m.Delta > 0 {
		return lossAlong(ctx, k, nil)
	}
	spectrum, err := k.request.Machine.Spectrum(ctx, k.problem, report.On(Decomposing))
	if err != nil {
		return smoothLoss{}, err
	}
	_, leave, err := k.request.Machine.Admit(ctx, k.problem.Capped(max(spectrum.Rank(), 1)), nil)
	if err != nil {
		return smoothLoss{}, err
	}
	defer leave()
	return lossAlong(ctx, k, spectrum)
}

// lossAlong is lossOf given the problem's spectrum.
func lossAlong(ctx context.Context, k known, spectrum *Spectrum) (smoothLoss, error) {
	m := k.request.Method
	if m.bend != nil && m.Delta == 0 {
		_, noise, err := spectrum.Outlying(ctx)
		if err != nil {
			return smoothLoss{}, err
		}
		m.Delta = Round(m.bend(noise), 3)
	}
	return smoothLoss{m, forData(m.smooth(m), k.problem.Data), k.problem.Data.Response}, nil
}

// measures returns what a fit is judged by.
func (l smoothLoss) measures() []Measure {
	switch {
	case l.method.Flag != LossFlag:
		return []Measure{RMSE}
	case l.method.Classifies:
		return []Measure{Deviance, ErrorRate}
	case l.method.Robust: // whose squared error is that of the outliers
		return []Measure{Deviance}
	default:
		return []Measure{Deviance, RMSE}
	}
}

// observed returns a response as the loss takes it.
func (l smoothLoss) observed(y float64) float64 {
	if l.method.Classifies {
		return (y - l.response.Min) / (l.response.Max - l.response.Min)
	}
	return y
}

// judge returns the mean deviance of g at some rows, and its squared error or its error rate.
func (l smoothLoss) judge(d *data.Data, g []float64) (deviance, mse, rate float64) {
	y := d.Response.Values
	deviance = d.Mean(func(i int) float64 { return l.loss.Deviance(l.observed(y[i]), g[i]) })
	if l.method.Classifies {
		return deviance, math.NaN(), d.Share(func(i int) bool { return (g[i] > 0) != (l.observed(y[i]) > 0.5) })
	}
	return deviance, d.Mean(func(i int) float64 { return math.Pow(y[i]-l.loss.Mean(g[i]), 2) }), math.NaN()
}

// means takes values of g to the response's units.
func (l smoothLoss) means(sums []float64) []float64 {
	means := make([]float64, len(sums))
	for i, g := range sums {
		means[i] = l.method.Link.drawn(l.response, l.loss.Mean(g))
	}
	return means
}

// discounted lists the rows that g misses by more than δ, if the loss has one.
func (l smoothLoss) discounted(d *data.Data, g []float64) (rows []int) {
	for i := 0; i < d.Rows() && l.method.Delta > 0; i++ {
		if math.Abs(d.Response.Values[i]-g[i]) > l.method.Delta {
			rows = append(rows, i)
		}
	}
	return rows
}

// rows returns all but the deviations and the leverages of some rows, given their responses, g, and g when they are left out.
// It gives probabilities for two classes, and their residuals from 0 and 1.
func (l smoothLoss) rows(responses, g, leftOut []float64) Rows {
	out := Rows{Sums: g, Predicted: l.means(leftOut)}
	for i, response := range responses {
		y, mean := l.observed(response), l.loss.Mean(g[i])
		missed := y - l.loss.Mean(leftOut[i])
		out.Fitted = append(out.Fitted, mean)
		out.Residual = append(out.Residual, y-mean)
		out.LOOResidual = append(out.LOOResidual, missed)
		out.Deviance = append(out.Deviance, math.Copysign(math.Sqrt(max(l.loss.Deviance(y, leftOut[i]), 0)), missed))
	}
	return out
}
