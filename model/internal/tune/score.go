package tune

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/solver"
)

// Judge returns a selector, or leave-one-out if that cannot compare widths.
func Judge(selector solver.Selector) solver.Selector {
	if selector.ComparesKernels() {
		return selector
	}
	return solver.LOO
}

// A trial is a width's score, or +Inf if it has none.
type trial struct {
	score float64
	// df is that of the fit with the score, and capped is whether its rank was cut short. A recursion gives neither.
	df     float64
	capped bool
}

// Score returns the score at a rung, or +Inf if it has none. progress may be nil.
func (s Search) Score(ctx context.Context, at Rung, progress func(float64)) (float64, error) {
	t, err := s.try(ctx, at, progress)
	return t.score, err
}

func (s Search) try(ctx context.Context, at Rung, progress func(float64)) (trial, error) {
	return s.tryWidth(ctx, at.Width(), progress)
}

func (s Search) tryWidth(ctx context.Context, width float64, progress func(float64)) (trial, error) {
	problem, best := s.At(width), trial{score: math.Inf(1)}
	if r, _ := s.Machine.Recursion(ctx, problem); r != nil {
		return trial{score: s.scoreRecursion(ctx, r, progress)}, ctx.Err()
	}
	spectrum, err := s.Machine.Spectrum(ctx, problem, progress)
	if err != nil { // some kernels overflow at some widths; if it fails at all of them, the last solve will say why
		return best, ctx.Err()
	}
	best.capped = !spectrum.Exact()
	steps, err := s.steps(ctx, spectrum)
	for _, step := range steps {
		if score := spectrum.Score(Judge(s.Selector), step); score < best.score {
			best.score, best.df = score, step.DF
		}
	}
	if s.Data.Response.ManyClasses() && err == nil {
		best.score, err = spectrum.LeastClassError(ctx, steps)
	}
	return best, err
}

// steps returns the fits that a width may compete with.
func (s Search) steps(ctx context.Context, spectrum *fit.Spectrum) ([]solver.Step, error) {
	if s.Gamma > 0 {
		return spectrum.Path(ctx, []float64{s.Gamma})
	}
	scan, err := spectrum.Scan(ctx)
	if err != nil {
		return nil, err
	}
	if s.DF == 0 {
		steps := scan.Steps()
		lowest := steps[0].Gamma * s.thinning * s.thinning
		return slices.DeleteFunc(steps, func(step solver.Step) bool { return step.Gamma < lowest }), nil
	}
	step, err := scan.ForDF(ctx, s.DF)
	if fit.OutOfReach(err) {
		return nil, nil
	}
	return []solver.Step{step}, err
}

// scoreRecursion interpolates between the values of γ, since a recursion has a coarse grid.
func (s Search) scoreRecursion(ctx context.Context, r *fit.Recursion, progress func(float64)) float64 {
	gammas, selector := r.Gammas(), Judge(s.Selector)
	if s.Gamma > 0 {
		gammas = []float64{s.Gamma}
	}
	all, err := r.Ask(ctx, gammas, solver.Query{Progress: progress})
	if err != nil {
		return math.Inf(1)
	}
	if s.DF > 0 {
		i := slices.IndexFunc(all, func(a solver.Answer) bool { return a.DF < s.DF })
		if i < 1 {
			return math.Inf(1)
		}
		share := math.Log(s.DF/all[i].DF) / math.Log(all[i-1].DF/all[i].DF)
		return share*all[i-1].Score(selector) + (1-share)*all[i].Score(selector)
	}
	scores := make([]float64, len(all))
	for i, a := range all {
		scores[i] = a.Score(selector)
	}
	i := floats.MinIdx(scores)
	if i == 0 || i == len(scores)-1 {
		return scores[i]
	}
	if _, least, ok := solver.Vertex([3]float64{-1, 0, 1}, [3]float64(scores[i-1:])); ok {
		return least
	}
	return scores[i]
}
