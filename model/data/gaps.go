package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
)

// This file lets a row be fitted in spite of a gap or a wild value in an input.

// MissingLevel is the level that a gap in text becomes.
const MissingLevel = "(missing)"

// MissingName returns the name of the indicator of an input's gaps.
func MissingName(input string) string { return "missing(" + input + ")" }

// Gaps says what stands in for a value that an input lacks. The zero Gaps is nothing.
type Gaps struct {
	Filled bool
	// Fill is the mean of the other numbers, moved by a hair so that it is none of them. So it also tells the rows that had a gap.
	Fill float64
	// Marked is whether those rows have an indicator.
	Marked bool
	// Values outside of Least to Most count as gaps, unless both are 0.
	Least, Most float64
}

// Lacks reports whether a value is missing or wild.
func (g Gaps) Lacks(value float64) bool {
	return math.IsNaN(value) || g.Least < g.Most && (value < g.Least || value > g.Most)
}

// IsGap reports whether one of the variable's values stands in for a gap in a number.
func (v Variable) IsGap(value float64) bool {
	return v.Gaps.Filled && v.Kind != datasets.Text && value == v.Gaps.Fill
}

// tamed returns a whole column in which wild numbers are gaps, and the rows that had them. Numbers are
// wild if they cannot be reached from the middle ones in steps of up to ten times the range so far.
func (v Variable) tamed(omitted []bool) (_ Variable, wild []int) {
	const reach, sampleRows, leastValues = 10, 2000, 8
	var distinct []float64
	for _, row := range Spread(len(v.Values), sampleRows) {
		if !omitted[row] && !math.IsNaN(v.Values[row]) {
			distinct = append(distinct, v.Values[row])
		}
	}
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	if v.Kind != datasets.Number || len(distinct) < leastValues {
		return v, nil
	}
	var fence Gaps
	for lo, hi := distinct[len(distinct)/4], distinct[3*len(distinct)/4]; ; {
		wider := Gaps{Least: lo - reach*(hi-lo), Most: hi + reach*(hi-lo)}
		if wider == fence {
			break
		}
		fence, wild = wider, nil
		for row, value := range v.Values {
			switch {
			case omitted[row] || math.IsNaN(value):
			case fence.Lacks(value):
				wild = append(wild, row)
			default:
				lo, hi = min(lo, value), max(hi, value)
			}
		}
	}
	if wild != nil {
		v.Gaps, v.Values = fence, slices.Clone(v.Values)
	}
	for _, row := range wild {
		v.Values[row] = math.NaN()
	}
	return v, wild
}

// tame turns the wild values of whole columns into gaps, and says so. Values that the response follows are real.
func (d *Data) tame(inputs []Variable, response Variable, omitted []bool) {
	for i, v := range inputs {
		if tamed, wild := v.tamed(omitted); wild != nil && !response.standsOutAt(wild) {
			inputs[i], d.Mended = tamed, true
			d.Notes = append(d.Notes, Note("%s: took %s for missing, such as %g on line %d; --gaps drop keeps such values",
				v.Name, english.Plural(len(wild), "value far from the rest", "values far from the rest"), v.Values[wild[0]], d.Table.Line(wild[0]))...)
		}
	}
}

// standsOutAt reports whether most of some rising rows of a whole column lie outside the middle 98% of the others.
func (v Variable) standsOutAt(rows []int) bool {
	const sampleRows, tail = 2000, 0.01
	var others []float64
	for _, row := range Spread(len(v.Values), sampleRows) {
		if _, among := slices.BinarySearch(rows, row); !among && !math.IsNaN(v.Values[row]) {
			others = append(others, v.Values[row])
		}
	}
	if others == nil {
		return false
	}
	slices.Sort(others)
	lo, hi, out := stat.Quantile(tail, stat.Empirical, others, nil), stat.Quantile(1-tail, stat.Empirical, others, nil), 0
	for _, value := range Pick(v.Values, rows) {
		if value < lo || value > hi {
			out++
		}
	}
	return 2*out > len(rows)
}

