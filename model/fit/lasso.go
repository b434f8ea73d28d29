package fit

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

var lasso = Objective{
	Name: "lasso", About: "a linear fit that selects among the inputs", Flag: PenaltyFlag, Hint: lassoHint,
	alpha:  1,
	smooth: func(Method) solver.Loss { return solver.Square() },
}

var elastic = Objective{
	Name: "elastic", About: "the lasso with a ridge, which keeps like inputs together", Flag: PenaltyFlag, Hint: lassoHint,
	alpha: 0.5, mixes: true,
	smooth: func(Method) solver.Loss { return solver.Square() },
}

const lassoHint = "Raise γ and inputs drop out of the fit. The path view shows in what order."

// selecting is the route of the lasso and the elastic net, under any smooth loss. It is judged by five-fold cross-validation.
type selecting struct {
	known
	smoothLoss
	// each has one for the response, or one for each of several classes. foldOf holds each row's fold.
	each   []*lassoResponse
	foldOf []int
	// borrowed is whether it is one class of another path, which has done the work.
	borrowed bool
	fits     jobs.Memo[float64, *selection]
}

// A lassoResponse is the lasso of one response, and its folds once they are wanted.
type lassoResponse struct {
	*solver.Lasso
	folds jobs.Memo[struct{}, *solver.LassoFolds]
}

// selectingClasses fits the indicator of each of three or more classes at the same γ, and the largest fit wins.
type selectingClasses struct {
	*selecting
	classes []*selecting
}

func (c *selectingClasses) Response(class int) Path { return c.classes[class] }

// lassoSteps is how many values of γ the grid has to a decade.
const lassoSteps = 20

func openLasso(ctx context.Context, k known, report jobs.Reporter) (_ Path, err error) {
	start, d := time.Now(), k.problem.Data
	s := &selecting{known: k, foldOf: d.Folds(5)}
	if s.smoothLoss, err = lossOf(ctx, k, report); err != nil {
		return nil, err
	}
	options, leave, err := s.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	if err := s.prepare(ctx, options); err != nil {
		return nil, err
	}
	if s.gammas, err = s.walk(ctx, report.On(Training)); err != nil {
		return nil, err
	}
	s.traits.Cost, s.traits.Measures, s.traits.Validation = Walked, s.measures(), "5-fold"
	s.traits.Exact, s.traits.Rank = true, -1
	s.traits.Route, s.traits.Took = "solved at each γ", time.Since(start)
	s.fits.Keep = 2 * len(s.gammas)
	if !d.Response.ManyClasses() {
		return s, nil
	}
	all := &selectingClasses{selecting: s}
	for class := range s.each {
		own := &selecting{known: s.indicator(class), smoothLoss: s.smoothLoss, each: s.each[class : class+1], foldOf: s.foldOf, borrowed: true}
		own.fits.Keep, own.response = s.fits.Keep, own.problem.Data.Response
		all.classes = append(all.classes, own)
	}
	s.traits.Measures = []Measure{ErrorRate}
	return all, nil
}

// turn waits until the budget allows more work.
func (s *selecting) turn(ctx context.Context) (solver.Options, func(), error) {
	d := s.problem.Data
	return s.request.Machine.AdmitRepeated(ctx, s.problem.Capped(len(d.Design.Features)), float64(20*max(len(d.Response.Levels)-1, 1)), nil)
}

// prepare makes the lasso of each response.
func (s *selecting) prepare(ctx context.Context, options solver.Options) error {
	d := s.problem.Data
	problem := solver.Problem{X: d.Design.X, Y: d.Response.Values, NoIntercept: s.problem.NoIntercept, Weights: d.Weights}
	l, err := solver.NewLasso(ctx, problem, s.loss, s.method.Alpha, options)
	if err != nil {
		return err
	}
	lassos := []*solver.Lasso{l}
	if d.Response.ManyClasses() {
		lassos = make([]*solver.Lasso, len(d.Response.Levels))
		for class := range lassos {
			if lassos[class], err = l.For(ctx, d.Indicator(class).Response.Values, s.loss); err != nil {
				return err
			}
		}
	}
	for _, own := range lassos {
		r := &lassoResponse{Lasso: own}
		r.folds.Keep = 1
		s.each = append(s.each, r)
		jobs.Charge(s.request.Machine.Budget, own, own.Bytes())
	}
	return nil
}

// walk solves from where no input is in use down to where nothing more happens, and returns that grid.
func (s *selecting) walk(ctx context.Context, progress func(float64)) ([]float64, error) {
	const decades = 9
	top := 0.0
	for _, r := range s.each {
		top = max(top, r.Top())
	}
	first, falling := math.Ceil(lassoSteps*math.Log10(top))+1, make([]float64, decades*lassoSteps)
	for i := range falling {
		falling[i] = Round(math.Pow(10, (first-float64(i))/lassoSteps), 3)
	}
	count := 0
	for _, r := range s.each {
		own, err := r.Foot(ctx, falling, progress)
		if err != nil {
			return nil, err
		}
		count = max(count, own)
	}
	slices.Reverse(falling[:count])
	return falling[:count:count], nil
}

