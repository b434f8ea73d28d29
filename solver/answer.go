package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/solver/internal/kernel"
	"regpath/solver/internal/markov"
)

// This file holds what a recursion can be asked.

// A Query says what a [Recursion] should work out beside the scores. The zero Query asks for nothing more.
type Query struct {
	// Rows lists the rows to give values at, counted from 0. AllRows stands for every one, in order.
	Rows     []int
	AllRows  bool
	Readings []Reading
	// TestX and TestY are other rows to give the error on. TestWeights may be nil.
	TestX              *mat.Dense
	TestY, TestWeights []float64
	// Progress is as in [Options].
	Progress func(done float64)
}

// An Answer is a recursion's fit at one γ.
type Answer struct {
	Step
	// Evidence is that selector's score. TestMSE is NaN if there were no rows to test on.
	Evidence, TestMSE float64
	Rows              Rows
	// Mean and SD hold the values of each reading, and their posterior deviations.
	Mean, SD [][]float64
}

// Solve returns an answer for each γ.
func (r *Recursion) Solve(ctx context.Context, gammas []float64, q Query) ([]Answer, error) {
	if err := checkGamma(gammas...); err != nil {
		return nil, err
	}
	e, err := r.newErrand(ctx, q)
	if err != nil {
		return nil, err
	}
	answers, passes := make([]Answer, len(gammas)), (len(gammas)+markov.MostRidges-1)/markov.MostRidges
	faults, done := make([]error, passes), make([]float64, passes)
	var reporting sync.Mutex
	err = r.team.For(ctx, passes, func(_, i int) {
		lo, hi := i*len(gammas)/passes, (i+1)*len(gammas)/passes
		faults[i] = e.pass(ctx, gammas[lo:hi], answers[lo:hi], func(share float64) {
			if q.Progress != nil {
				reporting.Lock()
				defer reporting.Unlock()
				done[i] = share
				q.Progress(floats.Sum(done) / float64(passes))
			}
		})
	})
	return answers, cmp.Or(err, cmp.Or(faults...))
}

// An errand is a query, laid out along the chain.
type errand struct {
	*Recursion
	Query
	looks  []markov.Look
	marks  []mark
	tested rowWeights
	// slots holds, for the chain's rows that are asked for, their places in an answer's.
	slots map[int][]int
}

// A mark says which look is which point of which reading. The rows to test on are one more reading.
type mark struct {
	look           markov.Look
	reading, point int
	mass, unseen   float64
}

