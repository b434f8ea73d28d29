package model

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/solver"
)

const (
	training   = "training"
	validating = "cross-validating"
	// trainedPerDecade is how many values of γ in a decade are cross-validated.
	trainedPerDecade = 5
)

// objective returns what the settings minimize, and false if that is a filter of the spectrum.
func (s Settings) objective() (solver.Objective, bool) {
	switch {
	case s.Loss == Hinge:
		return solver.Hinge(), true
	case s.Penalty == L1:
		return solver.L1(), true
	case s.Units > 0:
		return solver.Units(s.Units), true
	default:
		return solver.Objective{}, false
	}
}

// Trained reports whether the settings' objective needs a [Trainer]: the hinge loss, the l1 penalty or n units.
func (s Settings) Trained() bool {
	_, trained := s.objective()
	return trained
}

// A Trainer fits an objective that is not a filter of the spectrum. It is immutable.
type Trainer struct {
	Data *Data
	// Width is NaN if the kernel has none.
	Width float64
	// Gammas is the grid that is cross-validated and that the keys walk, rising.
	Gammas []float64

	key     trainerKey
	world   World
	trainer *solver.Trainer
}

type trainerKey struct {
	problem
	objective solver.Objective
}

// NewTrainer prepares to fit the settings' objective. A width that is not given is chosen for the square loss.
func NewTrainer(ctx context.Context, w World, d *Data, s Settings, report Reporter) (*Trainer, error) {
	objective, trained := s.objective()
	if !trained {
		return nil, errors.New("the square loss with this penalty needs no trainer")
	}
	width, err := w.width(ctx, d, s, report)
	if err != nil {
		return nil, err
	}
	return w.newTrainer(ctx, trainerKey{problem{d, s.spec(width)}, objective}, report)
}

func (w World) newTrainer(ctx context.Context, key trainerKey, report Reporter) (*Trainer, error) {
	report.on(training)(0)
	p, err := key.spec.problemOf(key.data)
	if err != nil {
		return nil, err
	}
	options, done, err := w.admit(ctx, key.data.Rows(), w.affordable(key.spec), nil)
	if err != nil {
		return nil, err
	}
	defer done()
	t := &Trainer{Data: key.data, Width: cmp.Or(key.spec.width, math.NaN()), key: key, world: w}
	if t.trainer, err = solver.NewTrainer(ctx, p, key.objective, options); err != nil {
		return nil, w.withRemedy(err)
	}
	charge(w.Budget, t.trainer, t.trainer.Bytes())

	lo, hi := t.trainer.GammaRange()
	for k := math.Round(trainedPerDecade * math.Log10(lo)); len(t.Gammas) < 2 || t.Gammas[len(t.Gammas)-1] < hi/1.2; k++ {
		t.Gammas = append(t.Gammas, roundDigits(math.Pow(10, k/trainedPerDecade), 2))
	}
	return t, nil
}

// turn waits until the budget allows more work.
func (t *Trainer) turn(ctx context.Context) (done func(), err error) {
	_, done, err = t.world.admit(ctx, t.Data.Rows(), spec{}, nil)
	return done, err
}

// validate returns the five-fold error at each γ: the error rate for the hinge loss, and otherwise the mean squared error.
func (t *Trainer) validate(ctx context.Context, gammas []float64, report Reporter) ([]float64, error) {
	done, err := t.turn(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	return t.trainer.CrossValidate(ctx, gammas, report.on(validating))
}

// A Training is a trainer's fit at one γ.
type Training struct {
	*solver.Network
	// Hinge is whether the loss is. Then Error and HeldOutError are error rates,
	// and otherwise mean squared errors. Error is the five-fold one.
	Hinge               bool
	Error, HeldOutError float64
	// Chosen is whether γ was picked by cross-validation.
	Chosen bool
	Notes  []datasets.Note
}

// train fits at one γ, starting from an earlier fit unless that is nil. It leaves Error NaN.
func (t *Trainer) train(ctx context.Context, gamma float64, warm *solver.Network) (Training, error) {
	done, err := t.turn(ctx)
	if err != nil {
		return Training{}, err
	}
	defer done()
	fit := Training{Hinge: t.key.objective == solver.Hinge(), Error: math.NaN(), HeldOutError: math.NaN()}
	if fit.Network, err = t.trainer.Train(ctx, gamma, warm); err != nil {
		return fit, err
	}
	if !fit.Converged {
		fit.Notes = warning("not converged at γ = %.3g: the objective may be %.2g of itself above its minimum", gamma, fit.Gap)
	}
	if held := t.Data.HeldOut; held != nil {
		predicted, err := fit.Predict(ctx, held.design.x)
		if err != nil {
			return fit, err
		}
		if fit.HeldOutError = math.Pow(floats.Distance(predicted, held.Response.Values, 2), 2) / float64(held.Rows()); fit.Hinge {
			fit.HeldOutError = held.Response.errorRate(fit.inResponse(predicted, held.Response))
		}
	}
	return fit, nil
}

// inResponse converts values of f + b to the response's units, in place. The hinge loss works with the labels ±1.
func (fit Training) inResponse(values []float64, response Variable) []float64 {
	if fit.Hinge {
		floats.Scale(response.Max/2-response.Min/2, values)
		floats.AddConst(response.Max/2+response.Min/2, values)
	}
	return values
}

// estimate fits at the γ that the settings give, or else at the one that cross-validation picks.
func (t *Trainer) estimate(ctx context.Context, s Settings, report Reporter) (Training, error) {
	gammas := t.Gammas
	gamma, given := s.Gamma.Value()
	if given {
		gammas = []float64{gamma}
	}
	scores, err := t.validate(ctx, gammas, report)
	if err != nil {
		return Training{}, err
	}
	best := bestValidated(scores)
	report.on(training)(0)
	fit, err := t.train(ctx, gammas[best], nil)
	if fit.Error = scores[best]; !given {
		fit.credit(scores, best)
	}
	return fit, err
}

// Path fits at each γ, which must rise. It works from the greatest down, each fit starting from the one before.
func (t *Trainer) Path(ctx context.Context, gammas []float64, report Reporter) ([]Training, error) {
	scores, err := t.validate(ctx, gammas, report)
	if err != nil {
		return nil, err
	}
	fits := make([]Training, len(gammas))
	var warm *solver.Network
	for i, gamma := range slices.Backward(gammas) {
		report.on(training)(1 - float64(i+1)/float64(len(gammas)))
		if fits[i], err = t.train(ctx, gamma, warm); err != nil {
			return nil, err
		}
		fits[i].Error, warm = scores[i], fits[i].Network
	}
	return fits, nil
}

// bestValidated returns the index of the least error, and of equal ones that of the simplest fit.
func bestValidated(scores []float64) int {
	best := len(scores) - 1
	for i, score := range slices.Backward(scores) {
		if score < scores[best] || math.IsNaN(scores[best]) && !math.IsNaN(score) {
			best = i
		}
	}
	return best
}

// credit records that γ is the best of those scored, and says if it is at an edge.
func (fit *Training) credit(scores []float64, best int) {
	fit.Chosen = true
	if best == 0 || best == len(scores)-1 || math.IsNaN(scores[best-1]) {
		fit.Notes = slices.Concat(fit.Notes, warning("the best γ by cross-validation is at the edge of the range that was tried"))
	}
}
