package tune

import (
	"cmp"
	"context"
	"math"

	"regpath/model/internal/jobs"
	"regpath/solver"
)

// A prior is a kernel that the unknown function of an inverse problem may have, and what that says of the function.
type prior struct{ kernel, meaning string }

var (
	priors = []prior{
		{"gaussian", "very smooth"}, {"matern(2.5)", "smooth"}, {"matern(1.5)", "fairly smooth"}, {"laplace", "rough"},
	}
	// whitePrior serves a matrix, whose columns may have no order.
	whitePrior = prior{"white", "unrelated from column to column"}
)

// inverse learns the kernel and the width of greatest evidence for the unknown function of an inverse problem.
func (t Learning) inverse(ctx context.Context, progress func(float64)) (Learned, error) {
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

	best, least := t.simple("no kernel has any evidence"), math.Inf(1)
	for i, c := range candidates {
		progress(float64(i) / float64(len(candidates)))
		var err error
		if search.Kernel, err = solver.ParseFormula(c.kernel); err != nil {
			return best, err
		}
		width, score, err := search.likeliest(ctx, t.Width)
		if err != nil {
			return best, err
		}
		if score < least {
			best, least = Learned{Kernel: search.Kernel, Width: width}, score
			best.chose(c.summary())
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

// likeliest returns the best width, unless one is given or the kernel has none, and the score there.
func (s Search) likeliest(ctx context.Context, given float64) (width, score float64, err error) {
	s.Problem = s.At(given)
	if s.Kernel.HasWidth() && given == 0 {
		leads, err := s.Run(ctx, nil)
		if err == nil {
			s.Width, err = Descent{s, leads}.Run(ctx, nil)
		}
		if err != nil {
			return 0, 0, err
		}
	}
	t, err := s.standIn(ctx).tryWidth(ctx, cmp.Or(s.Width, 1), nil)
	return s.Width, t.score, err
}
