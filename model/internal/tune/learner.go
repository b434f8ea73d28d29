package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file is the search over a kernel's terms. doc.go gives it in words.

const (
	// fewRows are enough to tell candidates apart, and mostRows is the most that one is ever tuned on.
	fewRows, mostRows = 500, 1500
	// The evaluations that the first candidate gets, each rival, a rival that may yet win, and the winner.
	firstSteps, trialSteps, moreSteps, lastSteps = 40, 6, 12, 12
)

// A generator proposes terms, given the kernel so far. They are rivals, of which at most one is taken.
type generator func(termList) []term

// A learner is a learning under way.
type learner struct {
	Learning
	options solver.Options
	// data lacks any copies of rows, and rows counts those too.
	data *data.Data
	rows int
	// Candidates compete on few rows, and the winner is tuned further on many.
	few, many *data.Data
	// The search goes from start, and asks each generator in turn. series is whether any of them works along a time.
	start      candidate
	generators []generator
	// timed is whether that is a true one, and not only an input that the rows are sorted by.
	series, timed bool
	// events are those that the search allows for: data lacks their wild rows, and start has terms for the rest.
	events eventList
	// margin is what its result must gain over the plain kernel.
	margin float64
	// spent is the work so far, as the cube of the rows in each evaluation.
	spent float64
}

// learner returns one to which nothing has been proposed yet.
func (t Learning) learner(d *data.Data, rows int, options solver.Options) *learner {
	few := fewRows
	if d.Rows() > 10*few {
		few = 800
	}
	return &learner{Learning: t, options: options, data: d, rows: rows, few: d.Thinned(few), many: d.Thinned(mostRows), start: blank(d)}
}

// blank returns a candidate with no terms, that takes d's inputs as they stand.
func blank(d *data.Data) candidate {
	noise := about(0.05, vague)
	noise.lift = 3 // on few rows the evidence is often greatest with no noise at all, which new rows belie
	return candidate{ridge: noise, scalings: slices.Repeat([]scaling{{width: held(1), knee: held(1), gaps: held(1)}}, len(d.Inputs))}
}

