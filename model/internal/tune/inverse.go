package tune

import (
	"context"
	"math"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A prior is a kernel that the unknown function of an inverse problem may have, and what that says of the function.
type prior struct{ kernel, meaning string }

var (
	// priors run from smooth to rough.
	priors = []prior{
		{"gaussian", "very smooth"}, {"matern(2.5)", "smooth"}, {"matern(1.5)", "fairly smooth"}, {"laplace", "rough"},
	}
	// whitePrior serves a matrix, whose columns may have no order.
	whitePrior = prior{"white", "no smoother than noise"}
)

// inverse learns the kernel and the width of greatest evidence for the unknown function of an inverse problem.
func (t Learning) inverse(ctx context.Context, progress func(float64)) (Learned, error) {
	if t.Data.Response.Min == 0 && t.Data.Response.Max == 0 {
		return t.simple("the response is 0 everywhere"), nil
	}
	candidates := priors
	switch {
	case t.KernelGiven:
		candidates = []prior{{kernel: t.Kernel.String()}}
	case t.Data.Spec.Matrix:
		candidates = append([]prior{whitePrior}, priors...)
	}
	search := Search{Machine: t.Machine, Problem: t.Problem, Selector: solver.Evidence, Gamma: t.Gamma}
	if search.Machine.Cache == nil {
		search.Machine.Cache = jobs.NewCache(64 << 20) // the rounds of a search come back to the same widths
	}
	if proxy, err := (Proxy{t.Machine, t.Problem, t.Objective}).Run(ctx, nil); err == nil { // or else the fit itself will say what is amiss
		search.Data = proxy
	}

	search, err := t.withSources(ctx, search)
	if err != nil {
		return Learned{}, err
	}
	learned, err := t.smoothest(ctx, search, candidates, progress)
	return t.noteSources(learned, search), err
}

// smoothest goes from one prior to the next for as long as the evidence grows, and keeps a later one only if that is clearly better.
func (t Learning) smoothest(ctx context.Context, search Search, candidates []prior, progress func(float64)) (Learned, error) {
	const clearly = 2 // in E, which is a factor of e in the likelihood
	best, least, previous := t.simple("no kernel has any evidence"), math.Inf(1), math.Inf(1)
	var leads []Rung
	for i, c := range candidates {
		progress(float64(i) / float64(len(candidates)))
		var err error
		if search.Kernel, err = solver.ParseFormula(c.kernel); err != nil {
			return best, err
		}
		width, evidence, err := search.likeliest(ctx, t.Width, leads)
		if err != nil || evidence > previous {
			return best, err
		}
		if evidence < least-clearly {
			best, least = Learned{Kernel: search.Kernel, Width: width}, evidence
			best.chose(c.summary())
		}
		if previous = evidence; width > 0 {
			leads = []Rung{Nearest(width)}
		}
	}
	return best, nil
}

func (p prior) summary() string {
	if p.meaning == "" {
		return "chose the width and γ by their evidence"
	}
	return "learned that the solution is " + p.meaning + " (" + p.kernel + ")"
}

// likeliest returns the best width, unless one is given or the kernel has none, and the E of the evidence there, which is least at the best.
// It descends from some leads, or from those of a sweep if there are none.
func (s Search) likeliest(ctx context.Context, given float64, leads []Rung) (width, evidence float64, err error) {
	s.Problem = s.At(given)
	open := s.Kernel.HasWidth() && given == 0
	if open && leads == nil {
		leads, err = s.Run(ctx, nil)
	}
	if open && err == nil {
		s.Width, err = Descent{s, leads}.Run(ctx, nil)
	}
	if err != nil {
		return 0, 0, err
	}
	s = s.standIn(ctx)
	t, err := s.tryWidth(ctx, s.Width, nil)
	rows, y := float64(s.Data.Rows()), s.Data.Response
	if s.NoIntercept {
		return s.Width, rows * math.Log(t.score), err
	}
	// An intercept takes a row's worth of the data, and pays for a prior that is as wide as the response is large.
	return s.Width, (rows-1)*math.Log(t.score) + math.Log(rows) + 2*math.Log(max(-y.Min, y.Max)), err
}
