package fit

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// trained is the route of an objective that is minimized afresh at each γ, and judged by five-fold cross-validation.
type trained struct {
	known
	trainer *solver.Trainer
	// latest is the fit that the next one starts from.
	latest atomic.Pointer[solver.Network]
}

func openTrained(ctx context.Context, k known, report jobs.Reporter) (Path, error) {
	report.On(Training)(0)
	m, method := k.request.Machine, k.request.Method
	problem, err := k.problem.forSolver()
	if err != nil {
		return nil, err
	}
	options, leave, err := m.Admit(ctx, k.problem, nil)
	if err != nil {
		return nil, err
	}
	defer leave()
	start := time.Now()
	trainer, err := solver.NewTrainer(ctx, problem, method.trained(method), options)
	if err != nil {
		return nil, m.withRemedy(err)
	}
	jobs.Charge(m.Budget, trainer, trainer.Bytes())
	k.gammas = coarseGrid(trainer.GammaRange())
	k.traits.Measures, k.traits.Validation = []Measure{RMSE}, "5-fold"
	if method.Classifies {
		k.traits.Measures[0] = ErrorRate
	}
	k.traits.Exact, k.traits.Rank = true, -1
	k.traits.Route, k.traits.Took = "solved at each γ", time.Since(start)
	return &trained{known: k, trainer: trainer}, nil
}

// turn waits until the budget allows more work.
func (t *trained) turn(ctx context.Context) (leave func(), err error) {
	_, leave, err = t.request.Machine.AdmitRepeated(ctx, Problem{Data: t.problem.Data}, 20, nil) // for the folds and the iterations
	return leave, err
}

// validated returns the step of which only the five-fold error is known.
func (t *trained) validated(gamma, score float64) Step {
	step := blankStep(gamma)
	if t.request.Method.Classifies {
		step.LOOErrorRate = score
	} else {
		step.LOOMSE = score
	}
	return step
}

func (t *trained) Score(_ solver.Selector, step Step) float64 {
	if t.request.Method.Classifies {
		return step.LOOErrorRate
	}
	return step.LOOMSE
}

func (t *trained) Scan(ctx context.Context, gammas []float64, report jobs.Reporter) (results []Result, _ error) {
	leave, err := t.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	scores, err := t.trainer.CrossValidate(ctx, gammas, report.On(Validating))
	for i, score := range scores {
		results = append(results, Result{Step: t.validated(gammas[i], score)})
	}
	return results, err
}

func (t *trained) Scores(ctx context.Context, _ Rule, report jobs.Reporter) (*Scores, error) {
	return scoreGrid(ctx, t, t.traits.Validation, report)
}

func (t *trained) Fit(ctx context.Context, gamma float64) (Fit, error) {
	leave, err := t.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	n, err := t.trainer.Train(ctx, gamma, t.latest.Load())
	if err != nil {
		return nil, err
	}
	t.latest.Store(n)
	r := Result{Step: blankStep(n.Gamma), Unconverged: !n.Converged}
	r.TrainMSE, r.TrainErrorRate = n.TrainMSE, n.ErrorRate
	r.Norm, r.Objective, r.Active = n.Norm, n.Objective, float64(len(n.Active))
	if r.Unconverged {
		r.Warnings = data.Warning("not converged at γ = %.3g: the objective may be %.2g of itself above its minimum", gamma, n.Gap)
	}
	if t.request.Method.Objective == &l1 && t.problem.Kernel.Traits().Linear {
		r.Warnings = append(r.Warnings, data.Warning("--penalty l1 selects rows, not inputs; to select inputs, give --penalty lasso")...)
	}
	if held := t.problem.Data.HeldOut; held != nil {
		predicted, err := n.Predict(ctx, held.Design.X)
		if err != nil {
			return nil, err
		}
		if t.request.Method.Classifies {
			r.HeldOutErrorRate = held.ErrorRate(t.drawn(predicted))
		} else {
			r.HeldOutMSE = math.Pow(floats.Distance(predicted, held.Response.Values, 2), 2) / float64(held.Rows())
		}
	}
	return &network{t, n, r}, nil
}