// limit returns the brackets that limit a term to the inputs of some names, or nothing if those are all.
func (l *learner) limit(inputs ...string) string {
	if len(inputs) == len(l.data.Inputs) {
		return ""
	}
	quoted := make([]string, len(inputs))
	for i, name := range inputs {
		quoted[i] = expr.Quote(name)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// spend reports one more evaluation.
func (l *learner) spend(rows *data.Data) {
	work := func(d *data.Data) float64 { return math.Pow(float64(d.Rows()), 3) }
	expected := float64(firstSteps+(trialSteps+moreSteps)*len(l.generators))*work(l.few) + lastSteps*work(l.many)
	l.spent += work(rows)
	if l.options.Progress != nil {
		l.options.Progress(math.Tanh(1.5 * l.spent / expected))
	}
}

// given returns a candidate that holds any γ and width that were given.
func (l *learner) given(c candidate) candidate {
	c = c.clone()
	if l.Gamma > 0 {
		c.ridge = held(l.Gamma * float64(l.data.Rows()))
	}
	if i := c.terms.freeWidth(); i >= 0 && l.Width > 0 {
		*c.terms.parameters()[i] = held(l.Width)
	}
	return c
}

// search grows the first candidate by the terms that pay, tries the logarithm, and prunes what does not pay.
func (l *learner) search(ctx context.Context) candidate {
	best := l.given(l.start)
	if !l.series && l.mayLog() { // the warps depend on the scale, so it is chosen first, and again at the end
		rows := l.data.Thinned(fewRows)
		best = better(l.tune(ctx, rows, best, moreSteps), l.tune(ctx, rows, best.onOtherScale(), moreSteps))
	}
	best = l.tune(ctx, l.few, best, firstSteps)
	for i, s := range best.scalings {
		if s.side != 0 { // a warp gets one evaluation only, since there may be hundreds
			straight := best.clone()
			straight.scalings[i].side, straight.scalings[i].knee = 0, held(1)
			best = better(best, l.tune(ctx, l.few, straight, 1))
		}
	}
	for _, propose := range l.generators {
		var rivals []candidate
		for _, t := range propose(best.terms) {
			rivals = append(rivals, best.with(t))
		}
		best = l.contest(ctx, best, rivals...)
	}
	if l.mayLog() {
		best = l.contest(ctx, best, best.onOtherScale())
	}
	for _, t := range best.terms {
		if plain, ok := t.withoutRepeating(); ok {
			best = l.contest(ctx, best, best.without(t).with(plain))
		}
	}
	for _, t := range best.terms {
		if t.leastWidth > 0 && t.shape[0].value() < t.leastWidth {
			t.handicap += 0.3 * float64(l.few.Rows()) // which is a quarter of what is left to explain
		}
		if t.optional {
			best = l.contest(ctx, best.with(t), best.without(t))
		}
	}
	return best
}

// contest tunes each rival briefly, and the leader further if it may yet win. It returns the one with the least score.
func (l *learner) contest(ctx context.Context, best candidate, rivals ...candidate) candidate {
	const reach = 24 // about the most that further tuning gains
	leader := candidate{evidence: math.Inf(1)}
	for _, rival := range rivals {
		leader = better(leader, l.tune(ctx, l.few, rival, trialSteps))
	}
	if leader.score() < best.score()+reach {
		leader = l.tune(ctx, l.few, leader, moreSteps)
	}
	return better(best, leader)
}

func better(a, b candidate) candidate {
	if b.score() < a.score() {
		return b
	}
	return a
}

// mayLog reports whether the response's logarithm may be fitted, and would differ enough from a straight line.
func (l *learner) mayLog() bool {
	const skewed = 0.5
	y := l.data.Response
	switch held := l.data.HeldOut; {
	case y.Min <= 0 || y.Max <= 1.5*y.Min || y.Logged || y.OnLogScale || l.Gamma > 0:
		return false
	case l.series && (l.Forecasting || l.timed):
		return l.Forecasting && l.Objective == nil
	case held != nil && slices.Min(held.Response.Values) <= 0:
		return false
	default:
		return l.Open.ResponseScale && y.Kind == datasets.Number && !y.IsClasses() && stat.Skew(y.Values, nil) > skewed
	}
}

// choose returns the search's winner, and reports whether it beats the plain kernel. If not, it returns that.
func (l *learner) choose(ctx context.Context, best candidate) (c candidate, gains bool) {
	if math.IsInf(best.evidence, 1) {
		return best, true
	}
	if l.Forecasting && l.series { // the plain kernel cannot forecast
		if best = l.onMany(ctx, best, lastSteps); l.flat(best) { // so a slope would be that of chance
			best = l.tune(ctx, l.many, best.without(term{role: linearTrend}), trialSteps)
		}
		return best, true
	}
	plain := l.plain(ctx)
	if routed := best.evidence < plain.evidence-l.margin-4*clearly && best.looMSE < plain.looMSE; routed && !l.flat(best) {
		return l.onMany(ctx, best, lastSteps), true // more rows would only confirm it
	}
	best, plain = l.onMany(ctx, best, lastSteps), l.onMany(ctx, plain, 3)
	// The evidence takes the noise to be even, and where it is not may prefer a fit that leave-one-out shows to be worse.
	// On a log scale a few large rows make up that error, so chance moves it further.
	worse := 1.15
	if best.logged {
		worse = 2
	}
	if l.flat(best) || best.evidence > plain.evidence-l.margin || best.looMSE > worse*plain.looMSE {
		return plain, false
	}
	return best, true
}

// flat reports whether a candidate explains no more than tuning finds in noise.
func (l *learner) flat(c candidate) bool {
	chance := min(8/float64(l.many.Rows()), 0.1) // as a share of the variance
	return !c.logged && c.terms.periods() == nil && len(l.events) == len(l.events.of(wildRows)) && c.looMSE > (1-chance)*l.many.FlatError()
}

// learn returns what is chosen as settings, given the search's winner.
func (l *learner) learn(ctx context.Context, best candidate) (learned Learned) {
	c, gains := l.choose(ctx, best)
	switch {
	case math.IsInf(c.evidence, 1):
		return l.simple("the tuning did not converge")
	case gains:
		learned = l.settings(c)
	default:
		learned = l.noGain(c)
	}
	learned.Optimism, learned.looMSE, learned.series, learned.pilotWidth = l.optimism(ctx, c), c.looMSE, l.series, 1
	if free := c.terms.freeWidth(); free >= 0 {
		learned.pilotWidth = cmp.Or(learned.Width, c.terms.values()[free])
	}
	return learned
}

// plain returns the kernel and the inputs that there would be without learning, at the best width and γ.
func (l *learner) plain(ctx context.Context) candidate {
	c, t := blank(l.data), l.term(l.Kernel, l.Data.Design.Radius)
	usual := among(l.data.InputNames(), l.Data.InputNames())
	for i, v := range l.data.Inputs {
		if len(usual) > 0 && !slices.Contains(usual, v.Name) {
			c.scalings[i].width, c.scalings[i].gaps = held(1e30), held(1e30) // which hides it
		}
	}
	for i := range t.shape { // several move together or not at all, which a tuner cannot say
		t.shape[i].held = t.shape[i].held || len(t.shape) > 1
	}
	return l.tune(ctx, l.few, l.given(c.with(t)), lastSteps)
}

// onMany tunes a candidate further, if there are more rows than it has seen.
func (l *learner) onMany(ctx context.Context, c candidate, evaluations int) candidate {
	if l.many.Rows() == l.few.Rows() || math.IsInf(c.evidence, 1) {
		return c
	}
	return l.tune(ctx, l.many, c, evaluations)
}

// unseen reports whether all the rows may show detail along d's inputs that the sample cannot.
func (l *learner) unseen(d *data.Data) bool {
	return l.many.Rows() < l.data.Rows() && len(d.Design.Features) <= 3
}

// noGain keeps the kernel. If that finds nothing either it is held wide, since a search would only find a width that memorizes the rows.
func (l *learner) noGain(plain candidate) Learned {
	const leastShare = 0.1 // of the variance, that a pattern explains
	if l.unseen(l.Data) || plain.looMSE < (1-leastShare)*l.many.FlatError() {
		learned := l.simple("a more flexible kernel fits no better")
		if free := plain.terms.freeWidth(); l.data.Rows() < l.rows && free >= 0 && len(plain.terms.parameters()) == 1 { // copies would fool a search
			learned.Width, learned.Gamma = fit.Round(plain.terms.values()[free], digits), l.gamma(plain.ridge.value())
		}
		return learned
	}
	learned := l.simple("there is little or no pattern to learn")
	learned.Noise = true
	if l.Kernel.HasWidth() {
		learned.Width = (Middle(l.Data) + rungsPerDecade/3).Width()
	}
	return learned
}
