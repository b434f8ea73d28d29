package solver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"regpath/solver/internal/dense"
	"regpath/solver/internal/elastic"
	"regpath/solver/internal/parallel"
	"regpath/solver/internal/simd"
)

// A Lasso minimizes, over the coefficients β of the inputs and a free intercept b,
//
//	(1/m) Σ V(vᵢ, b + xᵢ·β) + γ (α‖β‖₁ + (1 − α)‖β‖²).
//
// Below α = 1 that is the elastic net. It keeps its solutions, and starts from the nearest above, so it is
// quickest along falling values of γ. It is safe for concurrent use.
type Lasso struct {
	// rows is the problem in working units, with centres taken from its inputs and weights that sum to 1.
	rows    elastic.Problem
	centres []float64
	loss    Loss
	units   units
	alpha   float64
	team    parallel.Team

	// solved is what is minimized: rows, or fewer that have the same minimum. Then means gives the intercept.
	solved elastic.Problem
	means  []float64
	// flat is where every path starts: at the γ of [Lasso.Top], with no input in use.
	flat *Coefficients
	// partial is whether some rows are left out. Its solutions then only predict those, and have no DF.
	partial bool

	mu        sync.Mutex
	solutions []*Coefficients // by rising γ
	// idle is the last descent, which saves the next one its Hessian if that goes on from there.
	idle atomic.Pointer[lassoDescent]
}

type lassoDescent struct {
	*elastic.Descent
	gamma float64
}

// Coefficients are a [Lasso]'s solution at one γ. They are immutable.
type Coefficients struct {
	Gamma float64
	// Inputs lists the columns in use, rising, and Values their coefficients.
	Inputs    []int
	Values    []float64
	Intercept float64
	// Deviance is the mean over the rows. Objective is the mean loss plus the penalty.
	Deviance, Objective float64
	// DF counts the intercept and the inputs in use, and under the elastic net less than 1 for each of those.
	DF float64
	// Converged is whether the optimality conditions hold to 10⁻⁸ of γα, or to rounding.
	Converged bool

	point elastic.Point
}

// At returns b + x·β.
func (c *Coefficients) At(x []float64) float64 {
	sum := c.Intercept
	for n, j := range c.Inputs {
		sum += c.Values[n] * x[j]
	}
	return sum
}

// NewLasso prepares a problem, whose kernel it does not read, for an α above 0 and up to 1.
func NewLasso(ctx context.Context, p Problem, loss Loss, alpha float64, o Options) (*Lasso, error) {
	p.Kernel = Linear()
	x, team := matrixOf(p.X), parallel.Team(o.Workers)
	if err := cmp.Or(p.validate(), o.validate(), checkWeights(p.Weights, x.Rows), checkFinite(ctx, team, "inputs", x)); err != nil {
		return nil, err
	}
	switch {
	case !(0 < alpha && alpha <= 1):
		return nil, fmt.Errorf("the α of the elastic net must be above 0 and at most 1, not %g", alpha)
	case loss == nil:
		return nil, errors.New("there is no loss: use Square, Huber, Logistic or Poisson")
	}
	rows := elastic.Problem{Inputs: dense.New(x.Cols, x.Rows), Weights: slices.Clone(p.Weights), Intercept: !p.NoIntercept}
	dense.Transpose(rows.Inputs, x)
	if rows.Weights == nil {
		rows.Weights = slices.Repeat([]float64{1}, x.Rows)
	}
	simd.Scale(1/simd.Sum(rows.Weights), rows.Weights)
	centres := make([]float64, x.Cols)
	for j := range centres {
		column := rows.Inputs.Row(j)
		if rows.Intercept { // so that an offset costs no digits
			centres[j] = simd.Dot(column, rows.Weights)
			simd.Offset(column, column, -centres[j])
		}
		if !finite(simd.Dot(column, column)) {
			return nil, fmt.Errorf("column %d of the inputs is too large to be squared; scale it", j+1)
		}
	}
	return (&Lasso{rows: rows, centres: centres, alpha: alpha, team: team}).For(ctx, p.Y, loss)
}

// For returns the lasso of another response, which shares l's inputs.
func (l *Lasso) For(ctx context.Context, y []float64, loss Loss) (_ *Lasso, err error) {
	if len(y) != len(l.rows.Weights) {
		return nil, mismatch(len(l.rows.Weights), y)
	}
	if err := checkFinite(ctx, l.team, "response", dense.Over(len(y), 1, y)); err != nil {
		return nil, err
	}
	other := &Lasso{rows: l.rows, centres: l.centres, alpha: l.alpha, team: l.team}
	var v []float64
	if other.loss, v, other.units.scale, err = loss.Prepare(y); err != nil {
		return nil, err
	}
	if loss.Noise() == Additive && l.rows.Intercept {
		other.units.mean = slices.Sorted(slices.Values(v))[len(v)/2]
		simd.Offset(v, v, -other.units.mean)
	}
	other.rows.Response, other.rows.Loss = v, other.loss
	return other, other.start(ctx)
}

// start finds the flat fit, and the γ below which an input enters it.
func (l *Lasso) start(ctx context.Context) (err error) {
	const leastAlpha = 1e-3 // under which the coefficients are tiny long before they are 0
	l.solved = l.rows
	if x := l.rows.Inputs; l.loss == Square() && x.Cols > 2*x.Rows {
		if l.solved, l.means, err = l.rows.Compress(ctx); err != nil {
			return err
		}
	}
	constant := l.solved
	constant.Inputs = dense.Over(1, len(constant.Response), slices.Repeat([]float64{1}, len(constant.Response)))
	var level elastic.Point
	if constant.Intercept {
		if mean := l.loss.Link(simd.Dot(constant.Response, constant.Weights)); finite(mean) {
			level.Intercept = mean
		}
		d := elastic.NewDescent(constant, level)
		if _, err := d.Minimize(ctx, elastic.Penalty{Bound: 1}, 1e-14); err != nil {
			return err
		}
		level.Intercept = d.Intercept
	}
	top := 2 * floats.Norm(elastic.NewDescent(l.solved, level).Correlations(), math.Inf(1)) * l.units.scale / max(l.alpha, leastAlpha)
	l.flat = &Coefficients{Gamma: cmp.Or(top, 1), point: level}
	return nil
}

