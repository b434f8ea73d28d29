package elastic

import (
	"cmp"
	"context"
	"math"
	"slices"

	"regpath/solver/internal/simd"
)

// A Point is a linear fit: the inputs in use, their coefficients and the intercept.
type Point struct {
	Inputs       []int
	Coefficients []float64
	Intercept    float64
}

// A Descent holds a point, and moves it from one penalty's minimum to the next. It belongs to one goroutine at a time.
type Descent struct {
	Point
	problem Problem
	penalty Penalty
	// signs has one for each input in use, whose coefficient has that sign or is 0.
	signs   []float64
	hessian *hessian
	// These hold the fit at each row, and the loss' derivatives there times the row's weight.
	fitted, slopes, curves []float64
	// sizes holds each input's root mean square. Times rounding, that is how far its correlation with the slopes can be off.
	sizes    []float64
	rounding float64
	// near lists the inputs that came near the bound when all were last looked at. Most that enter are among them.
	near []int
}

// Rough is the tolerance at which it is plain which inputs are in use.
const Rough = 1e-2

// leastBatch is how many inputs may always enter at once.
const leastBatch = 8

// NewDescent starts from a point, which it does not change.
func NewDescent(p Problem, from Point) *Descent {
	const digits = 1e-13
	rows := len(p.Response)
	d := &Descent{problem: p, slopes: make([]float64, rows), curves: make([]float64, rows)}
	d.Point = Point{slices.Clone(from.Inputs), slices.Clone(from.Coefficients), from.Intercept}
	for _, c := range from.Coefficients {
		d.signs = append(d.signs, math.Copysign(1, c))
	}
	d.fitted = d.combine(d.Coefficients, d.Intercept)
	d.differentiate(d.fitted)

	for i, g := range d.fitted {
		d.rounding += digits * (math.Abs(d.slopes[i]) + d.curves[i]*math.Abs(g))
	}
	for j := range p.Inputs.Rows {
		d.sizes = append(d.sizes, math.Sqrt(simd.Dot(p.Inputs.Row(j), p.Inputs.Row(j))/float64(rows)))
	}
	return d
}

// Fitted returns the fit at each row, until the next move.
func (d *Descent) Fitted() []float64 { return d.fitted }

// Correlations returns the loss' derivative by each input's coefficient.
func (d *Descent) Correlations() []float64 {
	x := d.problem.Inputs
	correlations := make([]float64, x.Rows)
	simd.Dots(correlations, x.Data, x.Stride, d.slopes)
	return correlations
}

// Freedom returns the degrees of freedom of the coefficients at a minimum.
func (d *Descent) Freedom(ctx context.Context) (float64, error) {
	if d.penalty.Ridge == 0 || len(d.Inputs) == 0 {
		return float64(len(d.Inputs)), nil
	}
	if err := d.refactor(ctx); err != nil {
		return 0, err
	}
	return d.hessian.freedom(ctx)
}

// Minimize moves until the optimality conditions hold to within a share of the penalty's bound, or to rounding,
// and reports whether it got there. The work is bounded. After an error the descent is of no further use.
func (d *Descent) Minimize(ctx context.Context, penalty Penalty, tolerance float64) (converged bool, err error) {
	const patience = 100 // steps without progress
	d.penalty = penalty
	if d.hessian == nil {
		err = d.refactor(ctx)
	}
	goal, before, best, idle := max(Rough, tolerance), math.Inf(1), math.Inf(1), 0
	for steps := 20*patience + 20*min(d.problem.Inputs.Rows, len(d.fitted)); steps > 0 && idle < patience && err == nil; steps-- {
		gradient, worst := d.gradient()
		settled, inUse := worst <= goal, len(gradient)
		if settled {
			gradient = append(gradient, d.admit(max(goal, tolerance), goal <= tolerance)...)
		}
		switch {
		case len(gradient) > inUse:
			worst, best = math.Inf(1), math.Inf(1)
			goal = max(goal/2, tolerance/1e3) // since what is left of the others' gradient can push an input out again
			if d.hessian.byRows.Rows == 0 && isWide(len(d.Inputs), len(d.fitted)) {
				err = d.refactor(ctx)
			}
		case settled && goal <= tolerance:
			return true, nil
		case settled:
			goal, before = tolerance, math.Inf(1)
			continue
		case worst > d.expected()*before:
			err = d.refactor(ctx)
		}
		idle++
		if worst <= best {
			best, idle = worst, 0
		}
		before = worst
		if d.step(gradient) {
			before, idle = math.Inf(1), 0
		}
		err = cmp.Or(err, ctx.Err())
	}
	return false, err
}

