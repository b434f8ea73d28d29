package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/solver"
)

// leastRidge keeps the matrix far from singular, however free of noise the data is.
const leastRidge = 1e-8

// tune returns a candidate at the best hyperparameters that so many evaluations on some rows find.
func (l *learner) tune(ctx context.Context, rows *data.Data, c candidate, evaluations int) candidate {
	best, c := c, c.clone()
	best.evidence = math.Inf(1)
	tuner, all := c.terms.tuner(l.options.Workers), c.hyperparameters()
	var moving []int
	var start []float64
	for i, h := range all {
		if !h.held {
			moving, start = append(moving, i), append(start, h.log)
		}
	}
	minimize(ctx, func(at, gradient []float64) (float64, error) {
		for n, i := range moving {
			all[i].log = at[n]
		}
		slopes, err := l.evaluate(ctx, rows, tuner, &c, gradient != nil)
		if err != nil {
			return 0, err
		}
		copy(gradient, data.Pick(slopes, moving))
		if c.evidence < best.evidence {
			best = c.clone()
		}
		return c.evidence, nil
	}, start, evaluations)
	return best
}

// evaluate fills in a candidate's evidence, and if it is asked to returns its derivative by the logarithm of each hyperparameter.
func (l *learner) evaluate(ctx context.Context, rows *data.Data, tuner *solver.Tuner, c *candidate, derives bool) ([]float64, error) {
	l.spend(rows)
	m, ridge := float64(rows.Rows()), c.ridge.value()+leastRidge
	trial := solver.Trial{
		Y: rows.Response.Values, Classes: rows.Response.ClassCount(), Weights: rows.Weights,
		NoIntercept: l.NoIntercept, Gamma: ridge / m, Values: c.terms.values(), FixedValues: !derives,
	}
	trial.FixedX = !slices.ContainsFunc(c.scalings, func(s scaling) bool { return !s.width.held || !s.knee.held || !s.gaps.held })
	byKnee := scale(&trial, rows, c.scalings)
	jacobian := 0.0 // makes the evidence of log v that of v
	if c.logged {
		trial.Y = slices.Clone(trial.Y)
		for i, v := range trial.Y {
			trial.Y[i] = math.Log(v)
		}
		jacobian = 2 * (m - 1) * stat.Mean(trial.Y, nil)
	}
	verdict, err := tuner.Judge(ctx, trial)
	if err != nil {
		return nil, err
	}
	byInput := make([]float64, 3*len(c.scalings))
	for i := 0; verdict.ByX != nil && i < rows.Rows(); i++ {
		by, at := verdict.ByX.RawRowView(i), trial.X.RawRowView(i)
		for k, f := range rows.Design.Features {
			if f.Gaps {
				byInput[3*f.Input+2] -= by[k] * at[k]
				continue
			}
			byInput[3*f.Input] -= by[k] * at[k]
			if byKnee[k] != nil {
				byInput[3*f.Input+1] += by[k] * byKnee[k][i]
			}
		}
	}
	slopes := slices.Concat([]float64{verdict.ByGamma * c.ridge.value() / ridge}, verdict.ByValues, byInput)
	c.evidence, c.looMSE, c.residuals = verdict.Score+jacobian, verdict.LOOMSE, verdict.Residuals
	if c.logged {
		c.looMSE = unloggedMSE(rows, c.residuals)
	}
	for i, h := range c.hyperparameters() {
		if !h.held {
			penalty, slope := h.penalty()
			c.evidence += penalty
			slopes[i] += slope
		}
	}
	return slopes, nil
}

// unloggedMSE returns the error in the response's units, given the residuals of its logarithm.
func unloggedMSE(rows *data.Data, residuals []float64) float64 {
	y, predicted := rows.Response.Values, make([]float64, len(residuals))
	for i, r := range residuals {
		predicted[i] = y[i] * math.Exp(-r)
	}
	floats.Scale(floats.Sum(y)/floats.Sum(predicted), predicted)
	return rows.Mean(func(i int) float64 { return (y[i] - predicted[i]) * (y[i] - predicted[i]) })
}

// scale gives a trial its rows as the kernel is to see them. It returns the derivative of each warped column by its knee's logarithm, if the trial wants any.
func scale(trial *solver.Trial, rows *data.Data, scalings []scaling) (byKnee [][]float64) {
	features := rows.Design.Features
	trial.X, trial.Inputs = mat.DenseCopyOf(rows.Design.X), rows.Design.Describe(rows.Inputs)
	byKnee, shrink := make([][]float64, len(features)), make([]float64, len(features))
	for k, f := range features {
		s := scalings[f.Input]
		if f.Gaps {
			s = scaling{width: s.gaps}
		}
		shrink[k] = 1 / s.width.value()
		trial.Inputs[k].Unit *= s.width.value()
		if s.side == 0 {
			continue
		}
		column, _ := warped(rows.Inputs[f.Input], s.side*s.knee.value())
		trial.X.SetCol(k, column)
		if !trial.FixedValues {
			const h = 1e-7
			byKnee[k], _ = warped(rows.Inputs[f.Input], s.side*s.knee.value()*(1+h))
			floats.Sub(byKnee[k], column)
			floats.Scale(shrink[k]/h, byKnee[k])
		}
	}
	for i := range rows.Rows() {
		floats.Mul(trial.X.RawRowView(i), shrink)
	}
	return byKnee
}

// warped returns an input warped and standardized, and the deviation that it was divided by.
func warped(v data.Variable, knee float64) (z []float64, deviation float64) {
	w, z := data.WarpOf(v, knee), make([]float64, len(v.Values))
	for i, value := range v.Values {
		z[i] = w.At(value)
	}
	mean, deviation := stat.PopMeanStdDev(z, nil)
	deviation = cmp.Or(deviation, 1) // a sample may miss a rare value
	floats.AddConst(-mean, z)
	floats.Scale(1/deviation, z)
	return z, deviation
}