func (s *selecting) Fit(ctx context.Context, gamma float64) (Fit, error) {
	return s.selection(ctx, gamma)
}

func (s *selecting) selection(ctx context.Context, gamma float64) (*selection, error) {
	return s.fits.Get(ctx, gamma, func() (*selection, error) {
		if !s.borrowed && !slices.Contains(s.gammas, gamma) {
			_, leave, err := s.turn(ctx)
			if err != nil {
				return nil, err
			}
			defer leave()
		}
		solutions := make([]*solver.Coefficients, len(s.each))
		for i, r := range s.each {
			var err error
			if solutions[i], err = r.Solve(ctx, gamma); err != nil {
				return nil, err
			}
		}
		return newSelection(s, solutions), nil
	})
}

func (s *selecting) Score(_ solver.Selector, step Step) float64 {
	switch s.traits.Measures[0] {
	case Deviance:
		return step.LOODeviance
	case ErrorRate:
		return step.Brier
	default:
		return step.LOOMSE
	}
}

func (s *selecting) Scan(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Result, error) {
	results := make([]Result, len(gammas))
	for i, gamma := range slices.Backward(gammas) {
		report.On(Validating)(1 - float64(i+1)/float64(len(gammas)))
		f, err := s.selection(ctx, gamma)
		if err != nil {
			return nil, err
		}
		v, err := f.validate(ctx)
		if err != nil {
			return nil, err
		}
		results[i] = f.result
		results[i].FillMissing(v.step)
	}
	return results, nil
}

// Scores adds the one-standard-error pick. Neither end of the grid is a doubt: the path goes no further.
func (s *selecting) Scores(ctx context.Context, _ Rule, report jobs.Reporter) (*Scores, error) {
	scores, err := scoreGrid(ctx, s, s.traits.Validation, report)
	if err != nil {
		return nil, err
	}
	best := scores.Open
	scores.Doubts, scores.Simplest = nil, best.Gamma
	for _, step := range scores.Steps {
		if step.Gamma > best.Gamma && s.Score(solver.LOO, step) <= s.Score(solver.LOO, best)+best.ScoreSE {
			scores.Simplest = step.Gamma
		}
	}
	if best.InUse == 0 && s.response.Min < s.response.Max {
		scores.Doubts = data.Note("no input is in use: on rows that are left out, none does better than a flat fit")
	}
	return scores, nil
}

func (s *selecting) Read(_ context.Context, _ []float64, readings ...solver.Reading) (Reader, error) {
	return func(_ context.Context, f Fit) ([]Values, error) {
		values := make([]Values, len(readings))
		for i, r := range readings {
			values[i] = f.(*selection).read(r)
		}
		return values, nil
	}, nil
}

func (s *selecting) Sums(ctx context.Context, x *mat.Dense, gammas []float64) (*mat.Dense, error) {
	sums := mat.NewDense(x.RawMatrix().Rows, len(gammas), nil)
	for k, gamma := range slices.Backward(gammas) {
		c, err := s.each[0].Solve(ctx, gamma)
		if err != nil {
			return nil, err
		}
		sums.SetCol(k, sumsAt(c, x))
	}
	return sums, nil
}

// Functionals reduces each to one point, as it can for a linear fit.
func (s *selecting) Functionals(ctx context.Context, n int, functional func(int) solver.Functional) (func(Fit) Values, error) {
	points, masses := make([][]float64, n), make([]float64, n)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		points[i], masses[i] = reduced(functional(i))
	}
	return func(f Fit) Values {
		c, v := f.(*selection).solutions[0], Values{Mean: make([]float64, n), SD: unknown(n)}
		for i, point := range points {
			v.Mean[i] = masses[i] * c.Intercept
			for k, j := range c.Inputs {
				v.Mean[i] += c.Values[k] * point[j]
			}
		}
		return v
	}, ctx.Err()
}

// reduced returns the weighted sum of a functional's points, and that of its weights. What cancels but for
// rounding is 0, so that an input that is not in use has no slope at all.
func reduced(f solver.Functional) (point []float64, mass float64) {
	const rounding = 1e-14
	cleaned := func(sum, size float64) float64 {
		if math.Abs(sum) <= rounding*size {
			return 0
		}
		return sum
	}
	_, columns := f.Points.Dims()
	point, sizes := make([]float64, columns), make([]float64, columns)
	for row, weight := range f.Weights {
		for j, x := range f.Points.RawRowView(row) {
			point[j] += weight * x
			sizes[j] += math.Abs(weight * x)
		}
	}
	for j, size := range sizes {
		point[j] = cleaned(point[j], size)
	}
	return point, cleaned(floats.Sum(f.Weights), floats.Norm(f.Weights, 1))
}