// neededOf returns what a row must have of some inputs: any one of them. A lone input may be lacking if
// that is common enough to say something, unless it is a time or runs in order as one does.
func neededOf(inputs []Variable) []Variable {
	const common = 0.05
	if v := inputs[0]; len(inputs) == 1 {
		known := slices.DeleteFunc(slices.Clone(v.Values), math.IsNaN)
		gaps, timeLike := len(v.Values)-len(known), v.Kind == datasets.Time || v.Kind == datasets.Number && (slices.IsSorted(known) || runsBackwards(known, v.Kind))
		if gaps > 1 && float64(gaps) >= common*float64(len(v.Values)) && !timeLike {
			return nil
		}
		return []Variable{v}
	}
	some := Variable{Name: "any input", Values: slices.Clone(inputs[0].Values)}
	for _, v := range inputs[1:] {
		for row, value := range some.Values {
			if math.IsNaN(value) {
				some.Values[row] = v.Values[row]
			}
		}
	}
	return []Variable{some}
}

// Filling returns the variable with something to stand in for gaps, in its own values and in any others.
func (v Variable) Filling() Variable {
	if v.Gaps.Filled {
		return v
	}
	gaps := countGaps(v.Values)
	v.Gaps.Filled = true
	if v.Kind == datasets.Text {
		v.Gaps.Fill, v.Levels = float64(len(v.Levels)), slices.Clip(v.Levels)
		if gaps > 0 {
			v.Levels = append(v.Levels, MissingLevel)
		}
	} else {
		v.Gaps.Fill, v.Gaps.Marked = standIn(v.Values, gaps), gaps > 1
	}
	if gaps > 0 {
		v.Values = v.Gaps.fill(v.Values, v.Gaps.Fill)
	}
	return v
}

// standIn returns a number next to the mean of those that are there, which is none of them.
func standIn(values []float64, gaps int) (mean float64) {
	for _, value := range values {
		if !math.IsNaN(value) {
			mean += value / float64(len(values)-gaps)
		}
	}
	for {
		mean += max(1e-12*math.Abs(mean), 1e-300)
		if !slices.Contains(values, mean) {
			return mean
		}
	}
}

// fill returns values with another in place of those that are missing or wild.
func (g Gaps) fill(values []float64, with float64) []float64 {
	values = slices.Clone(values)
	for i, value := range values {
		if g.Lacks(value) {
			values[i] = with
		}
	}
	return values
}

func countGaps(values []float64) (gaps int) {
	for _, value := range values {
		if math.IsNaN(value) {
			gaps++
		}
	}
	return gaps
}

// noteGaps says how many of the rows that are used have a gap in whole columns.
func (d *Data) noteGaps(inputs []Variable) {
	if !d.Spec.FillGaps {
		return
	}
	lacking, names := map[int]bool{}, []string(nil)
	for _, v := range inputs {
		if holdsOut := d.Spec.Holdout != (Holdout{}) || d.Spec.Group != nil; holdsOut && slices.ContainsFunc(v.Values, math.IsNaN) {
			d.Mended = true
		}
		values := v.keep(d.rows).Values
		for i, value := range values {
			if math.IsNaN(value) {
				lacking[i] = true
			}
		}
		if slices.ContainsFunc(values, math.IsNaN) {
			names = append(names, v.Name)
		}
	}
	if names != nil {
		d.Mended = true
		d.Notes = append(d.Notes, Note("filled the missing values in %s (%s)", firstFew(names), english.Plural(len(lacking), "row", ""))...)
	}
}

// checkPresent refuses a whole column that has no value in any row that is left.
func (d *Data) checkPresent(v Variable, omitted []bool) error {
	for row, value := range v.Values {
		if !omitted[row] && !math.IsNaN(value) {
			return nil
		}
	}
	if !slices.Contains(omitted, false) {
		return nil // which has a refusal of its own
	}
	return fmt.Errorf("%q has no values%s; choose another column", v.Name, d.inSubset())
}

// varies reports whether a whole column tells some rows apart, or all if rows is nil. In text a gap does so too.
func (v Variable) varies(rows []int) (varies bool) {
	first := math.NaN()
	v.each(rows, func(value float64) bool {
		if math.IsNaN(value) && v.Kind == datasets.Text {
			value = -1
		}
		if math.IsNaN(first) {
			first = value
		}
		varies = value != first && !math.IsNaN(value)
		return !varies
	})
	return varies
}

// Unfilled returns the variable with NaN for the numbers that stand in for gaps.
func (v Variable) Unfilled() Variable {
	if slices.ContainsFunc(v.Values, v.IsGap) {
		v.Values = slices.Clone(v.Values)
		for i, value := range v.Values {
			if v.IsGap(value) {
				v.Values[i] = math.NaN()
			}
		}
	}
	return v
}

// KnowsGaps reports whether an input had gaps to learn from.
func (v Variable) KnowsGaps() bool {
	return v.Gaps.Marked || v.Gaps.Filled && slices.Contains(v.Levels, MissingLevel)
}
