package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// mostCurves is how many inputs get a curve, the most important first. Any other gets one when it is enlarged.
const mostCurves = 24

// An Effect is how one input moves the fit. docs/effects.md defines the quantities.
type Effect struct {
	// Index is the input's among the data's.
	Index int
	Input data.Variable
	// Slope and SlopeSD are NaN for text.
	Importance, Slope, SlopeSD float64
	// Profile is empty for the least important of many inputs.
	Profile
}

// A Profile is the effect at some values of an input.
type Profile struct {
	At, Mean, SD []float64
	// Truth is that of the regression function, if that is known.
	Truth []float64
}

// Interpolate returns the effect at any value within the profile's.
func (p Profile) Interpolate(x float64) float64 { return interpolate(p.At, p.Mean, x) }

// interpolate reads a broken line, which is level beyond its ends.
func interpolate(xs, ys []float64, x float64) float64 {
	i := sort.SearchFloat64s(xs, x)
	if i == 0 || i == len(xs) {
		return ys[min(i, len(xs)-1)]
	}
	return ys[i] + (ys[i-1]-ys[i])*(xs[i]-x)/(xs[i]-xs[i-1])
}

// Effects holds each input's effect, the most important first.
type Effects struct {
	// Data is what they are of, or nil while they are on their way.
	Data *data.Data
	List []Effect
	// Range holds the effects and most of the partial residuals at the path's own γ.
	Range Range
	// Correlated is whether the other inputs predict most of some number, which then shares its importance with them.
	Correlated bool
	// Link says what they are effects on.
	Link fit.Link
	// Sample holds a few rows, and Residuals the fit's there, or NaN unless they are on the scale of the effects.
	Sample    *data.Data
	Residuals []float64
}

// A weighing asks for the part of a path's [Effects] that does not depend on γ, or for all of them unless the path is linear.
type weighing struct {
	path fit.Path
	// gamma is the path's own, and least the least that is worth a fit. curves is how many inputs get one.
	gamma, least float64
	curves       int
}

type weighed struct {
	weighing
	on    averager
	blank Effects
	// importance has an entry for each input and each of the gammas, which rise from above 0.
	importance [][]float64
	logGammas  []float64
	slopeUnit  float64
	// probe holds each slope and curve in turn.
	probe probe
}

const weighingTask = "working out the effects"

// Run orders the inputs, and then prepares their slopes and curves.
func (t weighing) Run(ctx context.Context, report jobs.Reporter) (*weighed, error) {
	progress := report.On(weighingTask)
	progress(0)
	d := t.path.Request().Data
	a, err := averagerAt(ctx, t.path, t.gamma)
	if err != nil {
		return nil, err
	}
	least, _ := slices.BinarySearch(t.path.Gammas(), t.least)
	gammas := t.path.Gammas()[least:]
	if _, linear := t.path.(fit.Linear); !linear || t.curves == 0 {
		gammas = nil
	}
	own, _ := slices.BinarySearch(gammas, t.gamma)
	gammas = slices.Compact(slices.Insert(slices.Clone(gammas), own, t.gamma))
	sizes, err := a.sizes(ctx)
	if err != nil {
		return nil, err
	}
	inputs := ranked(d, sizes)
	shuffled := newShuffle(d, inputs, len(inputs))
	shares, err := a.importance(ctx, shuffled, inputs, gammas, own)
	if err != nil {
		return nil, err
	}
	progress(0.2)

	w := &weighed{weighing: t, on: a, slopeUnit: SlopeUnit(d), blank: Effects{Data: d, Link: a.own.Result().Link, Correlated: shuffled.correlated}}
	for _, gamma := range gammas {
		w.logGammas = append(w.logGammas, logOf(gamma))
	}
	order := data.Spread(len(inputs), len(inputs))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(shares[j][own], shares[i][own]) })
	var functionals []func() solver.Functional
	for rank, i := range order {
		e := Effect{Index: inputs[i], Input: d.Inputs[inputs[i]], Slope: math.NaN(), SlopeSD: math.NaN()}
		if e.Input.Kind != datasets.Text {
			functionals = append(functionals, func() solver.Functional { return a.slope(e.Index) })
		}
		if rank < t.curves {
			e.Profile = a.blankProfile(e.Index, stations(e.Input, max(24, 240/len(d.Inputs))))
		}
		for _, at := range e.At {
			functionals = append(functionals, func() solver.Functional { return a.mean(setting{e.Index, at}) })
		}
		w.blank.List, w.importance = append(w.blank.List, e), append(w.importance, shares[i])
	}
	w.probe, err = a.probe(ctx, len(functionals), func(i int) solver.Functional {
		progress(0.2 + 0.8*float64(i)/float64(len(functionals)))
		return functionals[i]()
	})
	if err != nil {
		return nil, err
	}
	w.blank.Range = w.at(a.own).span()
	return w, nil
}

func logOf(gamma float64) float64 { return math.Log(max(gamma, math.SmallestNonzeroFloat64)) }

// blankProfile returns a profile with only what does not depend on the fit.
func (a averager) blankProfile(input int, at []float64) Profile {
	p := Profile{At: at}
	if a.path.Request().Method.Link != fit.Direct {
		return p
	}
	for _, value := range at {
		truth := a.path.Request().Data.TruthAt(a.columns(setting{input, value}))
		if truth == nil {
			break
		}
		p.Truth = append(p.Truth, stat.Mean(truth, nil))
	}
	return p
}