func (r *Recursion) newErrand(ctx context.Context, q Query) (*errand, error) {
	e, readings := &errand{Recursion: r, Query: q, slots: map[int][]int{}}, slices.Clip(q.Readings)
	if matrixOf(q.TestX).Rows != len(q.TestY) {
		return nil, fmt.Errorf("there are %d rows to test on and %d responses", matrixOf(q.TestX).Rows, len(q.TestY))
	}
	var err error
	if e.tested, err = newRowWeights(q.TestWeights, len(q.TestY)); err != nil {
		return nil, err
	}
	for i, reading := range append(readings, Reading{Points: q.TestX}) {
		if err := e.mark(ctx, i, reading); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(e.marks, func(a, b mark) int { return cmp.Compare(a.look.X, b.look.X) })
	for _, m := range e.marks {
		e.looks = append(e.looks, m.look)
	}
	if q.AllRows || len(q.Rows) == 0 {
		return e, nil
	}
	sorted := make([]int32, len(r.order))
	for i, row := range r.order {
		sorted[row] = int32(i)
	}
	for slot, row := range q.Rows {
		if row < 0 || row >= len(sorted) {
			return nil, fmt.Errorf("there is no row %d among %d", row, len(sorted))
		}
		e.slots[int(sorted[row])] = append(e.slots[int(sorted[row])], slot)
	}
	return e, nil
}

// mark adds a look for each of a reading's points.
func (e *errand) mark(ctx context.Context, index int, reading Reading) error {
	x, k := matrixOf(reading.Points), e.kernel
	if x.Rows == 0 {
		return nil
	}
	k, err := reading.prepare(ctx, k, 1)
	if err != nil {
		return err
	}
	processes, rest := kernel.Split(k)
	states, err := e.statesOf(processes, reading.Step > 0)
	if err != nil {
		return err
	}
	var probe *Probe
	if rest != nil && e.rest != nil {
		part := Reading{reading.Points, sealed{rest}, reading.Step}
		if reading.Part == nil {
			part.Part = nil
		}
		if probe, err = e.rest.Read(ctx, part); err != nil {
			return err
		}
	}
	free, mass := e.chain.Free, 0.0
	if reading.Part == nil && reading.Step == 0 {
		mass = 1
	}
	for i := range x.Rows {
		m := mark{look: markov.Look{X: x.At(i, 0), States: states, Features: make([]float64, e.chain.Features)}, reading: index, point: i, mass: mass}
		setAll(m.look.Features[:free], mass)
		if probe != nil && len(e.roots) > 0 {
			floats.MulTo(m.look.Features[free:], probe.q.Row(i), e.roots)
			m.unseen = probe.unseen[i]
		}
		e.marks = append(e.marks, m)
	}
	return nil
}

// ErrNoSlope says that a kernel's fits have corners.
var ErrNoSlope = errors.New("the fits of a Laplace kernel have a corner at every row, and so no slope")

// statesOf returns the weights on the state that give the sum of some of the processes, or its slope.
func (r *Recursion) statesOf(processes []markov.Process, slope bool) (weights []float64, err error) {
	for _, p := range r.processes {
		own := make([]float64, p.States)
		switch i := slices.Index(processes, p); {
		case i < 0:
		case !slope:
			own[0], processes = 1, slices.Delete(processes, i, i+1)
		case p.States == 1:
			return nil, ErrNoSlope
		default:
			own[0], own[1], processes = -p.Rate, p.Rate, slices.Delete(processes, i, i+1)
		}
		weights = append(weights, own...)
	}
	if len(processes) > 0 {
		return nil, errors.New("the part is not a sum of the kernel's own terms")
	}
	return weights, nil
}

// pass fills in the answers at a few values of γ.
func (e *errand) pass(ctx context.Context, gammas []float64, answers []Answer, progress func(float64)) error {
	m, ridges := float64(len(e.order)), make([]float64, len(gammas))
	for l, gamma := range gammas {
		ridges[l], answers[l] = m*max(gamma, e.LeastGamma()), e.blankAnswer()
	}
	sums, err := e.chain.Pass(ctx, ridges, markov.Visitor{Looks: e.looks, Progress: progress, Row: e.rowVisitor(ridges, answers), Look: func(look int, mean, variance []float64) {
		at := e.marks[look]
		for l := range answers {
			a, value := &answers[l], (at.mass*e.units.mean+mean[l])*e.units.scale
			if at.reading == len(e.Readings) {
				a.TestMSE += e.tested.at(at.point) * (e.TestY[at.point] - value) * (e.TestY[at.point] - value)
			} else {
				a.Mean[at.reading][at.point], a.SD[at.reading][at.point] = value, math.Sqrt(max(variance[l]+at.unseen, 0)/ridges[l])
			}
		}
	}})
	for l, s := range sums {
		a, ridge, n := &answers[l], ridges[l], m-float64(e.chain.Free)
		a.Step = e.units.step(ridgeStep(gammas[l], ridge, m, s.Misfit, ridge*ridge*s.Squares, ridge*s.Slack, s.LOO))
		if gammas[l] < e.LeastGamma() {
			a.ErrorBound = math.NaN()
		}
		a.Evidence, a.TestMSE = e.units.squared(ridge*s.Misfit/n*math.Exp(s.LogVolume/n)), a.TestMSE/float64(len(e.TestY))
		for _, sd := range append(slices.Clip(a.SD), a.Rows.SD) {
			floats.Scale(a.NoiseSD, sd)
		}
	}
	return err
}

func (e *errand) blankAnswer() (a Answer) {
	rows := len(e.Rows)
	if e.AllRows {
		rows = len(e.order)
	}
	a.Rows = rowsOver(make([]float64, rowsFields*rows))
	for _, reading := range e.Readings {
		points := matrixOf(reading.Points).Rows
		a.Mean, a.SD = append(a.Mean, make([]float64, points)), append(a.SD, make([]float64, points))
	}
	return a
}

// rowVisitor returns what fills in the answers' rows, but for the noise's part in their deviations. It is nil if none are asked for.
func (e *errand) rowVisitor(ridges []float64, answers []Answer) func(row int, weight, slack []float64) {
	fill := func(slot, row int, weight, slack []float64) {
		w := rowWeights{each: e.chain.Weights}.at(row)
		for l, ridge := range ridges {
			out, residual, leverage := &answers[l].Rows, ridge/w*weight[l], min(max(1-ridge/w*slack[l], 0), 1)
			out.Fitted[slot], out.Residual[slot] = e.units.level(e.chain.V[row]-residual), residual*e.units.scale
			out.LOOResidual[slot], out.Leverage[slot], out.SD[slot] = weight[l]/slack[l]*e.units.scale, leverage, math.Sqrt(leverage/w)
		}
	}
	switch {
	case e.AllRows:
		return func(row int, weight, slack []float64) { fill(int(e.order[row]), row, weight, slack) }
	case len(e.slots) == 0:
		return nil
	}
	return func(row int, weight, slack []float64) {
		for _, slot := range e.slots[row] {
			fill(slot, row, weight, slack)
		}
	}
}

// Score returns what a selector minimizes. It is NaN unless that [Selector.ComparesKernels].
func (a Answer) Score(selector Selector) float64 {
	switch selector {
	case LOO:
		return a.LOOMSE
	case GCV:
		return a.GCV
	case Evidence:
		return a.Evidence
	default:
		return math.NaN()
	}
}
