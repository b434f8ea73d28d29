package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// trained is the route of an objective that is minimized afresh at each γ, and judged by five-fold cross-validation.
type trained struct {
	Request
	trainer *solver.Trainer
	// latest is the fit that the next one starts from.
	latest atomic.Pointer[solver.Network]
}

// byTraining returns the way to open the path of one of the solver's objectives.
func byTraining(objective func(Method) solver.Objective) func(context.Context, Request, jobs.Reporter) (route, error) {
	return func(ctx context.Context, r Request, report jobs.Reporter) (route, error) {
		report.On(Training)(0)
		problem, err := r.forSolver()
		if err != nil {
			return nil, err
		}
		options, leave, err := r.Machine.Admit(ctx, r.Problem, nil)
		if err != nil {
			return nil, err
		}
		defer leave()
		trainer, err := solver.NewTrainer(ctx, problem, objective(r.Method), options)
		if err != nil {
			return nil, r.Machine.withRemedy(err)
		}
		jobs.Charge(r.Machine.Budget, trainer, trainer.Bytes())
		return &trained{Request: r, trainer: trainer}, nil
	}
}

func (t *trained) grid() []float64 { return coarseGrid(t.trainer.GammaRange()) }

// turn waits until the budget allows more work.
func (t *trained) turn(ctx context.Context) (leave func(), err error) {
	_, leave, err = t.Machine.AdmitRepeated(ctx, Problem{Data: t.Data}, 20, nil) // for the folds and the iterations
	return leave, err
}

// validate returns the five-fold error at each γ, as it is and as a step.
func (t *trained) validate(ctx context.Context, gammas []float64, report jobs.Reporter) ([]float64, []Step, error) {
	leave, err := t.turn(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer leave()
	errs, err := t.trainer.CrossValidate(ctx, gammas, report.On(Validating))
	steps := make([]Step, len(errs))
	for i, e := range errs {
		if steps[i] = blankStep(gammas[i]); t.Method.Classifies {
			steps[i].LOOErrorRate = e
		} else {
			steps[i].LOOMSE = e
		}
	}
	return errs, steps, err
}

// scores picks the least error, and of equal ones that of the simplest fit.
func (t *trained) scores(ctx context.Context, p *Path, _ Rule, report jobs.Reporter) (*Scores, error) {
	errs, steps, err := t.validate(ctx, p.Gammas, report)
	if err != nil {
		return nil, err
	}
	best := len(errs) - 1
	for i, e := range slices.Backward(errs) {
		if e < errs[best] || math.IsNaN(errs[best]) && !math.IsNaN(e) {
			best = i
		}
	}
	s := &Scores{Steps: steps, By: "5-fold", Open: steps[best], Picked: true, Stops: p.Gammas, Noise: math.NaN()}
	if s.Pick.Step = s.Open.Step; best == 0 || best == len(errs)-1 || math.IsNaN(errs[best-1]) {
		s.Doubts = data.Warning("the best γ by cross-validation is at the edge of the range that was tried")
	}
	return s, nil
}

// walk works from the greatest γ down, each fit starting from the one before.
func (t *trained) walk(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Fit, error) {
	_, steps, err := t.validate(ctx, gammas, report)
	if err != nil {
		return nil, err
	}
	fits := make([]Fit, len(gammas))
	for i, gamma := range slices.Backward(gammas) {
		report.On(Training)(1 - float64(i+1)/float64(len(gammas)))
		if fits[i], err = t.fit(ctx, gamma); err != nil {
			return nil, err
		}
		fits[i].Learn(steps[i])
	}
	return fits, nil
}

func (t *trained) fit(ctx context.Context, gamma float64) (Fit, error) {
	leave, err := t.turn(ctx)
	if err != nil {
		return Fit{}, err
	}
	defer leave()
	n, err := t.trainer.Train(ctx, gamma, t.latest.Load())
	if err != nil {
		return Fit{}, err
	}
	t.latest.Store(n)
	f := Fit{Step: blankStep(n.Gamma), Network: n}
	f.TrainMSE, f.Norm, f.Objective, f.TrainErrorRate, f.Active = n.TrainMSE, n.Norm, n.Objective, n.ErrorRate, float64(len(n.Active))
	if !n.Converged {
		f.Warnings = data.Warning("not converged at γ = %.3g: the objective may be %.2g of itself above its minimum", gamma, n.Gap)
	}
	held := t.Data.HeldOut
	if held == nil {
		return f, nil
	}
	predicted, err := t.predict(ctx, f, held.Design.X)
	switch {
	case err != nil:
	case t.Method.Classifies:
		f.HeldOutErrorRate = held.ErrorRate(predicted)
	default:
		f.HeldOutMSE = math.Pow(floats.Distance(predicted, held.Response.Values, 2), 2) / float64(held.Rows())
	}
	return f, err
}

// predict returns a fit in the response's units. A classifier itself works with the labels ±1.
func (t *trained) predict(ctx context.Context, f Fit, x *mat.Dense) ([]float64, error) {
	values, err := f.Network.Predict(ctx, x)
	if response := t.Data.Response; t.Method.Classifies {
		floats.Scale(response.Max/2-response.Min/2, values)
		floats.AddConst(response.Threshold(), values)
	}
	return values, err
}

func (t *trained) rows(ctx context.Context, f *Fit, report jobs.Reporter) (solver.Rows, error) {
	none := slices.Repeat([]float64{math.NaN()}, t.Data.Rows())
	rows := solver.Rows{Fitted: f.Network.Fitted, SD: none, Residual: none, LOOResidual: none, Leverage: none}
	if !t.Method.Classifies {
		rows.Residual = floats.SubTo(make([]float64, len(none)), t.Data.Response.Values, rows.Fitted)
	}
	if math.IsNaN(f.LOOMSE) && math.IsNaN(f.LOOErrorRate) {
		_, steps, err := t.validate(ctx, []float64{f.Gamma}, report)
		if err != nil {
			return rows, err
		}
		f.Learn(steps[0])
	}
	return rows, nil
}

func (t *trained) read(_ context.Context, _ []float64, readings []solver.Reading) (Reader, error) {
	return func(ctx context.Context, f Fit) (values []Values, err error) {
		values = make([]Values, len(readings))
		for i := 0; i < len(readings) && err == nil; i++ {
			switch r := readings[i]; {
			case r.Step > 0:
				err = fmt.Errorf("the objective %s gives no slopes", t.Method.Name)
			case r.Part != nil:
				values[i].Mean, err = solver.Expansion{Kernel: r.Part, Centres: f.Network.Centres, Weights: f.Network.Weights}.Predict(ctx, r.Points)
			default:
				values[i].Mean, err = t.predict(ctx, f, r.Points)
			}
		}
		return values, err
	}, nil
}

func (*trained) predictor(_ context.Context, f Fit) (*solver.Predictor, error) {
	return &solver.Predictor{Expansion: f.Network.Expansion}, nil
}
