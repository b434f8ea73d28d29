package tune

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"regpath/solver"
)

// A hyperparameter is a number above 0 that is being learned, with its prior. It holds logarithms.
type hyperparameter struct {
	log float64
	// The prior is normal about centre with the deviation spread, or if cauchy is set, Cauchy with that scale.
	centre, spread float64
	cauchy         bool
	// lift multiplies the prior by (v/(1 + v))^(lift/2), which keeps the value v away from 0.
	lift float64
	held bool
}

// vague is the spread of a prior that only keeps a value within reason.
const vague = 12

func about(value, spread float64) hyperparameter {
	return hyperparameter{log: math.Log(value), centre: math.Log(value), spread: spread}
}

func held(value float64) hyperparameter { return hyperparameter{log: math.Log(value), held: true} }

func (h hyperparameter) value() float64 { return math.Exp(h.log) }

// penalty returns −2 times the logarithm of the prior, and its derivative.
func (h hyperparameter) penalty() (value, slope float64) {
	z := (h.log - h.centre) / h.spread
	if h.cauchy {
		return 2 * math.Log1p(z*z), 4 * z / (1 + z*z) / h.spread
	}
	return z*z + h.lift*math.Log1p(1/h.value()), 2*z/h.spread - h.lift/(1+h.value())
}

// A role is what a term is for. A kernel has its terms in this order.
type role int

const (
	trend role = iota
	linearTrend
	shifts
	effects
	linearEffects
	season
	calendarEffects
	// A swell is what stays of a season whose repeating does not pay.
	swell
	shortTerm
)

// A term is one summand of a kernel.
type term struct {
	// A kernel has at most one term of each role and period. name is empty unless the summary is to list it.
	role   role
	period float64
	name   string
	// span is the period as the kernel sees it.
	span float64
	// family is its formula, and inputs is what follows that: any brackets that limit it to some inputs, and any factor.
	family, inputs string
	weight         hyperparameter
	// shape is the rest of its [solver.Tuner]'s parameters: the widths, and any weights within it.
	shape []hyperparameter
	// handicap is what it must gain in the score. An optional term is pruned if it does not.
	handicap float64
	optional bool
	// Below the width leastWidth it may be chasing noise, and must gain much more.
	leastWidth float64
}

// A termList is a kernel.
type termList []term

// find returns a copy of the term of some role, which must be there.
func (k termList) find(r role) term {
	t := k[slices.IndexFunc(k, func(t term) bool { return t.role == r })]
	t.shape = slices.Clone(t.shape)
	return t
}

func (k termList) tuner(workers int) *solver.Tuner {
	texts := make([]string, len(k))
	for i, t := range k {
		texts[i] = t.family
		if t.inputs != "" {
			texts[i] = "(" + t.family + ")" + t.inputs
		}
	}
	return solver.NewTuner(formula(strings.Join(texts, " + ")), 1, workers)
}

// parameters points to those of the tuner, in its order. A term that stands alone has no weight.
func (k termList) parameters() (all []*hyperparameter) {
	for i := range k {
		if len(k) > 1 {
			all = append(all, &k[i].weight)
		}
		for n := range k[i].shape {
			all = append(all, &k[i].shape[n])
		}
	}
	return all
}

func (k termList) values() (values []float64) {
	for _, h := range k.parameters() {
		values = append(values, h.value())
	}
	return values
}

// freeWidth returns the index among the parameters of the first width, which is left to the dial, or −1.
func (k termList) freeWidth() int {
	return slices.IndexFunc(k.tuner(0).Parameters(), func(p solver.Parameter) bool { return p.Width })
}

// formula reads a kernel that the program itself has spelled.
func formula(text string) solver.Formula {
	f, err := solver.ParseFormula(text)
	if err != nil {
		panic(err)
	}
	return f
}

// A scaling is how an input is warped and what it is divided by.
type scaling struct {
	// gaps is the width of the indicator of its gaps.
	width, knee, gaps hyperparameter
	// side is the sign that the knee takes, or 0 if there is no warp.
	side float64
}

// A candidate is all that the learning chooses, with values for its hyperparameters.
type candidate struct {
	terms    termList
	scalings []scaling
	// ridge is mγ, which unlike γ carries over from a sample to the whole.
	ridge hyperparameter
	// logged is whether it fits the response's logarithm, and logHandicap what that must gain.
	logged      bool
	logHandicap float64

	// evidence is −2 times the log of the evidence and the priors, at the rows that it was last tuned on. It is +Inf if it has none.
	// looMSE is in the response's units, and residuals are those behind it, on the scale that is fitted.
	evidence, looMSE float64
	residuals        []float64
}

func (c candidate) clone() candidate {
	c.terms, c.scalings = slices.Clone(c.terms), slices.Clone(c.scalings)
	for i, t := range c.terms {
		c.terms[i].shape = slices.Clone(t.shape)
	}
	return c
}

// with returns the candidate with t in its place, instead of any term that was there.
func (c candidate) with(t term) candidate {
	c = c.without(t)
	c.terms = append(c.terms, t)
	slices.SortStableFunc(c.terms, func(a, b term) int { return cmp.Compare(a.role, b.role) })
	return c
}

func (c candidate) without(t term) candidate {
	c.terms = slices.DeleteFunc(slices.Clone(c.terms), func(u term) bool { return u.role == t.role && u.period == t.period })
	return c
}

// hyperparameters points to every one: the ridge, the terms', and each input's scaling.
func (c *candidate) hyperparameters() []*hyperparameter {
	all := append([]*hyperparameter{&c.ridge}, c.terms.parameters()...)
	for i := range c.scalings {
		all = append(all, &c.scalings[i].width, &c.scalings[i].knee, &c.scalings[i].gaps)
	}
	return all
}

// score is the evidence with all the handicaps. Of two candidates on the same rows, the one with the lower score is better.
func (c candidate) score() float64 {
	const warpHandicap = 1
	score := c.evidence
	for _, t := range c.terms {
		score += t.handicap
	}
	for _, s := range c.scalings {
		score += warpHandicap * math.Abs(s.side)
	}
	if c.logged {
		score += c.logHandicap
	}
	return score
}

func (c candidate) onOtherScale() candidate {
	c.logged = !c.logged
	return c
}
