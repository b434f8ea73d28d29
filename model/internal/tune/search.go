package tune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// The width is found in two stages. A sweep of the whole ladder on a few rows
// gives leads, and a descent from the leads on all the rows settles on a rung.
const (
	// SweepRows is how many rows a sweep takes.
	SweepRows   = 256
	sweepStride = 4
	// A patch of the rows can show fine detail in up to so many inputs.
	patchInputs = 3
	// Up to exactRows the descent is exact. Beyond, it works on a stand-in with
	// at most standInRows rows and rank standInRank.
	exactRows   = 3000
	standInRows = 20_000
	standInRank = 500
	// Beyond costlyRows, a descent gives up gains of under a fifth of a percent.
	costlyRows, costlyGain = 1000, 1 - 2e-3
	// descentBudget is the most decompositions that a descent may take.
	descentBudget = 12
)

// Searching names the search in reports of progress.
const Searching = "choosing the width"

// A Search looks for the width with the least score: at the given γ or
// degrees of freedom if there is one, and otherwise at each width's own best.
// It always judges by Tikhonov's filter, for which leave-one-out is exact.
// As a task it gives the rungs worth a [Descent], the most promising first.
type Search struct {
	Machine fit.Machine
	fit.Problem
	Selector solver.Selector
	// Gamma and DF are 0 unless they are given.
	Gamma, DF float64
	// thinning is how many rows each of the data's stands for, if it is a sample. The whole will want γ
	// that much lower, and lower again to resolve more modes, so only values that leave room compete.
	thinning float64
}

// Judge returns a selector, or leave-one-out if that cannot compare widths.
func Judge(selector solver.Selector) solver.Selector {
	if selector.ComparesKernels() {
		return selector
	}
	return solver.LOO
}

// Score returns the score at a rung, or +Inf if it has none.
func (s Search) Score(ctx context.Context, at Rung, progress func(float64)) (float64, error) {
	t, err := s.try(ctx, at, progress)
	return t.score, err
}

// A trial is a rung's score, and the γ and the degrees of freedom that give it where those are known.
type trial struct {
	at               Rung
	score, gamma, df float64
	// hidden bounds the degrees of freedom that a cap on the rank has cost, and doubt is how far off an estimated score may be.
	hidden, doubt float64
	estimated     bool
	// rank is about that of the whole kernel matrix, or 0 if there was no spectrum.
	rank float64
}

func (s Search) try(ctx context.Context, at Rung, progress func(float64)) (trial, error) {
	if r, _ := s.Machine.Recursion(ctx, s.At(at.Width())); r != nil {
		return trial{at: at, score: s.recur(ctx, r, progress)}, ctx.Err()
	}
	t := trial{at: at, score: math.Inf(1)}
	spectrum, err := s.Machine.Spectrum(ctx, s.At(at.Width()), progress)
	if err != nil { // some kernels overflow at some widths; if it fails at all of them, the last solve will say why
		return t, ctx.Err()
	}
	steps, err := s.candidates(ctx, spectrum)
	for _, step := range steps {
		if score := spectrum.Score(Judge(s.Selector), step); score < t.score {
			t.score, t.gamma, t.df = score, step.Gamma, step.DF
		}
	}
	if t.rank = float64(spectrum.Rank()); !spectrum.Exact() && t.gamma > 0 {
		missed := missedTrace(spectrum)
		t.hidden, t.rank = missed/t.gamma, t.rank*math.Pow(math.Log(1e-15)/math.Log(min(missed, 0.5)), s.dimensions())
	}
	if s.Data.Response.ManyClasses() && err == nil {
		t.score, err = spectrum.LeastClassError(ctx, steps)
	}
	return t, err
}

// missedTrace returns the sum of the eigenvalues that a cap left out.
func missedTrace(spectrum *fit.Spectrum) float64 {
	const huge = 1e30 // a γ at which the error bound is that over γ
	flat, _ := spectrum.Fit(huge)
	return flat.ErrorBound * huge
}

// dimensions is about the power of the number of digits, and of 1/width, that a smooth kernel's rank grows as.
func (s Search) dimensions() float64 { return float64(len(s.Data.Design.Features)) }

