package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/solver"
)

// This file judges a fit as its user meets it: on rows that it has not seen, and in the units of the response's column.

// apart returns what each row's leave-one-out residual is multiplied by when its copies are left out with it, or nil if it has none.
func (d *Details) apart() []float64 {
	const manyRows = 50_000
	if rows := float64(d.Data.Rows()); rows > manyRows && d.Step.DF < rows/manyRows*500 { // no copy could lean on the others much
		return nil
	}
	var factors []float64
	for i, copies := range d.Data.Copies() {
		factors = append(factors, 1)
		if copies > 1 {
			factors[i] = (1 - d.Leverage[i]) / max(1-float64(copies)*d.Leverage[i], 1e-13)
		}
	}
	return factors
}

// judgeUnseen fills in what comes of the rows' predictions when they are left out with their copies.
func (d *Details) judgeUnseen(m Method, reach float64) {
	y, scores := d.Data.Response, [][]float64{d.Predicted}
	if y.ManyClasses() {
		scores = d.ClassesLeftOut
	}
	d.Unseen = d.LOOResidual
	if d.Whole && m.Spectral() {
		if factors := d.apart(); factors != nil {
			scores = d.withoutCopies(scores, factors)
		}
	}
	if y.IsClasses() {
		d.Chances = chancesOf(d.Data, m.Link, scores)
	}
	switch scale := d.Data.Spec.ResponseScale; {
	case scale == data.LogScale:
		d.Calibration = smearing(d.Data, scores[0], reach)
	case scale == data.Nonnegative:
		d.Calibration.Scale = scale
	case scale == data.Probability && d.Chances != nil:
		d.Calibration = d.Chances.Calibration
		_, d.Step.LOOErrorRate = d.Calibration.errors(d.Data, d.Predicted, d.ClassesLeftOut)
	}
	if d.Whole && !y.ManyClasses() && !m.Classifies {
		d.UnseenMSE = d.Calibration.MSE(d.Data, scores[0])
		d.Variance = stat.PopVariance(d.Calibration.Targets(d.Data), d.Data.GivenWeights())
	}
}

// withoutCopies moves left-out values away from their rows, by a factor for each.
func (d *Details) withoutCopies(scores [][]float64, factors []float64) [][]float64 {
	y, scores := d.Data.Response, slices.Clone(scores)
	for class, own := range scores {
		target := y.Values
		if y.ManyClasses() {
			target = d.Data.Indicator(class).Response.Values
		}
		missed := floats.SubTo(make([]float64, len(own)), target, own)
		floats.Mul(missed, factors)
		scores[class] = floats.SubTo(make([]float64, len(own)), target, missed)
		if !y.ManyClasses() {
			d.Unseen = missed
			d.CopiesMSE = d.Data.Mean(func(i int) float64 { return missed[i] * missed[i] })
		}
	}
	return scores
}

// Predict returns the predictions for some rows, given the fit's values at them.
func (c Calibration) Predict(d *data.Data, values []float64) []float64 {
	if c.Scale == data.AsItIs && d.Exposure == 0 {
		return values
	}
	predictions := d.Exposures()
	for i, g := range values {
		predictions[i] *= c.Mean(g)
	}
	return predictions
}

// Targets returns what the predictions for some rows aim at: the response as its column has it, or 0 and 1 for a probability.
func (c Calibration) Targets(d *data.Data) []float64 {
	if c.Scale != data.Probability {
		return d.Observed().Values
	}
	targets := make([]float64, d.Rows())
	for i, label := range labelsOf(d.Response) {
		targets[i] = float64(label)
	}
	return targets
}

// MSE returns the mean squared error of the predictions for some rows, given the fit's values at them.
func (c Calibration) MSE(d *data.Data, values []float64) float64 {
	squares := floats.SubTo(make([]float64, len(values)), c.Targets(d), c.Predict(d, values))
	floats.Mul(squares, squares)
	return stat.Mean(squares, d.GivenWeights())
}

// Converts reports whether the errors of the predictions for some data differ from those that the fit goes by.
func Converts(d *data.Data) bool {
	return d.Spec.ResponseScale != data.AsItIs || d.Exposure > 0
}

