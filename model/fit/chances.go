package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
)

// Chances judges the probabilities that a fit to classes gives rows that are left out. Of very many rows it takes a sample.
type Chances struct {
	// Calibration gives the probabilities, unless the loss does.
	Calibration Calibration
	// LogLoss is the mean of −log of the probability of a row's own class.
	LogLoss float64
	// The rest is for two classes, and otherwise NaN or nil. FalsePositives and TruePositives are the rates along the ROC curve, and AUC the area under it.
	AUC                           float64
	FalsePositives, TruePositives []float64
	// Predicted and Observed are the later class's probability and its share, in groups of rows by the former.
	Predicted, Observed []float64
}

// labelsOf returns the index of each row's class.
func labelsOf(y data.Variable) []int {
	labels := make([]int, len(y.Values))
	for i, value := range y.Values {
		if y.ManyClasses() {
			labels[i] = int(value)
		} else if value > y.Threshold() {
			labels[i] = 1
		}
	}
	return labels
}

// chancesOf returns nil if some row has no score. scores holds each class's, and for two only the later one's.
func chancesOf(d *data.Data, link Link, scores [][]float64) *Chances {
	rows, y := data.Spread(d.Rows(), quantileRows), d.Response
	scores, y.Values = slices.Clone(scores), data.Pick(y.Values, rows)
	for class, own := range scores {
		scores[class] = data.Pick(own, rows)
		if sum := floats.Sum(scores[class]); math.IsNaN(sum - sum) {
			return nil
		}
	}
	if len(scores) == 1 {
		scores = [][]float64{make([]float64, len(rows)), scores[0]}
	}
	labels, weights := labelsOf(y), slices.Repeat([]float64{1}, len(rows))
	if given := d.GivenWeights(); given != nil {
		weights = data.Pick(given, rows)
	}

	c, chances := &Chances{AUC: math.NaN()}, scores
	if link == LogOdds { // whose values lie between the response's two
		for i, value := range scores[1] {
			later := (value - y.Min) / (y.Max - y.Min)
			chances[0][i], chances[1][i] = 1-later, later
		}
	} else {
		c.Calibration = calibrate(scores, labels, weights)
		chances = c.Calibration.Probabilities(scores)
	}
	for i, label := range labels {
		c.LogLoss -= weights[i] * math.Log(max(chances[label][i], 1e-15))
	}
	c.LogLoss /= floats.Sum(weights)
	if len(chances) == 2 && slices.Min(labels) < slices.Max(labels) {
		c.rank(chances[1], labels, weights)
	}
	return c
}

// rank fills in what comes of putting the rows in the order of the later class's probability.
func (c *Chances) rank(chances []float64, labels []int, weights []float64) {
	const mostGroups, leastRows = 10, 15
	later, n := make([]bool, len(labels)), len(labels)
	for i, label := range labels {
		later[i] = label == 1
	}
	stat.SortWeightedLabeled(chances, later, weights)
	c.TruePositives, c.FalsePositives, _ = stat.ROC(nil, chances, later, weights)
	for i, rate := range c.FalsePositives[1:] { // rounding must not take it backwards
		c.FalsePositives[i+1] = max(rate, c.FalsePositives[i])
	}
	c.AUC = integrate.Trapezoidal(c.FalsePositives, c.TruePositives)

	groups := min(max(n/leastRows, 2), mostGroups)
	for g := range groups {
		from, to, hits := g*n/groups, (g+1)*n/groups, 0.0
		for i := from; i < to; i++ {
			if later[i] {
				hits += weights[i]
			}
		}
		c.Predicted = append(c.Predicted, stat.Mean(chances[from:to], weights[from:to]))
		c.Observed = append(c.Observed, hits/floats.Sum(weights[from:to]))
	}
}

// BaselineErrorRate returns the share of the rows that are not of the largest class, or NaN unless the response is classes.
func BaselineErrorRate(d *data.Data) float64 {
	if !d.Response.IsClasses() {
		return math.NaN()
	}
	shares := make([]float64, max(len(d.Response.Levels), 2))
	for i, label := range labelsOf(d.Response) {
		shares[label] += d.Weight(i)
	}
	return 1 - floats.Max(shares)/floats.Sum(shares)
}