// labelling returns how a value of the trainer's becomes one of the response: times half, plus middle. A classifier works with the labels ±1.
func (t *trained) labelling() (middle, half float64) {
	response := t.problem.Data.Response
	if t.request.Method.Classifies {
		return response.Threshold(), response.Max/2 - response.Min/2
	}
	return 0, 1
}

// drawn takes values of the trainer's to the response's units, in place.
func (t *trained) drawn(values []float64) []float64 {
	middle, half := t.labelling()
	floats.Scale(half, values)
	floats.AddConst(middle, values)
	return values
}

func (t *trained) Read(_ context.Context, _ []float64, readings ...solver.Reading) (Reader, error) {
	return func(ctx context.Context, f Fit) (values []Values, err error) {
		values = make([]Values, len(readings))
		for i := 0; i < len(readings) && err == nil; i++ {
			values[i].Mean, err = t.read(ctx, f.(*network).network.Expansion, readings[i])
		}
		return values, err
	}, nil
}

func (t *trained) read(ctx context.Context, e solver.Expansion, r solver.Reading) ([]float64, error) {
	at := func(shift float64) ([]float64, error) {
		x := mat.DenseCopyOf(r.Points)
		for i := range x.RawMatrix().Rows {
			x.Set(i, 0, x.At(i, 0)+shift)
		}
		if r.Part != nil {
			return solver.Expansion{Kernel: r.Part, Centres: e.Centres, Weights: e.Weights}.Predict(ctx, x)
		}
		values, err := e.Predict(ctx, x)
		return t.drawn(values), err
	}
	after, err := at(r.Step)
	if r.Step == 0 || err != nil {
		return after, err
	}
	before, err := at(-r.Step)
	if err != nil {
		return nil, err
	}
	floats.Sub(after, before)
	floats.Scale(0.5/r.Step, after)
	return after, nil
}

// A network is a trainer's solution at one γ.
type network struct {
	path    *trained
	network *solver.Network
	result  Result
}

func (f *network) Result() Result           { return f.result }
func (f *network) Network() *solver.Network { return f.network }

func (f *network) Sample() Rows {
	rows, sample := f.path.problem.Data.Sample()
	return f.rowsOf(sample.Response.Values, data.Pick(f.network.Fitted, rows), unknown(len(rows)))
}

func (f *network) Rows(ctx context.Context, step *Step, report jobs.Reporter) (Rows, error) {
	report.On(Validating)(0)
	leave, err := f.path.turn(ctx)
	if err != nil {
		return Rows{}, err
	}
	defer leave()
	leftOut, score, err := f.path.trainer.LeftOut(ctx, step.Gamma)
	if err != nil {
		return Rows{}, err
	}
	step.FillMissing(f.path.validated(step.Gamma, score))
	return f.rowsOf(f.path.problem.Data.Response.Values, f.network.Fitted, leftOut), nil
}

// rowsOf gives a classifier's residuals from the labels ±1. Its loss is 0 for a row that is beyond its label.
func (f *network) rowsOf(response, fitted, leftOut []float64) Rows {
	none := unknown(len(response))
	out := Rows{Rows: solver.Rows{Fitted: fitted, SD: none, Leverage: none}, Sums: fitted, Predicted: f.path.drawn(slices.Clone(leftOut))}
	middle, half := f.path.labelling()
	for i, y := range response {
		label := (y - middle) / half
		missed := label - leftOut[i]
		out.Residual, out.LOOResidual = append(out.Residual, label-fitted[i]), append(out.LOOResidual, missed)
		if f.path.request.Method.Classifies {
			missed = math.Copysign(math.Sqrt(max(label*missed, 0)), label)
		}
		out.Deviance = append(out.Deviance, missed)
	}
	return out
}

func (f *network) Predictors(context.Context) ([]*solver.Predictor, error) {
	return one(&solver.Predictor{Expansion: f.network.Expansion}, nil)
}
