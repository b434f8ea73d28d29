package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file is the recipe for a table. docs/learning.md gives it in words.

const (
	// Kernels compete on firstRows, or beyond manyRows on moreRows. The winner is tuned further on mostRows.
	firstRows, moreRows, mostRows = 500, 800, 1500
	manyRows                      = 5000
	// The evaluations that the first guess, each rival and the winner get.
	firstSteps, rivalSteps, lastSteps = 40, 12, 12
	// worthwhile is the gain in score that a further term or a warp must bring.
	worthwhile = 2
)

// A smoothness is a rival to Matérn 3/2.
type smoothness struct {
	kernel string
	// stretch is about the ratio of its width to that kernel's, and handicap is added to its score.
	// A kernel that is too smooth does more harm on new rows than one that is too rough.
	stretch, handicap float64
}

func (l *learner) table(ctx context.Context) Learned {
	d := l.data
	rows := firstRows
	if d.Rows() > manyRows {
		rows = moreRows
	}
	j, last := l.on(d.Thinned(rows)), l.on(d.Thinned(mostRows))
	l.expected = (firstSteps+4*rivalSteps)*math.Pow(float64(j.data.Rows()), 3) + lastSteps*math.Pow(float64(last.data.Rows()), 3)

	first := l.Kernel
	if !l.KernelGiven {
		first = formula("matern(1.5)")
	}
	best := l.guess(first, 1.5*math.Sqrt(float64(len(d.Inputs))))
	best.inputs = l.scalings(ctx, j, best)
	best = j.straighten(ctx, j.tune(ctx, best, firstSteps))
	if !l.KernelGiven {
		best = l.rivals(ctx, j, best)
	}
	plain := l.plain(ctx, j.data)
	if last.data.Rows() > j.data.Rows() && !math.IsInf(best.score, 1) {
		best, plain = last.tune(ctx, best, lastSteps), l.on(l.usual(last.data)).tune(ctx, plain, 3)
	}

	// Many widths can be tuned to mere noise, so each raises the price.
	switch price := 2 + float64(len(best.inputs))/2; {
	case math.IsInf(best.score, 1):
		return l.simple("the tuning did not converge")
	case best.score > plain.score-price || best.looMSE > 1.05*plain.looMSE:
		return l.noGain(last.data, plain)
	}
	learned, err := l.spelled(last.data, best)
	if err != nil {
		return l.simple(err.Error())
	}
	learned.Summary.Text = l.summary(learned, best, plain)
	if len(d.Design.Features) <= 3 && last.data.Rows() < d.Rows() && l.Width == 0 {
		learned.Width = 0 // all the rows may show detail that the sample cannot
	}
	return learned
}

// noGain keeps the kernel. If that finds nothing either it is held wide, since a search would only find a width that memorizes the rows.
func (l *learner) noGain(rows *data.Data, plain guess) Learned {
	const leastShare = 0.1                                                    // of the variance, that a pattern explains
	unseen := rows.Rows() < l.data.Rows() && len(l.Data.Design.Features) <= 3 // all the rows may show detail that these cannot
	if unseen || plain.looMSE < (1-leastShare)*rows.FlatError() {
		return l.simple("nothing more would pay for its parameters")
	}
	learned := l.simple("there is little or no pattern to learn")
	if learned.Noise = true; l.Kernel.HasWidth() {
		learned.Width = (Middle(l.Data) + rungsPerDecade/3).Width()
	}
	return learned
}

// usual returns some of the wide data's rows, with only the inputs that there would be without learning.
func (l *learner) usual(rows *data.Data) *data.Data {
	var inputs []int
	for i, v := range rows.Inputs {
		if slices.Contains(l.Data.InputNames(), v.Name) {
			inputs = append(inputs, i)
		}
	}
	if inputs == nil {
		return rows
	}
	return rows.Only(inputs)
}

// plain returns the kernel that there would be without learning, at its best width and γ.
func (l *learner) plain(ctx context.Context, rows *data.Data) guess {
	j := l.on(l.usual(rows))
	g := l.guess(l.Kernel, j.data.Design.Radius)
	if len(g.parameters) > 1 { // they move together or not at all, which a tuner cannot say
		for i := range g.parameters {
			g.parameters[i].held = true
		}
	}
	return j.tune(ctx, g, rivalSteps)
}