// Predictions returns the rows as they are predicted. What is predicted for a row that is left out stays between a response's two values.
func (d *Details) Predictions() Rows {
	c, rows, y := d.Calibration, d.Rows, d.Data.Response
	switch {
	case !Converts(d.Data):
		return rows
	case y.ManyClasses():
		rows.Fitted, rows.Predicted = c.winners(d.Classes), c.winners(d.ClassesLeftOut)
		return rows
	}
	targets := c.Targets(d.Data)
	rows.Fitted, rows.Predicted, rows.SD = c.Predict(d.Data, d.Fitted), c.Predict(d.Data, d.Predicted), d.Data.Exposures()
	for i, g := range d.Fitted {
		rows.SD[i] *= d.SD[i] * c.Derivative(g)
	}
	rows.Residual = floats.SubTo(make([]float64, len(targets)), targets, rows.Fitted)
	rows.LOOResidual = floats.SubTo(make([]float64, len(targets)), targets, rows.Predicted)
	if c.Scale == data.Probability {
		rows.Predicted = OnResponse(y, rows.Predicted)
	}
	return rows
}

func (c Calibration) winners(scores [][]float64) []float64 {
	if c.Scale != data.Probability {
		return Winners(scores)
	}
	return Winners(c.Probabilities(scores))
}

// errors returns the squared error and the error rate of the predictions for some rows, given the fit's values at them.
func (c Calibration) errors(d *data.Data, values []float64, classes [][]float64) (mse, rate float64) {
	switch {
	case classes != nil:
		return math.NaN(), d.ErrorRate(c.winners(classes))
	case c.Scale == data.Probability:
		return c.MSE(d, values), d.ErrorRate(OnResponse(d.Response, c.Predict(d, values)))
	default:
		return c.MSE(d, values), d.ErrorRate(values)
	}
}

// AsPredicted returns a step of the fit with the errors of its predictions. On a log scale the squared errors of the logarithm become its deviances.
func (d *Details) AsPredicted(ctx context.Context, p Path, f Fit, step Step) (Step, error) {
	if !Converts(d.Data) {
		return step, nil
	}
	c := d.Calibration
	if c.Scale == data.LogScale && math.IsNaN(step.TrainDeviance) {
		step.TrainDeviance, step.LOODeviance, step.HeldOutDeviance = step.TrainMSE, step.LOOMSE, step.HeldOutMSE
		step.GCV = math.NaN()
	}
	step.TrainMSE, step.TrainErrorRate = c.errors(d.Data, d.Fitted, d.Classes)
	step.LOOMSE, step.LOOErrorRate = c.errors(d.Data, d.Predicted, d.ClassesLeftOut)
	held := d.Data.HeldOut
	if held == nil {
		return step, nil
	}
	values, err := ValuesAt(ctx, p, f, solver.Reading{Points: held.Design.X})
	if err == nil {
		step.HeldOutMSE, step.HeldOutErrorRate = c.errors(held, values.Mean, values.Classes)
	}
	return step, err
}

// AsPredicted is [Details.AsPredicted] for any step of a path. It fits there only if it must, and works out no other details.
func AsPredicted(ctx context.Context, p Path, step Step) (Step, error) {
	if !Converts(p.Problem().Data) {
		return step, nil
	}
	f, err := p.Fit(ctx, step.Gamma)
	if err != nil {
		return step, err
	}
	d := Details{Data: p.Problem().Data, Whole: true, Step: step}
	if d.Rows, err = f.Rows(ctx, &d.Step, nil); err != nil {
		return step, err
	}
	d.judgeUnseen(p.Request().Method, f.Result().Reach())
	return d.AsPredicted(ctx, p, f, step)
}

// OnResponse puts probabilities between a response's two values.
func OnResponse(y data.Variable, probabilities []float64) []float64 {
	values := make([]float64, len(probabilities))
	for i, p := range probabilities {
		values[i] = LogOdds.drawn(y, p)
	}
	return values
}

// Variance returns what the squared errors that are reported for some rows are set against.
func (c Calibration) Variance(d *data.Data) float64 {
	if !Converts(d) {
		return stat.PopVariance(d.Response.Values, d.Weights)
	}
	return stat.PopVariance(c.Targets(d), d.GivenWeights())
}
