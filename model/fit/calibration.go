package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
)

// A Calibration takes a fit's values from the scale that they were fitted on to what is predicted. It is fitted to rows that were left out.
// The zero Calibration leaves them as they are.
type Calibration struct {
	Scale data.ResponseScale
	// On a log scale the prediction is exp(g + Offsets[0]). The probabilities of classes are the softmax
	// of Slope·g + Offsets, where the g of the first of two is 0.
	Slope   float64
	Offsets []float64
}

// Mean returns the prediction at g. For two classes that is the later one's probability.
func (c Calibration) Mean(g float64) float64 {
	switch c.Scale {
	case data.LogScale:
		return math.Exp(g + c.Offsets[0])
	case data.Nonnegative:
		return max(g, 0)
	case data.Probability:
		return LogOdds.Mean(c.Slope*g + c.Offsets[1] - c.Offsets[0])
	default:
		return g
	}
}

// Quantile takes the end of an interval for g to the prediction's units.
func (c Calibration) Quantile(g float64) float64 {
	if c.Scale == data.LogScale {
		return math.Exp(g)
	}
	return c.Mean(g)
}

// Derivative returns what a small deviation of g is multiplied by.
func (c Calibration) Derivative(g float64) float64 {
	switch mean := c.Mean(g); c.Scale {
	case data.LogScale:
		return mean
	case data.Probability:
		return c.Slope * mean * (1 - mean)
	default:
		return 1
	}
}

// Probabilities returns each class's at some points, given each one's fit there.
func (c Calibration) Probabilities(scores [][]float64) [][]float64 {
	chances, here := make([][]float64, len(scores)), make([]float64, len(scores))
	for i := range scores[0] {
		c.softmax(here, scores, i)
		for class, p := range here {
			chances[class] = append(chances[class], p)
		}
	}
	return chances
}

func (c Calibration) softmax(p []float64, scores [][]float64, row int) {
	for class := range p {
		p[class] = c.Slope*scores[class][row] + c.Offsets[class]
	}
	total := floats.LogSumExp(p)
	for class, v := range p {
		p[class] = math.Exp(v - total)
	}
}

// smearing returns the calibration under which predictions on a log scale add up to the data. It passes over rows that miss by more than reach.
func smearing(d *data.Data, leftOut []float64, reach float64) Calibration {
	var observed, predicted float64
	for i, y := range d.Response.Values {
		if math.Abs(y-leftOut[i]) <= reach {
			observed += math.Exp(y - d.Response.Max)
			predicted += math.Exp(min(leftOut[i]-d.Response.Max, 0))
		}
	}
	c := Calibration{Scale: data.LogScale, Offsets: []float64{0}}
	if predicted > 0 {
		c.Offsets[0] = math.Log(observed / predicted)
	}
	return c
}

// A platt is Platt's scaling, for any number of classes: a logistic regression of the labels on the scores.
type platt struct {
	scores  [][]float64
	labels  []int
	weights []float64
	// doubt is the share of each class's label that is dealt to the others, so that parted classes do not get probabilities of 0 and 1.
	doubt []float64
}

// calibrate returns the probabilities' calibration. Its slope is never negative: left out, a flat fit's scores run against the labels.
func calibrate(scores [][]float64, labels []int, weights []float64) Calibration {
	p := platt{scores, labels, weights, make([]float64, len(scores))}
	flat := Calibration{Scale: data.Probability, Offsets: make([]float64, len(scores))}
	for i, label := range labels {
		p.doubt[label]++
		flat.Offsets[label] += weights[i]
	}
	for class, rows := range p.doubt {
		p.doubt[class], flat.Offsets[class] = 1/(rows+2), math.Log(flat.Offsets[class]+0.5)
	}
	if c := p.minimize(flat); c.Slope > 0 {
		return c
	}
	return flat
}

// minimize takes Newton steps, each halved until it gains.
func (p platt) minimize(c Calibration) Calibration {
	const mostSteps, tolerance = 50, 1e-9
	loss, step := p.newton(c)
	for size, n := 1.0, 0; step != nil && n < mostSteps; n++ {
		next := Calibration{c.Scale, c.Slope - size*step[len(c.Offsets)], slices.Clone(c.Offsets)}
		floats.AddScaled(next.Offsets, -size, step[:len(c.Offsets)])
		lower, further := p.newton(next)
		switch {
		case math.Abs(loss-lower) <= tolerance*loss:
			return next
		case lower < loss:
			c, loss, step, size = next, lower, further, 1
		default:
			size /= 2
		}
	}
	return c
}

// newton returns the cross-entropy, and the step of the offsets and then the slope, or nil if there is none.
func (p platt) newton(c Calibration) (loss float64, step []float64) {
	k := len(p.scores)
	gradient, hessian, chances := make([]float64, k+1), make([]float64, (k+1)*(k+1)), make([]float64, k)
	for i, label := range p.labels {
		c.softmax(chances, p.scores, i)
		mean := 0.0
		for class, chance := range chances {
			mean += chance * p.scores[class][i]
		}
		for class, chance := range chances {
			target, off, row := p.doubt[label]/float64(k-1), p.scores[class][i]-mean, hessian[class*(k+1):]
			if class == label {
				target = 1 - p.doubt[label]
			}
			w := p.weights[i]
			loss -= w * target * math.Log(chance)
			gradient[class] += w * (chance - target)
			gradient[k] += w * (chance - target) * off
			floats.AddScaled(row[:k], -w*chance, chances)
			row[class] += w * chance
			row[k] += w * chance * off
			hessian[len(hessian)-1] += w * chance * off * off
		}
	}
	for j := range k + 1 { // the offsets can all move together at no cost
		hessian[j*(k+2)] *= 1 + 1e-9
	}
	var factor mat.Cholesky
	var solved mat.VecDense
	if !factor.Factorize(mat.NewSymDense(k+1, hessian)) {
		return loss, nil
	}
	_ = factor.SolveVecTo(&solved, mat.NewVecDense(k+1, gradient)) // whose only error is a large condition number
	return loss, solved.RawVector().Data
}