// scalings returns the first guess at each input's, or nil if the kernel does not let them be learned.
func (l *learner) scalings(ctx context.Context, j judge, g guess) []scaling {
	d := l.data
	if verdict, err := solver.NewTuner(g.formula, 1, 0).Judge(ctx, solver.Trial{
		X: data.PickRows(d.Design.X, []int{0, 1}), Y: []float64{0, 1}, Inputs: d.Design.Describe(d.Inputs), Gamma: 1e6, Values: g.values(),
	}); err == nil && verdict.ByX == nil {
		return nil
	}
	widths, _ := d.ByInput("widths", d.Spec.Widths) // both were checked with the data
	knees, _ := d.ByInput("warps", d.Spec.Warps)
	scalings := make([]scaling, len(d.Inputs))
	for i, v := range d.Inputs {
		s, values := &scalings[i], j.data.Inputs[i].Values
		s.width, s.knee = about(1, 1), held(1)
		s.width.heavy = true
		switch {
		case widths[i] > 0 || len(d.Inputs) == 1 && l.Width == 0:
			s.width = held(1)
		case d.Spec.Unscaled && v.Kind != datasets.Text:
			s.width.centre = math.Log(stat.PopStdDev(v.Values, nil))
			s.width.at = s.width.centre
		}
		levels := len(slices.Compact(slices.Sorted(slices.Values(values))))
		if v.Kind == datasets.Number && levels > 3 && widths[i] == 0 && knees[i] == 0 && !d.Spec.Unscaled && !g.formula.Traits().Native {
			s.side, s.knee = math.Copysign(1, stat.Skew(values, nil)), about(stat.PopStdDev(values, nil), 2)
		}
	}
	return scalings
}

// straighten takes away the warps that gain little, one by one.
func (j judge) straighten(ctx context.Context, g guess) guess {
	for i, s := range g.inputs {
		if s.side == 0 {
			continue
		}
		straight := g.clone()
		straight.inputs[i].side, straight.inputs[i].knee = 0, held(1)
		if straight = j.tune(ctx, straight, 1); straight.score < g.score+worthwhile/2 {
			g = straight
		}
	}
	return g
}

// rivals tries a smoother and a rougher kernel from the first one's best, and then a linear term beside the winner.
func (l *learner) rivals(ctx context.Context, j judge, first guess) guess {
	best, least := first, first.score
	for _, s := range [...]smoothness{{"gaussian", 0.6, 3}, {"laplace", 3, -4}} {
		g := first.clone()
		if g.formula = formula(s.kernel); !g.parameters[0].held {
			g.parameters[0].at += math.Log(s.stretch)
		}
		if g = j.tune(ctx, g, rivalSteps); g.score+s.handicap < least {
			best, least = g, g.score+s.handicap
		}
	}
	g, width := best.clone(), best.parameters[0]
	g.formula, g.parameters = formula(g.formula.String(), "linear"), []knob{held(1), width, free(0.3 / math.Pow(width.value(), 2))}
	if g = j.tune(ctx, g, rivalSteps); g.score < best.score-worthwhile {
		return g
	}
	return best
}

// spelled turns a guess that was tuned on some rows into settings for all of them.
func (l *learner) spelled(rows *data.Data, g guess) (learned Learned, err error) {
	d := l.data
	learned.BareText, learned.Warps, learned.Widths = hasText(d) && d.Spec.BareText && !d.Spec.Unscaled, slices.Clone(d.Spec.Warps), slices.Clone(d.Spec.Widths)
	for i, s := range g.inputs {
		v, width := d.Inputs[i], s.width.value()
		if s.side != 0 {
			s.knee = held(fit.Round(s.knee.value(), digits))
			_, _, sample := warped(rows.Inputs[i], s)
			_, _, whole := warped(v, s)
			width *= sample / whole
			learned.Warps = append(learned.Warps, data.InputValue{Input: v.Name, Value: s.side * fit.Round(s.knee.value(), digits)})
		}
		if !s.width.held {
			learned.Widths = append(learned.Widths, data.InputValue{Input: v.Name, Value: fit.Round(width, digits)})
		}
	}
	learned.Optimism = g.optimism(rows.Rows())
	if d.Rows() < l.rows || rows.Rows() == d.Rows() {
		learned.Gamma = fit.Round((g.ridge.value()+leastRidge)/float64(l.rows), digits)
	}
	learned.Kernel, learned.Width, err = g.written(g.freeWidth())
	return learned, err
}

// summary says what was learned, and what that gained.
func (l *learner) summary(learned Learned, best, plain guess) string {
	var changes []string
	listed := func(verb string, names, except []string) {
		switch names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(except, name) }); {
		case len(names) > 2:
			changes = append(changes, verb+english.Plural(len(names), "input", ""))
		case len(names) > 0:
			changes = append(changes, verb+strings.Join(names, ", "))
		}
	}
	listed("left out ", l.Data.InputNames(), l.data.InputNames())
	listed("added ", l.data.InputNames(), l.Data.InputNames())
	switch {
	case len(learned.Widths) > len(l.data.Spec.Widths):
		changes = append(changes, "learned a width for each input")
	case l.KernelGiven && len(best.parameters) > 1:
		changes = append(changes, "learned the terms' weights")
	default:
		changes = append(changes, "learned the kernel")
	}
	return gain(best, plain) + english.WordSeries(changes, "and")
}

// gain compares the leave-one-out errors of two guesses, as the start of a sentence. It is rough, since both were tuned
// by their evidence, and maybe on a sample.
func gain(best, plain guess) string {
	percent := 5 * math.Round(20*(1-math.Sqrt(best.looMSE/plain.looMSE)))
	if math.IsInf(plain.score, 1) || !(percent > 0) {
		return ""
	}
	return fmt.Sprintf("about %.0f%% less error: ", min(percent, 95))
}
