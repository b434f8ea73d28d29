package solver

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

const folds = 5

// CrossValidate returns the five-fold error at each γ: the mean squared error, or the
// error rate for the hinge loss. It stands in for the leave-one-out error, and like
// that holds mγ. The folds are the same on every call, and for the hinge loss they
// share out both classes evenly.
//
// The gammas may come in any order, and are walked from the greatest down. The walk
// ends, leaving NaN, where a fold does not converge or once the error has stayed
// well above its least for a long way.
//
// The folds take five times the memory of one solve; if that is over the limit, the
// error is a [*MemoryError].
//
// progress is like [Options.Progress], and may be nil.
func (t *Trainer) CrossValidate(ctx context.Context, gammas []float64, progress func(done float64)) ([]float64, error) {
	scores, order := make([]float64, len(gammas)), make([]int, len(gammas))
	for i, gamma := range gammas {
		if err := t.checkGamma(gamma); err != nil {
			return nil, err
		}
		scores[i], order[i] = math.NaN(), i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(gammas[j], gammas[i]) })

	parts, err := t.split(ctx)
	if err != nil {
		return nil, err
	}
	meter, watch, leftOut := wholeStage(progress), t.newLookout(), make([]float64, len(t.v))
	for done, i := range order {
		score, err := t.score(ctx, parts, gammas[i], leftOut)
		if err != nil {
			return nil, err
		}
		scores[i] = t.units.squared(score)
		if math.IsNaN(score) || watch.passed(gammas[i], score) {
			break
		}
		meter.reach(float64(done+1) / float64(len(order)))
	}
	meter.reach(1)
	return scores, nil
}

// LeftOut returns, for each row, what the fit to the other four folds gives there, on the scale of [Network.Fitted].
// The score is that of [Trainer.CrossValidate].
func (t *Trainer) LeftOut(ctx context.Context, gamma float64) (values []float64, score float64, err error) {
	if err := t.checkGamma(gamma); err != nil {
		return nil, 0, err
	}
	parts, err := t.split(ctx)
	if err != nil {
		return nil, 0, err
	}
	values = make([]float64, len(t.v))
	score, err = t.score(ctx, parts, gamma, values)
	return values, t.units.squared(score), err
}

// fold is a walk and the rows that it does not see.
type fold struct {
	walker
	heldOut []int
}

// deal returns the fold of each row.
func (t *Trainer) deal() []int {
	order := rand.New(rand.NewPCG(1, 2)).Perm(len(t.v))
	if t.strata {
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(t.v[i], t.v[j]) })
	}
	foldOf := make([]int, len(order))
	for n, row := range order {
		foldOf[row] = n % folds
	}
	return foldOf
}

func (t *Trainer) split(ctx context.Context) ([]fold, error) {
	foldOf, parts := t.deal(), make([]fold, min(folds, len(t.v)))
	faults := make([]error, len(parts))
	err := t.team.For(ctx, len(parts), func(_, n int) {
		s := sampleOf(len(foldOf), t.all.Intercept, func(row int) bool { return foldOf[row] == n })
		parts[n].heldOut = s.HeldOut
		parts[n].walker, faults[n] = t.walker(ctx, s, folds, nil)
	})
	return parts, cmp.Or(err, cmp.Or(faults...))
}

// score returns the mean error on the rows held out, or NaN if a fold does not converge. It sets leftOut to the fits at them.
func (t *Trainer) score(ctx context.Context, parts []fold, gamma float64, leftOut []float64) (float64, error) {
	sums := make([]float64, len(parts))
	err := t.team.For(ctx, len(parts), func(_, n int) {
		solution := parts[n].solve(gamma)
		for _, i := range parts[n].heldOut {
			leftOut[i] = t.units.level(solution.fitted[i])
		}
		sums[n] = math.NaN()
		if solution.converged() {
			sums[n] = t.misses(solution, parts[n].heldOut)
		}
	})
	var sum float64
	for _, s := range sums {
		sum += s
	}
	return sum / float64(len(t.v)), cmp.Or(err, ctx.Err())
}

// lookout watches the error as γ falls.
type lookout struct {
	slack float64 // a rise too small to count, whatever the least error
	least float64
	since float64 // the γ from which the error has been well above the least, or 0
}

func (t *Trainer) newLookout() lookout {
	l := lookout{least: math.Inf(1)}
	if t.strata {
		l.slack = 2 / float64(len(t.v))
	}
	return l
}

// passed takes the next score, and reports whether the minimum is far behind.
func (l *lookout) passed(gamma, score float64) bool {
	const (
		well = 1.1
		far  = 10
	)
	if l.least = min(l.least, score); score <= well*l.least+l.slack {
		l.since = 0
		return false
	}
	l.since = cmp.Or(l.since, gamma)
	return l.since >= far*gamma
}