// Top returns the least γ at which no input is in use. For an α under 10⁻³ it is that of 10⁻³, and if no input is ever in use it is 1.
func (l *Lasso) Top() float64 { return l.flat.Gamma }

// Bytes returns about how much memory it takes, with five folds.
func (l *Lasso) Bytes() int64 {
	x := l.rows.Inputs
	side := min(x.Rows, x.Cols)
	return 8 * int64(x.Rows*x.Cols+(folds+1)*(side*side+6*len(l.solved.Response)+x.Cols))
}

// Solve minimizes at a γ above 0. The work is bounded; if it ends short, the result says so.
func (l *Lasso) Solve(ctx context.Context, gamma float64) (*Coefficients, error) {
	const (
		tolerance = 1e-8
		stage     = 0.7   // the most by which γ falls at once, which keeps out inputs that would only leave again
		deepest   = 1e-12 // of the top, below which stages gain nothing
	)
	if !(gamma > 0 && finite(gamma)) {
		return nil, errors.New("gamma must be a finite number above 0 for the lasso; at 0 it is the linear kernel's fit")
	}
	from, solved := l.above(gamma)
	if solved {
		return from, nil
	}
	d := l.idle.Swap(nil)
	if d == nil || d.gamma < gamma || d.gamma > from.Gamma {
		d = &lassoDescent{elastic.NewDescent(l.solved, from.point), from.Gamma}
	}
	for d.gamma *= stage; d.gamma > max(gamma, deepest*l.Top()); d.gamma *= stage {
		if _, err := d.Minimize(ctx, l.penalty(d.gamma), elastic.Rough); err != nil {
			return nil, err
		}
	}
	d.gamma = gamma
	converged, err := d.Minimize(ctx, l.penalty(gamma), tolerance)
	if err != nil {
		return nil, err
	}
	c := l.coefficients(d)
	c.Converged = converged
	if !l.partial {
		if err := l.assess(ctx, d, c); err != nil {
			return nil, err
		}
	}
	l.idle.Store(d)
	l.keep(c)
	return c, nil
}

func (l *Lasso) penalty(gamma float64) elastic.Penalty {
	return elastic.Penalty{Bound: min(max(gamma*l.alpha/2/l.units.scale, 1e-300), 1e300), Ridge: min(gamma*(1-l.alpha), 1e300)}
}

// above returns the solution at the least γ that is no less than one, or else the flat fit, and whether it is at that very γ.
func (l *Lasso) above(gamma float64) (c *Coefficients, solved bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i, solved := l.place(gamma); i < len(l.solutions) && (solved || l.solutions[i].Gamma < l.Top()) {
		return l.solutions[i], solved
	}
	return l.flat, false
}

func (l *Lasso) keep(c *Coefficients) {
	const mostKept = 1000
	l.mu.Lock()
	defer l.mu.Unlock()
	if i, known := l.place(c.Gamma); !known && len(l.solutions) < mostKept {
		l.solutions = slices.Insert(l.solutions, i, c)
	}
}

func (l *Lasso) place(gamma float64) (i int, known bool) {
	return slices.BinarySearchFunc(l.solutions, gamma, func(c *Coefficients, gamma float64) int { return cmp.Compare(c.Gamma, gamma) })
}

// coefficients returns a descent's point in the data's units.
func (l *Lasso) coefficients(d *lassoDescent) *Coefficients {
	c := &Coefficients{Gamma: d.gamma, point: elastic.Point{Intercept: d.Intercept}}
	order := make([]int, len(d.Inputs))
	for n := range order {
		order[n] = n
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(d.Inputs[a], d.Inputs[b]) })
	intercept := d.Intercept
	if l.means != nil {
		intercept = l.means[len(l.centres)]
	}
	for _, n := range order {
		j, value := d.Inputs[n], d.Coefficients[n]
		if value == 0 {
			continue
		}
		c.Inputs, c.Values = append(c.Inputs, j), append(c.Values, value*l.units.scale)
		c.point.Coefficients = append(c.point.Coefficients, value)
		intercept -= value * l.centres[j]
		if l.means != nil {
			intercept -= value * l.means[j]
		}
	}
	c.point.Inputs, c.Intercept = c.Inputs, l.units.level(intercept)
	return c
}

// assess fills in a solution's deviance, objective and degrees of freedom.
func (l *Lasso) assess(ctx context.Context, d *lassoDescent, c *Coefficients) (err error) {
	var deviance, floor float64
	for i, g := range d.Fitted() {
		deviance += l.solved.Weights[i] * l.loss.Deviance(l.solved.Response[i], g)
		floor += l.solved.Weights[i] * l.loss.Floor(l.solved.Response[i])
	}
	penalty := l.alpha*floats.Norm(c.Values, 1) + (1-l.alpha)*floats.Dot(c.Values, c.Values)
	c.Deviance = l.units.squared(deviance)
	c.Objective = l.units.squared(l.loss.Noise().variance()*deviance+floor) + c.Gamma*penalty
	c.DF, err = d.Freedom(ctx)
	if l.rows.Intercept {
		c.DF++
	}
	return err
}