// recur is Score by a recursion, whose grid is coarse enough to need a parabola through its best points.
func (s Search) recur(ctx context.Context, r *fit.Recursion, progress func(float64)) float64 {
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
	if 0 < i && i < len(scores)-1 && scores[i-1]+scores[i+1] > 2*scores[i] {
		rise := scores[i+1] - scores[i-1]
		return scores[i] - rise*rise/8/(scores[i-1]+scores[i+1]-2*scores[i])
	}
	return scores[i]
}

// candidates returns the fits that a width may compete with.
func (s Search) candidates(ctx context.Context, spectrum *fit.Spectrum) ([]solver.Step, error) {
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

// standIn returns the search on data that is cheap enough to decompose a dozen times.
func (s Search) standIn(ctx context.Context) Search {
	const recurredRows = 100_000
	if s.Data.Rows() <= exactRows {
		return s
	}
	if long := s; len(s.Data.Design.Features) == 1 && s.Kernel.Traits().Markov {
		if s.DF == 0 && s.Gamma == 0 { // which would mean something else on a part
			long.Problem = s.On(s.Data.Patch(recurredRows))
		}
		if r, _ := s.Machine.Recursion(ctx, long.At((Middle(s.Data) - 2*rungsPerDecade).Width())); r != nil {
			return long
		}
	}
	s.thinning = max(float64(s.Data.Rows())/standInRows, 1)
	s.Problem = s.On(s.Data.Thinned(standInRows)).Capped(max(standInRank, int(min(2*s.DF, exactRows))))
	return s
}

// Run sweeps the ladder.
//
// Thinned rows cannot show detail finer than their spacing. So if there are
// many rows in few dimensions, a patch of them is swept too, at full density.
func (s Search) Run(ctx context.Context, report jobs.Reporter) ([]Rung, error) {
	report.On(Searching)(0)
	s.Machine.Expect(ctx, s.Problem)
	middle := Middle(s.Data)
	if s.Data.Response.Min == s.Data.Response.Max {
		return []Rung{middle}, nil
	}
	s = s.standIn(ctx)
	widest := middle + 14

	thinned, patch := s, s
	thinned.Data = s.Data.Thinned(max(SweepRows, min(int(2*s.DF), exactRows)))
	minima, flat, err := thinned.sweep(ctx, widest)
	if err != nil {
		return nil, err
	}
	leads := []Rung{minima[0].at}
	if len(minima) > 1 && minima[1].score < 1.5*minima[0].score {
		leads = append(leads, minima[1].at)
	}
	if s.Data.Rows() <= 2*SweepRows || s.DF > 0 || len(s.Data.Design.Features) > patchInputs {
		return leads, nil
	}
	patch.Data = s.Data.Patch(SweepRows)
	gain := minima[0].score / flat
	minima, wide, err := patch.sweep(ctx, slices.Min(leads))
	if err != nil || !(minima[0].score < 0.9*wide) {
		return leads, err
	}
	// Such detail has a high rank on all the rows, so most of its descent is done on a larger patch.
	patch.Data = s.Data.Patch(2 * SweepRows)
	d := patch.walk(ctx, func(float64) {})
	fine := d.from(minima[0].at)
	if minima[0].score < min(gain, 0.5)*wide || gain > 0.9 {
		return slices.Insert(leads, 0, fine), d.err
	}
	return append(leads, fine), d.err
}

// sweep scores rungs from the widest down to the spacing of the rows. It returns
// the local minima, the best first, and the score at the widest.
func (s Search) sweep(ctx context.Context, widest Rung) (minima []trial, first float64, err error) {
	narrowest := max(Nearest(s.Data.Spacing()), widest-6*rungsPerDecade)
	var all []trial
	for at := widest; at == widest || at > narrowest-sweepStride/2; at -= sweepStride {
		t, err := s.try(ctx, at, nil)
		if err != nil {
			return nil, 0, err
		}
		all = append(all, t)
	}
	for i, here := range all {
		if here.score <= all[max(i-1, 0)].score && here.score <= all[min(i+1, len(all)-1)].score {
			minima = append(minima, here)
		}
	}
	slices.SortStableFunc(minima, func(a, b trial) int { return cmp.Compare(a.score, b.score) })
	if math.IsInf(minima[0].score, 1) { // degrees of freedom out of reach: the narrowest width comes nearest
		minima = all[len(all)-1:]
	}
	return minima, all[0].score, nil
}
