package model

import (
	"context"
	"math"
	"slices"

	"regpath/solver"
)

// Trained is a [Training] as the fit view draws it.
type Trained struct {
	Training
	// Picture is in the response's units, and has no deviations.
	Picture Picture
	// Units holds the rows that carry a weight, in the order of the weights.
	Units *Data
	// Gammas is the trainer's grid. Errors holds the five-fold error along it, and Best
	// the γ of the least; they are nil and NaN until they are ready.
	Gammas, Errors []float64
	Best           float64
	// Square is the best fit with the square loss and the norm penalty, to compare with.
	Square *Result

	trainer *Trainer
}

// trainingSlots holds the slow steps behind a [Trained].
type trainingSlots struct {
	trainer    slot[trainerKey, *Trainer]
	validation slot[*Trainer, []float64]
	trained    slot[trainedKey, Trained]
}

type trainedKey struct {
	trainer *Trainer
	gamma   float64
	lens    *lens
}

// trainerFor returns the trainer that the settings call for on the scene, or nil if they call for none or it is not ready.
func (e *Exploration) trainerFor(s Settings) *Trainer {
	if s.View != FitView {
		return nil
	}
	t, _ := e.trainer.get(e.scene.trainerKey(s))
	return t
}

func (sc *scene) trainerKey(s Settings) trainerKey {
	objective, _ := s.objective()
	return trainerKey{problem{sc.data, sc.spec}, objective}
}

// trainedGamma returns the γ to train at. Until cross-validation has chosen, it is the square loss' own.
func (e *Exploration) trainedGamma(t *Trainer, s Settings) float64 {
	if gamma, given := s.Gamma.Value(); given {
		return gamma
	}
	if scores, ok := e.validation.get(t); ok {
		return t.Gammas[bestValidated(scores)]
	}
	return nearestGamma(t.Gammas, e.scene.pick.Gamma)
}

// needTraining asks for the trained fit, and reports whether it is at hand.
// Each γ starts from the fit before it.
func (e *Exploration) needTraining(s Settings) bool {
	w, sc := e.world, e.scene
	key := sc.trainerKey(s)
	t, ok := e.trainer.need(&e.queue, key, func(ctx context.Context, report Reporter) (*Trainer, error) {
		return w.newTrainer(ctx, key, report)
	})
	if !ok {
		return false
	}
	var warm *solver.Network
	if last := e.trained.last(); last.trainer == t {
		warm = last.Network
	}
	gamma := e.trainedGamma(t, s)
	_, ok = e.trained.need(&e.queue, trainedKey{t, gamma, sc.lens}, func(ctx context.Context, report Reporter) (Trained, error) {
		report.on(training)(0)
		return t.draw(ctx, gamma, warm, sc.lens)
	})
	if warm != nil { // the first picture goes before the path
		e.validation.need(&e.queue, t, func(ctx context.Context, report Reporter) ([]float64, error) {
			return t.validate(ctx, t.Gammas, report)
		})
	}
	return ok
}

func (t *Trainer) draw(ctx context.Context, gamma float64, warm *solver.Network, l *lens) (Trained, error) {
	fit, err := t.train(ctx, gamma, warm)
	if err != nil {
		return Trained{}, err
	}
	drawn := Trained{Training: fit, Picture: l.picture(), Units: &Data{}, Gammas: t.Gammas, Best: math.NaN(), trainer: t}
	if len(fit.Active) > 0 {
		drawn.Units = t.Data.subset(fit.Active)
	}
	mean, err := fit.Predict(ctx, l.x)
	drawn.Picture.Mean = fit.inResponse(mean, t.Data.Response)
	return drawn, err
}

// currentTraining returns the latest trained fit of the scene's data and the settings' objective, or nil.
func (e *Exploration) currentTraining(s Settings) *Trained {
	objective, _ := s.objective()
	drawn := e.trained.last()
	t := drawn.trainer
	if s.View != FitView || t == nil || t.Data != e.scene.data || t.key.objective != objective {
		return nil
	}
	drawn.Square = e.scene.result(e.scene.pick.Gamma)
	if scores, ok := e.validation.get(t); ok {
		best := bestValidated(scores)
		drawn.Errors, drawn.Best = scores, t.Gammas[best]
		if i, onGrid := slices.BinarySearch(t.Gammas, drawn.Gamma); onGrid {
			drawn.Error = scores[i]
		}
		if _, given := s.Gamma.Value(); !given && drawn.Gamma == drawn.Best {
			drawn.credit(scores, best)
		}
	}
	return &drawn
}