// expected returns the share of the gradient that a step may leave before the Hessian is worth making again.
// That takes the work of about one step for every thirty columns.
func (d *Descent) expected() float64 {
	return min(float64(min(len(d.Inputs), len(d.fitted)))/500, 0.5)
}

func (d *Descent) refactor(ctx context.Context) error {
	h, err := newHessian(ctx, d.problem, d.Inputs, d.curves, d.penalty.Ridge)
	if err == nil {
		d.hessian = h
	}
	return err
}

// gradient returns the objective's, by the coefficients in use, and its largest entry beyond rounding as a share of the bound.
// The intercept's counts as that of the largest input.
func (d *Descent) gradient() (gradient []float64, worst float64) {
	for n, j := range d.Inputs {
		g := simd.Dot(d.problem.Inputs.Row(j), d.slopes) + d.penaltySlope(n)
		gradient, worst = append(gradient, g), max(worst, math.Abs(g)-d.rounding*d.sizes[j])
	}
	if d.problem.Intercept {
		worst = max(worst, slices.Max(d.sizes)*(math.Abs(simd.Sum(d.slopes))-d.rounding))
	}
	return gradient, worst / d.penalty.Bound
}

func (d *Descent) penaltySlope(n int) float64 {
	return d.penalty.Bound*d.signs[n] + d.penalty.Ridge*d.Coefficients[n]
}

// waiting returns the inputs out of use whose correlations exceed the bound, and correlations that hold at least theirs.
// They must exceed it by more than those in use may, so that a copy of one of those stays out.
// It looks beyond the near inputs only if none of those does, and it has to be sure.
func (d *Descent) waiting(tolerance float64, sure bool) (inputs []int, correlations []float64) {
	const near = 0.75 // of the bound
	exceeding := func() []int {
		for _, j := range d.Inputs {
			correlations[j] = 0
		}
		return slices.DeleteFunc(slices.Clone(d.near), func(j int) bool {
			return math.Abs(correlations[j]) <= d.penalty.Bound*(1+2*tolerance)+2*d.rounding*d.sizes[j]
		})
	}
	correlations = make([]float64, len(d.sizes))
	for _, j := range d.near {
		correlations[j] = simd.Dot(d.problem.Inputs.Row(j), d.slopes)
	}
	if inputs = exceeding(); len(inputs) > 0 || !sure {
		return inputs, correlations
	}
	correlations, d.near = d.Correlations(), d.near[:0]
	for j, c := range correlations {
		if math.Abs(c) > near*d.penalty.Bound {
			d.near = append(d.near, j)
		}
	}
	return exceeding(), correlations
}

// admit takes into use the first of the inputs that are waiting, and returns their entries of the gradient.
func (d *Descent) admit(tolerance float64, sure bool) (gradient []float64) {
	waiting, correlations := d.waiting(tolerance, sure)
	// In single precision copies tie, and the first of them enters.
	size := func(j int) float32 { return float32(math.Abs(correlations[j]) / d.penalty.Bound) }
	slices.SortStableFunc(waiting, func(i, j int) int { return cmp.Compare(size(j), size(i)) })

	h := d.hessian
	for n, j := range waiting[:min(len(waiting), leastBatch+len(d.Inputs)/4)] {
		column := d.problem.Inputs.Row(j)
		if spanned := h.add(column, d.problem.centre(column, h.curves, h.total)); spanned && n > 0 {
			h.remove(len(d.Inputs))
			continue
		}
		sign := -math.Copysign(1, correlations[j])
		d.Inputs, d.Coefficients, d.signs = append(d.Inputs, j), append(d.Coefficients, 0), append(d.signs, sign)
		gradient = append(gradient, correlations[j]+d.penalty.Bound*sign)
	}
	return gradient
}

