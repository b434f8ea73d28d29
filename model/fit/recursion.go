package fit

import (
	"context"
	"errors"
	"sync"
	"time"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Recursion solves a long series: exactly, with no modes, and by a pass over the rows for each γ.
// So that keys cost nothing, it keeps what the scoring found at every γ of its grid.
type Recursion struct {
	*solver.Recursion
	// Took is how long it took to prepare.
	Took time.Duration

	machine Machine
	problem Problem
	*answers
}

// answers are those at the rows of the sample, by γ. They are kept with the recursion, for all who share that.
type answers struct {
	sync.Mutex
	known map[float64]solver.Answer
}

// A recursionKey is a problem with the content of its data in place of the data.
type recursionKey struct {
	basisKey
	response, heldInputs, heldResponse data.Digest
}

// Recursion returns the problem's, or nil if it has none or a decomposition would be exact. A rank that is asked for is heeded.
func (m Machine) Recursion(ctx context.Context, p Problem) (*Recursion, error) {
	if p.Rank > 0 || len(p.Data.Design.Features) > 1 || !p.Kernel.Traits().Markov || p.Data.Response.ManyClasses() || p.Data.Forward != nil {
		return nil, nil
	}
	key := recursionKey{basisKey: m.keyOf(p)}
	if m.Cache != nil {
		key.response = p.Data.ResponseDigest()
		if p.Data.HeldOut != nil {
			key.heldInputs, key.heldResponse = p.Data.HeldOut.InputDigest(), p.Data.HeldOut.ResponseDigest()
		}
	}
	shared, err := jobs.Cached(ctx, m.Cache, key, func() (*Recursion, int64, error) { return m.newRecursion(ctx, p) })
	if err != nil || shared.Recursion == nil {
		return nil, m.withRemedy(err)
	}
	return &Recursion{shared.Recursion, shared.Took, m, p, shared.answers}, nil
}

// passRank is the rank of a decomposition that costs about what a pass does.
const passRank = 32

func (m Machine) newRecursion(ctx context.Context, p Problem) (*Recursion, int64, error) {
	const answerBytes = 1 << 20
	problem, err := p.forSolver()
	if err != nil {
		return nil, 0, err
	}
	options, leave, err := m.Admit(ctx, p.Capped(passRank), nil)
	if err != nil {
		return nil, 0, err
	}
	defer leave()
	start, r := time.Now(), &Recursion{answers: &answers{known: map[float64]solver.Answer{}}}
	options.MaxRank, options.Progress = 0, nil
	if !solver.WantsRecursion(problem, options) {
		return r, 0, nil
	}
	switch r.Recursion, err = solver.NewRecursion(ctx, problem, options); {
	case errors.Is(err, solver.ErrNoRecursion):
		return r, 0, nil
	case err != nil:
		return nil, 0, err
	}
	r.Took = time.Since(start)
	jobs.Charge(m.Budget, r.Recursion, r.Bytes())
	return r, r.Bytes() + answerBytes, nil
}

// Ask makes a pass, in its turn.
func (r *Recursion) Ask(ctx context.Context, gammas []float64, q solver.Query) ([]solver.Answer, error) {
	options, leave, err := r.machine.Admit(ctx, r.problem.Capped(passRank), q.Progress)
	if err != nil {
		return nil, err
	}
	defer leave()
	q.Progress = options.Progress
	return r.Solve(ctx, gammas, q)
}

func (r *Recursion) tested() (q solver.Query) {
	if held := r.problem.Data.HeldOut; held != nil {
		q.TestX, q.TestY, q.TestWeights = held.Design.X, held.Response.Values, held.Weights
	}
	return q
}

// answer returns the answers at some values of γ, and keeps them.
func (r *Recursion) answer(ctx context.Context, progress func(float64), gammas ...float64) ([]solver.Answer, error) {
	const mostKept = 400
	all, complete := make([]solver.Answer, len(gammas)), true
	r.Lock()
	for i := 0; i < len(gammas) && complete; i++ {
		all[i], complete = r.known[gammas[i]]
	}
	r.Unlock()
	if complete {
		return all, nil
	}
	q := r.tested()
	q.Rows, _ = r.problem.Data.Sample()
	q.Progress = progress
	all, err := r.Ask(ctx, gammas, q)
	r.Lock()
	defer r.Unlock()
	for i := 0; i < len(all) && err == nil && len(r.known) < mostKept; i++ {
		r.known[gammas[i]] = all[i]
	}
	return all, err
}