// stations returns about n values at which to draw an input, or each of its levels. Half are evenly spaced, and half lie where the rows do.
// Any that stands for a gap comes last.
func stations(v data.Variable, n int) []float64 {
	if v.Kind == datasets.Text {
		return v.FeatureLevels()
	}
	at, sorted := floats.Span(make([]float64, n/2+1), v.Min, v.Max), data.Pick(v.Values, data.Spread(len(v.Values), 2000))
	sorted = slices.DeleteFunc(sorted, v.IsGap)
	slices.Sort(sorted)
	for _, i := range evenly(len(sorted), n/2) {
		at = append(at, sorted[i])
	}
	slices.Sort(at)
	return append(slices.Compact(at), v.FeatureLevels()[1:]...)
}

// at returns the effects of one of the path's fits, in time that does not grow with the rows.
func (w *weighed) at(f fit.Fit) Effects {
	all := w.blank
	mean, sd := w.probe(f)
	all.List = slices.Clone(all.List)
	for i := range all.List {
		e := &all.List[i]
		e.Importance = interpolate(w.logGammas, w.importance[i], logOf(f.Result().Gamma))
		if e.Input.Kind != datasets.Text {
			e.Slope, e.SlopeSD, mean, sd = w.slopeUnit*mean[0], w.slopeUnit*sd[0], mean[1:], sd[1:]
		}
		n := len(e.At)
		e.Mean, e.SD, mean, sd = mean[:n], sd[:n], mean[n:], sd[n:]
		if w.path.Problem().Data.Response.Variance == 0 && e.Input.Kind != datasets.Text {
			e.Slope = 0
		}
	}
	drawn := len(all.List)
	if w.curves > 0 {
		drawn = min(drawn, w.curves)
	}
	slices.SortStableFunc(all.List[:drawn], func(a, b Effect) int { return cmp.Compare(b.Importance, a.Importance) })
	_, all.Sample = w.path.Problem().Data.Sample()
	all.Residuals = f.Sample().Residual
	if w.path.Request().Method.Classifies || all.Link != fit.Direct {
		all.Residuals = slices.Repeat([]float64{math.NaN()}, all.Sample.Rows())
	}
	return all
}

// Partial returns the partial residuals of the sample along an input: its effect at each row, plus the row's residual.
func (all Effects) Partial(index int, p Profile) []float64 {
	partial, input := slices.Clone(all.Residuals), all.Sample.Inputs[index]
	p, gap := p.Apart(input)
	for i, x := range input.Values {
		if input.Gaps.Marked && input.IsGap(x) {
			partial[i] += gap.Mean[0]
		} else {
			partial[i] += p.Interpolate(x)
		}
	}
	return partial
}

// span returns a range that holds each effect where there are rows, and all but the wildest partial residuals.
func (all Effects) span() Range {
	r := Range{math.Inf(1), math.Inf(-1)}
	for _, e := range all.List {
		if e.At == nil {
			break
		}
		partial := all.Partial(e.Index, e.Profile)
		slices.Sort(partial)
		spared := len(partial) / 100
		for _, v := range slices.Concat(partial[spared:len(partial)-spared], e.Mean) {
			response := all.Data.Response
			if !floats.HasNaN(all.Residuals) {
				v = min(max(v, response.Min), response.Max)
			}
			if !math.IsNaN(v) {
				r = including(r, v)
			}
		}
	}
	return r
}

// Effects returns those of a fit to one response, which may be a preview. While they are worked out afresh they stay as they were.
func (s *State) Effects() Effects {
	if w := s.weighing(); w != nil {
		return w.at(w.on.under(s))
	}
	return Effects{}
}

func (s *State) weighing() *weighed {
	if fit.Lacks(s.Path, fit.Inputs) != nil {
		return nil
	}
	gamma, due := s.footingGamma()
	t := weighing{path: s.Path, gamma: gamma, curves: mostCurves}
	if i := slices.IndexFunc(s.Scores.Steps, func(step fit.Step) bool { return !math.IsNaN(step.DF) }); i > 0 {
		t.least = s.Scores.Steps[i].Gamma
	}
	return latestOn(s, due, t)
}

// EffectsOf returns the importances and the slopes of a path's fit at γ, with no curves.
func EffectsOf(ctx context.Context, p fit.Path, gamma float64, report jobs.Reporter) (Effects, error) {
	w, err := weighing{path: p, gamma: gamma}.Run(ctx, report)
	if err != nil {
		return Effects{}, err
	}
	return w.at(w.on.own), nil
}

// Apart returns the profile along an input's values, and that at a gap, which is empty if there is none.
func (p Profile) Apart(input data.Variable) (known, gap Profile) {
	n := len(p.At) - 1
	if n < 0 || !input.IsGap(p.At[n]) {
		return p, Profile{}
	}
	return Profile{At: p.At[:n], Mean: p.Mean[:n], SD: p.SD[:n]}, Profile{At: p.At[n:], Mean: p.Mean[n:], SD: p.SD[n:]}
}

// SlopeUnit returns what takes a mean slope of the fit to the response's units: on a log scale the response's mean, and otherwise 1.
func SlopeUnit(d *data.Data) float64 {
	if !d.Response.OnLogScale {
		return 1
	}
	return stat.Mean(d.Observed().Values, nil)
}
