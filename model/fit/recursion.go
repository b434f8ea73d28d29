package fit

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A Recursion is the route of a long series: exact, with no modes, and a pass over the rows for each γ.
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
	if p.Rank > 0 || len(p.Data.Design.Features) > 1 || !p.Kernel.Traits().Markov || p.Data.Response.ManyClasses() {
		return nil, nil
	}
	key := recursionKey{basisKey: m.keyOf(p)}
	if m.Cache != nil {
		if key.response = p.Data.ResponseDigest(); p.Data.HeldOut != nil {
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
	if options.MaxRank, options.Progress = 0, nil; !solver.WantsRecursion(problem, options) {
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

func (r *Recursion) grid() []float64 { return r.Gammas() }

func stepOfAnswer(a solver.Answer) Step {
	step := stepOf(a.Step)
	step.HeldOutMSE = a.TestMSE
	return step
}

func (r *Recursion) scores(ctx context.Context, p *Path, rule Rule, report jobs.Reporter) (*Scores, error) {
	all, err := r.answer(ctx, report.On(Walking), p.Gammas...)
	if err != nil {
		return nil, err
	}
	s, path := &Scores{Picked: rule.DF == 0}, make([]solver.Step, len(all))
	for i, a := range all {
		s.Steps, path[i] = append(s.Steps, stepOfAnswer(a)), a.Step
	}
	likeliest, _ := choose(all, solver.Evidence)
	s.Noise = cmp.Or(rule.Noise, all[likeliest.Index].NoiseSD)
	if s.Pick, s.Open, err = r.pick(ctx, all, rule.Selector, s.Noise); err == nil && rule.DF > 0 {
		s.Open, err = r.reach(ctx, all, rule.DF, func(a solver.Answer) float64 { return a.DF })
		err = nameTarget("df", rule.DF, err)
	}
	if err != nil {
		return nil, err
	}
	s.By, s.Doubts, s.Stops = s.Pick.Decider().String(), s.Pick.notes(), thinnedStops(path, s.Pick.Gamma)
	if s.Pick.Edge == solver.LowEdge && 10*s.Pick.DF < float64(p.Data.Rows()) && s.Pick.LOOMSE > 1e-6*p.Data.Response.Variance {
		s.Doubts = data.Note("γ is at the low edge of its range: the data has sharper detail than this kernel favours")
	}
	if s.Pick.Missing {
		s.Doubts = data.Warning("%v needs modes, which a long series does without, so leave-one-out chose γ instead", rule.Selector)
	}
	return s, nil
}

// pick returns a selector's choice, and its step. Those that read the modes have none here.
func (r *Recursion) pick(ctx context.Context, all []solver.Answer, selector solver.Selector, noise float64) (Pick, Step, error) {
	p := Pick{By: selector}
	if selector == solver.Discrepancy {
		step, err := r.reach(ctx, all, noise, func(a solver.Answer) float64 { return math.Sqrt(a.TrainMSE) })
		p.Step = step.Step
		return p, step, nameTarget("noise", noise, err)
	}
	p.Missing = !selector.ComparesKernels()
	least, err := choose(all, p.Decider())
	if err != nil {
		return p, Step{}, err
	}
	found, err := r.answer(ctx, nil, Round(least.Finer, 3))
	if err != nil {
		return p, Step{}, err
	}
	p.Choice = solver.Choice{Step: found[0].Step, Edge: least.Edge, Rival: least.Rival}
	return p, stepOfAnswer(found[0]), nil
}

// reach returns the step at which a quantity that rises or falls with γ meets a target.
func (r *Recursion) reach(ctx context.Context, all []solver.Answer, target float64, of func(solver.Answer) float64) (Step, error) {
	const between = 32
	first, last := of(all[0]), of(all[len(all)-1])
	if !(min(first, last) <= target && target <= max(first, last)) {
		return Step{}, &solver.RangeError{Low: min(first, last), High: max(first, last)}
	}
	bracket := func(all []solver.Answer) (lo, hi solver.Answer) {
		i := slices.IndexFunc(all[1:len(all)-1], func(a solver.Answer) bool { return (of(a) < target) != (first < last) })
		if i < 0 {
			i = len(all) - 2
		}
		return all[i], all[i+1]
	}
	lo, hi := bracket(all)
	all, err := r.Ask(ctx, floats.LogSpan(make([]float64, between), lo.Gamma, hi.Gamma), solver.Query{})
	if err != nil {
		return Step{}, err
	}
	lo, hi = bracket(all)
	share := math.Log(target/of(lo)) / math.Log(of(hi)/of(lo))
	if !(share > 0) {
		share = 0
	}
	if all, err = r.answer(ctx, nil, lo.Gamma*math.Pow(hi.Gamma/lo.Gamma, min(share, 1))); err != nil {
		return Step{}, err
	}
	return stepOfAnswer(all[0]), nil
}

func (r *Recursion) fitOf(a solver.Answer) Fit {
	f := Fit{Step: stepOfAnswer(a), sample: a.Rows, Approximate: a.Gamma < r.LeastGamma()}
	if f.Approximate {
		f.Warnings = data.Warning("approximate: on so many rows, a γ under %.2g is solved as that", r.LeastGamma())
	}
	return f
}

func (r *Recursion) walk(ctx context.Context, gammas []float64, report jobs.Reporter) ([]Fit, error) {
	q := r.tested()
	q.Progress = report.On(Walking)
	all, err := r.Ask(ctx, gammas, q)
	if err != nil {
		return nil, err
	}
	fits := make([]Fit, len(all))
	for i, a := range all {
		if fits[i] = r.fitOf(a); i > 0 {
			fits[i].Warnings = nil
		}
	}
	return fits, nil
}

func (r *Recursion) fit(ctx context.Context, gamma float64) (Fit, error) {
	all, err := r.answer(ctx, nil, gamma)
	if err != nil {
		return Fit{}, err
	}
	return r.fitOf(all[0]), nil
}

func (r *Recursion) rows(ctx context.Context, f *Fit, _ jobs.Reporter) (solver.Rows, error) {
	all, err := r.Ask(ctx, []float64{f.Gamma}, solver.Query{AllRows: true})
	if err != nil {
		return solver.Rows{}, err
	}
	f.TrainErrorRate = r.problem.Data.ErrorRate(all[0].Rows.Fitted)
	return all[0].Rows, nil
}

func (r *Recursion) read(ctx context.Context, ready []float64, readings []solver.Reading) (Reader, error) {
	var table []solver.Answer
	var err error
	if len(ready) > 0 {
		table, err = r.Ask(ctx, ready, solver.Query{Readings: readings})
	}
	return func(ctx context.Context, f Fit) ([]Values, error) {
		found := table
		i := slices.Index(ready, f.Gamma)
		if i < 0 {
			var err error
			if found, err = r.Ask(ctx, []float64{f.Gamma}, solver.Query{Readings: readings}); err != nil {
				return nil, err
			}
		}
		a, values := found[max(i, 0)], make([]Values, len(readings))
		for k := range values {
			values[k] = Values{Mean: a.Mean[k], SD: a.SD[k]}
		}
		return values, nil
	}, err
}

func (r *Recursion) predictor(ctx context.Context, f Fit) (*solver.Predictor, error) {
	return r.Predictor(ctx, f.Gamma)
}

func choose(all []solver.Answer, selector solver.Selector) (solver.Least, error) {
	gammas, scores := make([]float64, len(all)), make([]float64, len(all))
	for i, a := range all {
		gammas[i], scores[i] = a.Gamma, a.Score(selector)
	}
	return solver.Choose(gammas, scores)
}
