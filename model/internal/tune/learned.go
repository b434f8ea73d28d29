package tune

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"regpath/model/data"
	"regpath/model/fit"
)

// This file writes a candidate as settings, and says in a sentence what it is.

// digits is how many a learned number keeps.
const digits = 3

// settings turns a candidate that was tuned on some rows into settings for all of them.
func (l *learner) settings(c candidate, summary string) Learned {
	c = c.clone()
	d, spec := l.data, l.data.Spec
	learned := Learned{
		BareText: hasText(d) && spec.BareText && !spec.Unscaled, Log: c.logged, Optimism: c.optimism(l.many.Rows()),
		Widths: slices.Clone(spec.Widths), Warps: slices.Clone(spec.Warps),
	}
	learned.Summary.Text = summary
	for i, s := range c.scalings {
		v, width := d.Inputs[i], s.width.value()
		if s.side != 0 {
			knee := s.side * fit.Round(s.knee.value(), digits)
			_, sample := warped(l.many.Inputs[i], knee)
			_, whole := warped(v, knee)
			width *= sample / whole
			learned.Warps = append(learned.Warps, data.InputValue{Input: v.Name, Value: knee})
		}
		if !s.width.held {
			learned.Widths = append(learned.Widths, data.InputValue{Input: v.Name, Value: fit.Round(width, digits)})
		}
	}

	ridge := c.ridge.value() + leastRidge
	if !c.ridge.held && !slices.ContainsFunc(c.terms, func(t term) bool { return t.weight.held }) {
		// Only the ratios of these count, so the heaviest term gets weight 1.
		heaviest := slices.MaxFunc(c.terms, func(a, b term) int { return cmp.Compare(a.weight.log, b.weight.log) }).weight
		ridge /= heaviest.value()
		for i := range c.terms {
			c.terms[i].weight.log -= heaviest.log
		}
	}
	if d.Rows() < l.rows || l.many.Rows() == d.Rows() {
		learned.Gamma = fit.Round(ridge/float64(l.rows), digits)
	}

	values, free := c.terms.values(), c.terms.freeWidth()
	for i, v := range values {
		values[i] = fit.Round(v, digits)
	}
	if free >= 0 && (l.series || !l.unseen(d)) {
		learned.Width = values[free]
	}
	learned.Width = cmp.Or(l.Width, learned.Width)
	var err error
	if learned.Kernel, err = c.terms.tuner(0).Formula(values, free); err != nil {
		return l.simple(err.Error())
	}
	return learned
}

// optimism is Akaike's final prediction error factor (n + p)/(n − p), for p hyperparameters that were tuned on n rows.
func (c candidate) optimism(n int) float64 {
	p := len(slices.DeleteFunc(c.hyperparameters(), func(h *hyperparameter) bool { return h.held }))
	p = min(p, n/3)
	return float64(n+p) / float64(n-p)
}

// found lists a series' terms.
func found(c candidate, flat bool) string {
	var names []string
	for _, t := range c.terms {
		if t.name != "" {
			names = append(names, t.name)
		}
	}
	switch {
	case flat:
		return "found no trend and no season"
	case c.logged:
		return "found " + strings.Join(names, " + ") + ", in the logarithm"
	default:
		return "found " + strings.Join(names, " + ")
	}
}

// changes says what was learned of a table, and what that gained in the leave-one-out error.
// The gain is rough, since both were tuned by their evidence, and maybe on a sample.
func (l *learner) changes(best, plain candidate) string {
	var changes []string
	listed := func(verb string, names, except []string) {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(except, name) })
		switch {
		case len(names) > 2:
			changes = append(changes, verb+english.Plural(len(names), "input", ""))
		case len(names) > 0:
			changes = append(changes, verb+strings.Join(names, ", "))
		}
	}
	listed("left out ", l.Data.InputNames(), l.data.InputNames())
	listed("added ", l.data.InputNames(), l.Data.InputNames())
	switch {
	case slices.ContainsFunc(best.scalings, func(s scaling) bool { return !s.width.held }):
		changes = append(changes, "learned a width for each input")
	case l.KernelGiven && len(best.terms.parameters()) > 1:
		changes = append(changes, "learned the terms' weights")
	default:
		changes = append(changes, "learned the kernel")
	}
	gain, percent := "", 5*math.Round(20*(1-math.Sqrt(best.looMSE/plain.looMSE)))
	if percent > 0 && !math.IsInf(plain.evidence, 1) {
		gain = fmt.Sprintf("about %.0f%% less error: ", min(percent, 95))
	}
	return gain + english.WordSeries(changes, "and")
}
