package tune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// This file writes a candidate as settings, and says in a sentence what it is.

// digits is how many a learned number keeps.
const digits = 3

// settings turns a candidate that was tuned on some rows into settings for all of them.
func (l *learner) settings(c candidate) Learned {
	c = c.clone()
	d, spec := l.data, l.data.Spec
	learned := Learned{
		BareText: hasText(d) && spec.BareText && !spec.Unscaled, Log: c.logged && l.Forecasting && l.series,
		Widths: slices.Clone(spec.Widths), Warps: slices.Clone(spec.Warps),
	}
	learned.choices = l.changes(c)
	learned.Notes = l.events.doubts()
	if wild := l.events.of(wildRows).rows(); wild != nil && l.leavesOutWild(l.rows) {
		learned.Discount = spec.Discount.With(wild)
	} else if wild != nil {
		learned.discountBy(fit.Robust(), len(wild))
	}
	if c.logged && !learned.Log {
		learned.ResponseScale = data.LogScale
		learned.chose("fitted the response on a log scale")
	}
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
		if !s.gaps.held {
			learned.Widths = append(learned.Widths, data.InputValue{Input: data.MissingName(v.Name), Value: fit.Round(s.gaps.value(), digits)})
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
	learned.Gamma = l.gamma(ridge)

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

// gamma returns the γ of a ridge, or 0 if it is better left to the evidence of all the rows. A copy of a row counts with that row.
func (l *learner) gamma(ridge float64) float64 {
	if m := l.data.Rows(); m < l.rows || l.many.Rows() == m || m <= solver.UncappedRows && (l.series || !l.unseen(l.data)) {
		return fit.Round(ridge/float64(m), digits)
	}
	return 0
}

// changes says what was learned of the inputs and the kernel.
func (l *learner) changes(c candidate) (changes []string) {
	if l.series {
		changes = append(changes, found(c.terms, l.flat(c), c.logged && l.Forecasting))
	}
	listed := func(verb string, names, except []string) {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(except, name) })
		switch {
		case len(names) > 2:
			changes = append(changes, verb+english.Plural(len(names), "input", ""))
		case len(names) > 0:
			changes = append(changes, verb+strings.Join(names, " and "))
		}
	}
	listed("left out ", l.Data.InputNames(), l.data.InputNames())
	listed("added ", l.data.InputNames(), l.Data.InputNames())
	switch {
	case l.series:
		return changes
	case slices.ContainsFunc(c.scalings, func(s scaling) bool { return !s.width.held }):
		return append(changes, "learned a width for each input")
	case l.KernelGiven && len(c.terms.parameters()) > 1:
		return append(changes, "learned the terms' weights")
	default:
		return append(changes, "learned the kernel")
	}
}

// found lists a series' terms.
func found(terms termList, flat, logged bool) string {
	var names []string
	for _, t := range terms {
		if t.name != "" {
			names = append(names, t.name)
		}
	}
	switch {
	case flat:
		return "found no trend and no season"
	case logged:
		return "found " + strings.Join(names, " + ") + ", in the logarithm"
	default:
		return "found " + strings.Join(names, " + ")
	}
}

// discountBy chooses a robust objective, for the sake of so many rows.
func (l *Learned) discountBy(o *fit.Objective, rows int) {
	l.Objective = o
	l.chose("discounted " + english.PluralWord(rows, "a gross outlier", "gross outliers") + " by the " + o.Name + " loss")
}

// chose adds to the summary.
func (l *Learned) chose(what string) { l.choices = append(slices.Clip(l.choices), what) }

// Summary says in a sentence what was chosen.
func (l Learned) Summary() datasets.Note {
	if l.Simple && len(l.choices) > 1 { // whose first gives a reason
		return datasets.Note{Text: l.choices[0] + "; " + english.WordSeries(l.choices[1:], "and")}
	}
	return datasets.Note{Text: english.WordSeries(l.choices, "and")}
}
