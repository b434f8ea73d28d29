package fit

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A selection is the lasso's solution for each response at one γ.
type selection struct {
	path      *selecting
	solutions []*solver.Coefficients
	result    Result
	// validated is nil until the folds have been solved.
	validated atomic.Pointer[validation]
}

// A validation holds each response's solution without each fold, and their errors on the rows that they lack.
type validation struct {
	folds [][]*solver.Coefficients
	step  Step
}

func newSelection(s *selecting, solutions []*solver.Coefficients) *selection {
	d, f := s.problem.Data, &selection{path: s, solutions: solutions}
	r := Result{Step: blankStep(solutions[0].Gamma), Link: s.method.Link, Delta: s.method.Delta}
	r.DF, r.Norm, r.Objective = 0, 0, 0
	inUse := map[int]bool{}
	for _, c := range solutions {
		r.DF += c.DF / float64(len(solutions))
		r.Norm, r.Objective = math.Hypot(r.Norm, floats.Norm(c.Values, 2)), r.Objective+c.Objective
		r.Unconverged = r.Unconverged || !c.Converged
		for _, j := range c.Inputs {
			inUse[d.Design.Features[j].Input] = true
		}
	}
	r.InUse = float64(len(inUse))
	if r.Unconverged {
		r.Warnings = data.Warning("not converged at γ = %.3g; a larger γ is easier", r.Gamma)
	}
	sums := f.sums(d.Design.X)
	r.TrainDeviance, r.TrainMSE, r.TrainErrorRate = s.errors(d, sums)
	if d.HeldOut != nil {
		r.HeldOutDeviance, r.HeldOutMSE, r.HeldOutErrorRate = s.errors(d.HeldOut, f.sums(d.HeldOut.Design.X))
	}
	if rows := float64(d.Rows()); r.Link == Direct && len(solutions) == 1 && r.DF < rows {
		r.NoiseSD = math.Sqrt(solutions[0].Deviance * rows / (rows - r.DF))
	}
	r.Discounted = s.discounted(d, sums[0])
	f.result = r
	return f
}

// errors returns those that apply of the mean deviance, the squared error and the error rate, given each response's sums at some rows.
func (s *selecting) errors(d *data.Data, sums [][]float64) (deviance, mse, rate float64) {
	if len(sums) > 1 {
		return math.NaN(), math.NaN(), d.ErrorRate(Winners(sums))
	}
	if s.method.Flag == LossFlag {
		return s.judge(d, sums[0])
	}
	return math.NaN(), d.Mean(func(i int) float64 { return s.miss(d, sums, i) }), d.ErrorRate(sums[0])
}

// miss returns a row's deviance, summed over the responses.
func (s *selecting) miss(d *data.Data, sums [][]float64, row int) (sum float64) {
	y := d.Response.Values[row]
	if len(sums) == 1 {
		return s.loss.Deviance(s.observed(y), sums[0][row])
	}
	for _, own := range sums {
		sum += own[row] * own[row]
	}
	return sum + 1 - 2*sums[int(y)][row]
}

func (f *selection) Result() Result { return f.result }

func (f *selection) sums(x *mat.Dense) (sums [][]float64) {
	for _, c := range f.solutions {
		sums = append(sums, sumsAt(c, x))
	}
	return sums
}

func sumsAt(c *solver.Coefficients, x *mat.Dense) []float64 {
	sums := make([]float64, x.RawMatrix().Rows)
	for i := range sums {
		sums[i] = c.At(x.RawRowView(i))
	}
	return sums
}