// step takes a Newton step, as far as the objective falls and the signs hold. It reports whether an input left.
func (d *Descent) step(gradient []float64) (left bool) {
	direction, shift := d.direction(gradient)
	limit, first := d.room(direction)
	for ; limit == 0; limit, first = d.room(direction) { // one that has just entered would go the wrong way
		d.drop(first)
		gradient, left = slices.Delete(gradient, first, first+1), true
		direction, shift = d.direction(gradient)
	}
	length := d.search(direction, shift, limit)
	simd.Axpy(length, direction, d.Coefficients)
	d.Intercept += length * shift
	if length == limit && first >= 0 {
		d.drop(first)
		return true
	}
	return left
}

// direction returns the Newton step of the coefficients, and that of the intercept.
func (d *Descent) direction(gradient []float64) (direction []float64, shift float64) {
	h, pull := d.hessian, 0.0
	if d.problem.Intercept {
		pull = simd.Sum(d.slopes)
	}
	direction = make([]float64, len(gradient))
	for n, g := range gradient {
		direction[n] = h.means[n]*pull - g
	}
	h.solve(direction)
	return direction, -pull/max(h.total, least) - simd.Dot(direction, h.means)
}

// room returns how much of a step can be taken, and which coefficient then reaches 0, or −1 if all of it can.
func (d *Descent) room(direction []float64) (limit float64, first int) {
	limit, first = 1, -1
	for n, move := range direction {
		if reach := max(-d.Coefficients[n]/move, 0); move*d.signs[n] < 0 && reach <= limit {
			limit, first = reach, n
		}
	}
	return limit, first
}

// search shortens a step until it does not go far past the least objective along it, and moves the rows' fit there.
func (d *Descent) search(direction []float64, shift, length float64) float64 {
	const overshoot, tries = 0.1, 40
	change, trial := d.combine(direction, shift), make([]float64, len(d.fitted))
	penalty, bend := 0.0, d.penalty.Ridge*simd.Dot(direction, direction)
	for n, move := range direction {
		penalty += move * d.penaltySlope(n)
	}
	start := simd.Dot(change, d.slopes) + penalty
	for try := 0; try < tries && start < 0; try++ {
		copy(trial, d.fitted)
		simd.Axpy(length, change, trial)
		d.differentiate(trial)
		slope := simd.Dot(change, d.slopes) + penalty + length*bend
		if slope <= -overshoot*start {
			d.fitted = trial
			return length
		}
		if secant := start / (start - slope); secant > 0.1 {
			length *= min(secant, 0.9)
		} else { // which is also where the loss has overflowed
			length *= 0.1
		}
	}
	d.differentiate(d.fitted)
	return 0
}

func (d *Descent) drop(n int) {
	d.hessian.remove(n)
	d.Inputs = slices.Delete(d.Inputs, n, n+1)
	d.Coefficients = slices.Delete(d.Coefficients, n, n+1)
	d.signs = slices.Delete(d.signs, n, n+1)
}

// combine returns, at each row, a constant plus the inputs in use times some coefficients.
func (d *Descent) combine(coefficients []float64, constant float64) []float64 {
	sums := slices.Repeat([]float64{constant}, len(d.problem.Response))
	for n, j := range d.Inputs {
		simd.Axpy(coefficients[n], d.problem.Inputs.Row(j), sums)
	}
	return sums
}

func (d *Descent) differentiate(fitted []float64) {
	for i, w := range d.problem.Weights {
		if w > 0 {
			slope, curve := d.problem.Loss.Derivatives(d.problem.Response[i], fitted[i])
			d.slopes[i], d.curves[i] = w*slope, w*curve
		}
	}
}
