package analysis

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/solver"
)

// LearningCurves holds mean squared errors against the number of rows that are fitted: on those rows, on others,
// and on others at γ = 0. Each is the median over random subsets, since at γ = 0 the mean need not exist.
type LearningCurves struct {
	Train, Test, Unregularized Curve
	// Parameters counts the modes and any intercept if the kernel is degenerate, and is otherwise 0.
	Parameters int
}

// LearningCurves returns the errors of the same kernel, width and γ on fewer rows.
func (s *State) LearningCurves() (LearningCurves, Section) { return read[LearningCurves](s) }

// A trial is the problem on a subset of the rows, with other rows to test its fits on.
type trial struct {
	spectrum *solver.Spectrum
	test     *data.Data
	probe    *solver.Probe
}

func (t trial) errorsAt(gamma float64) (train, test float64) {
	f := fitAt(t.spectrum, gamma)
	residuals := valuesAt(t.probe, f)
	floats.Sub(residuals, t.test.Response.Values)
	floats.Mul(residuals, residuals)
	return f.TrainMSE, stat.Mean(residuals, t.test.Weights)
}

func (LearningCurves) prepare(ctx context.Context, l *line) (reader[LearningCurves], error) {
	const mostRows = 400
	most := min(l.data.Rows()*4/5, mostRows)
	switch {
	case l.data.Spec.Matrix:
		return nil, errors.New("a precomputed kernel cannot be fitted to a subset of its rows")
	case most <= data.LeastRows:
		return nil, errors.New("there are too few rows to fit some and test on the rest")
	}
	parameters, err := l.degenerateRank(l.spectrum)
	if err != nil {
		return nil, err
	}
	if parameters > 0 && l.intercept() {
		parameters++
	}
	sizes := subsetSizes(most, parameters)
	trials, rows := make([][]trial, len(sizes)), make([]float64, len(sizes))
	orders := shuffles(l.data.Rows(), most+mostTested)
	for i, size := range sizes {
		l.progress(float64(size) / float64(most))
		rows[i] = float64(size)
		if trials[i], err = l.trials(ctx, orders, size); err != nil {
			return nil, err
		}
	}
	curvesAt := func(gamma float64) (train, test Curve) {
		train.X, test.X = rows, rows
		for _, alike := range trials {
			trains, tests := make([]float64, len(alike)), make([]float64, len(alike))
			for k, t := range alike {
				trains[k], tests[k] = t.errorsAt(gamma)
			}
			train.Y, test.Y = append(train.Y, middle(trains)), append(test.Y, middle(tests))
		}
		return train, test
	}
	_, unregularized := curvesAt(0)
	return func(now moment) LearningCurves {
		train, test := curvesAt(now.fit.Gamma)
		return LearningCurves{train, test, unregularized, parameters}
	}, nil
}

// subsetSizes returns numbers of rows up to the most, evenly spaced on a log scale, and one more if it lies among them.
func subsetSizes(most, also int) []int {
	const steps = 18
	sizes := []int{min(max(also, data.LeastRows), most)}
	for _, size := range floats.LogSpan(make([]float64, steps), data.LeastRows, float64(most)) {
		sizes = append(sizes, int(math.Round(size)))
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// mostTested is the most rows that a trial tests on.
const mostTested = 200

// shuffles returns the first n rows of some random orders of them all. Every size of subset is cut from the same orders, which smooths the curves.
func shuffles(rows, n int) [][]int {
	const count = 31
	orders, order, random := make([][]int, count), evenly(rows, rows), rand.New(rand.NewPCG(1, 1))
	n = min(n, rows)
	for k := range orders {
		for i := range n {
			j := i + random.IntN(rows-i)
			order[i], order[j] = order[j], order[i]
		}
		orders[k] = slices.Clone(order[:n])
	}
	return orders
}

// trials fits the first rows of some orders, and tests on the last. Large subsets vary less and cost more, so they get fewer.
func (l *line) trials(ctx context.Context, orders [][]int, size int) ([]trial, error) {
	const rowsInAll = 1200
	machine := l.path.Request().Machine
	machine.Cache = nil // they would crowd out the widths that the keys go back to
	subset := func(rows []int) *data.Data { return l.data.Subset(slices.Sorted(slices.Values(rows))) }
	trials := make([]trial, min(rowsInAll/size, len(orders)))
	for k, order := range orders[:len(trials)] {
		whole, err := machine.Spectrum(ctx, l.path.Problem().On(subset(order[:size])), nil)
		if err != nil {
			return nil, err
		}
		t := trial{spectrum: whole.Filtered(l.filter), test: subset(order[max(size, len(order)-mostTested):])}
		if t.probe, err = t.spectrum.Probe(ctx, t.test.Design.X); err != nil {
			return nil, err
		}
		trials[k] = t
	}
	return trials, nil
}

// middle returns the median of some values, which it sorts.
func middle(values []float64) float64 {
	slices.Sort(values)
	return stat.Quantile(0.5, stat.Empirical, values, nil)
}