// validate solves without each fold, unless that has been done.
func (f *selection) validate(ctx context.Context) (*validation, error) {
	if v := f.validated.Load(); v != nil {
		return v, nil
	}
	s, d := f.path, f.path.problem.Data
	_, leave, err := s.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	v := &validation{step: blankStep(f.result.Gamma)}
	for _, r := range s.each {
		folds, err := r.folds.Get(ctx, struct{}{}, func() (*solver.LassoFolds, error) { return r.Folds(ctx, s.foldOf) })
		if err != nil {
			return nil, err
		}
		solutions, err := folds.Solve(ctx, f.result.Gamma)
		if err != nil {
			return nil, err
		}
		v.folds = append(v.folds, solutions)
	}
	sums, misses := s.leftOut(v, data.Spread(d.Rows(), d.Rows())), make([]float64, d.Rows())
	v.step.LOODeviance, v.step.LOOMSE, v.step.LOOErrorRate = s.errors(d, sums)
	for i := range misses {
		misses[i] = s.miss(d, sums, i)
	}
	mean := d.Mean(func(i int) float64 { return misses[i] })
	v.step.ScoreSE = math.Sqrt(d.Mean(func(i int) float64 { return d.Weight(i) * (misses[i] - mean) * (misses[i] - mean) }) / float64(d.Rows()-1))
	if len(sums) > 1 {
		v.step.Brier = mean
	}
	f.validated.Store(v)
	return v, nil
}

// leftOut returns each response's sums at some rows, from the solution without that row's fold. They are NaN if v is nil.
func (s *selecting) leftOut(v *validation, rows []int) (sums [][]float64) {
	for response := range s.each {
		own := unknown(len(rows))
		for k := 0; k < len(rows) && v != nil; k++ {
			own[k] = v.folds[response][s.foldOf[rows[k]]].At(s.problem.Data.Design.X.RawRowView(rows[k]))
		}
		sums = append(sums, own)
	}
	return sums
}

func (f *selection) Sample() Rows {
	rows, sample := f.path.problem.Data.Sample()
	return f.rowsOf(sample, f.path.leftOut(f.validated.Load(), rows))
}

func (f *selection) Rows(ctx context.Context, step *Step, report jobs.Reporter) (Rows, error) {
	report.On(Validating)(0)
	v, err := f.validate(ctx)
	if err != nil {
		return Rows{}, err
	}
	step.FillMissing(v.step)
	d := f.path.problem.Data
	return f.rowsOf(d, f.path.leftOut(v, data.Spread(d.Rows(), d.Rows()))), nil
}

func (f *selection) rowsOf(d *data.Data, leftOut [][]float64) Rows {
	sums, y, none := f.sums(d.Design.X), d.Response.Values, unknown(d.Rows())
	if len(sums) == 1 {
		rows := f.path.rows(y, sums[0], leftOut[0])
		rows.SD, rows.Leverage = none, none
		return rows
	}
	each := make([]solver.Rows, len(sums))
	for class, own := range leftOut {
		each[class] = solver.Rows{Fitted: sums[class], Leverage: none, LOOResidual: floats.SubTo(own, d.Indicator(class).Response.Values, own)}
	}
	return winners(each, y)
}

// read returns the values of a reading. The linear kernel has one term, and one slope.
func (f *selection) read(r solver.Reading) Values {
	s, c, sums := f.path, f.solutions[0], f.sums(r.Points)
	switch {
	case r.Step > 0:
		return Values{Mean: slices.Repeat(f.dense(c)[:1], len(sums[0]))}
	case r.Part != nil:
		floats.AddConst(-c.Intercept, sums[0])
	case len(sums) > 1:
		return Values{Mean: Winners(sums), Classes: sums}
	case s.method.Link != Direct:
		return Values{Mean: s.means(sums[0]), G: sums[0]}
	}
	return Values{Mean: sums[0]}
}

// dense returns a solution's coefficient for every column of the design.
func (f *selection) dense(c *solver.Coefficients) []float64 {
	all := make([]float64, len(f.path.problem.Data.Design.Features))
	for k, j := range c.Inputs {
		all[j] = c.Values[k]
	}
	return all
}

// Predictors has a centre for each response, which is its coefficients: under the linear kernel, that unit is the fit.
func (f *selection) Predictors(context.Context) (predictors []*solver.Predictor, _ error) {
	centres := mat.NewDense(len(f.solutions), len(f.path.problem.Data.Design.Features), nil)
	for i, c := range f.solutions {
		centres.SetRow(i, f.dense(c))
		e := solver.Expansion{Kernel: solver.Linear(), Centres: centres, Weights: make([]float64, len(f.solutions)), Intercept: c.Intercept}
		e.Weights[i] = 1
		predictors = append(predictors, &solver.Predictor{Expansion: e})
	}
	return predictors, nil
}
