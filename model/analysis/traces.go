package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// Traces are the coefficient paths as they are drawn.
type Traces struct {
	Gammas []float64
	// List is in the order in which the terms enter, if they do, and otherwise has the largest at the path's own γ first.
	// It leaves out those that are 0 all along.
	List []Trace
	// Of is how many terms there are, and Traced how many of them were followed.
	Of, Traced int
	// Span holds the values of γ at which something happens, and Range the scaled values there.
	Span, Range Range
	// Run is empty unless the inputs have one. Ordered holds its traces, by rising position.
	Run     Run
	Ordered []Trace
}

// A Trace is one term's path.
type Trace struct {
	SlopePath
	// Scaled holds the values times the term's spread, and Entry the γ below which they first leave 0, or NaN if they are never 0.
	Scaled []float64
	Entry  float64
	// Position is its place in a run.
	Position float64
}

// At returns a trace's scaled value at γ. Under the square loss the lasso's is straight in γ from one kink to the next.
func (t *Traces) At(trace Trace, gamma float64) float64 {
	return interpolate(t.Gammas, trace.Scaled, gamma)
}

// HasTraces reports whether the fit has several terms to follow along γ.
func (s *State) HasTraces() bool {
	return len(s.Data.Inputs) > 1 && fit.Lacks(s.Path, fit.Inputs) == nil || s.Method.Selects()
}

// Traces returns those of a fit to one response, or nil until the first are ready. While they are worked out afresh they stay as they were.
func (s *State) Traces() *Traces {
	return latestOn(s, s.cache.Current && !s.Scores.Pending, following{s.Path, s.Scores})
}

type following struct {
	path   fit.Path
	scores *fit.Scores
}

func (t following) Run(ctx context.Context, report jobs.Reporter) (*Traces, error) {
	d, pick := t.path.Request().Data, t.scores.Pick.Gamma
	all := &Traces{Gammas: t.gammas(), Of: len(d.Design.Features), Run: runOf(d.Inputs)}
	paths, err := SlopePaths(ctx, t.path, t.terms(all.Run), all.Gammas, report)
	if err != nil {
		return nil, err
	}
	all.Traced = len(paths)
	for _, path := range paths {
		trace := Trace{SlopePath: path, Scaled: floats.ScaleTo(make([]float64, len(path.Values)), path.Spread, path.Values), Entry: math.NaN()}
		if t.path.Request().Method.Selects() {
			trace.Entry = entry(all.Gammas, trace.Scaled)
		}
		var inRun bool
		if trace.Position, inRun = all.Run.position(path.Term); inRun {
			all.Ordered = append(all.Ordered, trace)
		}
		if floats.Norm(trace.Scaled, 1) > 0 {
			all.List = append(all.List, trace)
		}
	}
	slices.SortFunc(all.Ordered, func(a, b Trace) int { return cmp.Compare(a.Position, b.Position) })
	slices.SortStableFunc(all.List, func(a, b Trace) int {
		return cmp.Or(cmp.Compare(b.Entry, a.Entry), cmp.Compare(math.Abs(all.At(b, pick)), math.Abs(all.At(a, pick))))
	})
	all.frame(pick, t.path.Request().Method.Selects())
	return all, nil
}

// gammas returns the values that have a score. Far under the pick, a curved fit's slopes are only noise.
func (t following) gammas() (gammas []float64) {
	const depth = 1e-3
	for _, step := range t.scores.Steps {
		noise := !t.path.Problem().Kernel.Traits().Linear && step.Gamma < depth*t.scores.Pick.Gamma
		if scored := !math.IsNaN(step.DF) || !math.IsNaN(t.path.Score(solver.LOO, step)); scored && !noise {
			gammas = append(gammas, step.Gamma)
		}
	}
	if len(gammas) < 2 {
		return t.path.Gammas()
	}
	return gammas
}

// terms returns those to follow. Each costs a curved kernel an average, so of very many it takes an even sample of a run, or else the likeliest.
func (t following) terms(run Run) []Term {
	d := t.path.Request().Data
	terms := TermsOf(d)
	if t.path.Problem().Kernel.Traits().Linear || len(d.Inputs) <= mostWeighed {
		return terms
	}
	inputs := ranked(d, nil)
	if len(run.Positions) > len(d.Inputs)/2 {
		inputs = data.Spread(len(d.Inputs), mostWeighed)
	}
	return slices.DeleteFunc(terms, func(term Term) bool { return !slices.Contains(inputs, term.Input) })
}

// entry returns the γ at which a path first leaves 0, by carrying its first stretch back between two values of the grid.
func entry(gammas, values []float64) float64 {
	first := len(values) - 1
	for first >= 0 && values[first] == 0 {
		first--
	}
	switch {
	case first < 0:
		return 0
	case first == 0 || first == len(values)-1:
		return gammas[first]
	}
	zero := gammas[first] + (gammas[first]-gammas[first-1])*values[first]/(values[first-1]-values[first])
	if !(zero > gammas[first]) {
		return gammas[first]
	}
	return min(zero, gammas[first+1])
}

// frame leaves out of the span the ends at which the traces are level: at 0 above, and at their limits below. It keeps the pick.
// A path that selects ends where it should.
func (t *Traces) frame(pick float64, selects bool) {
	const level = 0.03 // of the largest value
	last, largest := len(t.Gammas)-1, 0.0
	for _, trace := range t.List {
		largest = max(largest, floats.Norm(trace.Scaled, math.Inf(1)))
	}
	differs := func(i, end int) bool {
		return slices.ContainsFunc(t.List, func(trace Trace) bool { return math.Abs(trace.Scaled[i]-trace.Scaled[end]) > level*largest })
	}
	lo, hi := 0, last
	for !selects && lo+2 < hi && t.Gammas[lo+1] < pick/2 && !differs(lo+1, 0) {
		lo++
	}
	for !selects && lo+2 < hi && t.Gammas[hi-1] > 2*pick && !differs(hi-1, last) {
		hi--
	}
	t.Span = Range{t.Gammas[lo], t.Gammas[hi]}
	for _, trace := range t.List {
		t.Range = including(including(t.Range, floats.Min(trace.Scaled[lo:hi+1])), floats.Max(trace.Scaled[lo:hi+1]))
	}
}

// Plane returns the fit to one response, whose kernel must be the linear one. It is for a fit that has its coefficients at hand.
func (s *State) Plane() fit.Plane {
	plane, _ := fit.PlaneOf(context.Background(), s.Path, s.Fit) // which fails only with its context
	return plane
}
