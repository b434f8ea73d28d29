package data

import (
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
)

// omitStrays leaves out, and names, the few rows whose time is far from all the rest, as a date with a mistyped century is.
func (d *Data) omitStrays(inputs []Variable, omitted []bool) {
	const mostShare = 0.1
	for _, v := range inputs {
		if d.Spec.KeepStrays || v.Kind != datasets.Time && (len(inputs) > 1 || !v.mostlyYears()) {
			continue
		}
		first, last, rows := v.usualRange(omitted)
		var strays []int
		for row, at := range v.Values {
			if !omitted[row] && (at < first || at > last) {
				strays = append(strays, row)
			}
		}
		if strays == nil || len(strays) > max(fewStrays, int(mostShare*float64(rows))) {
			continue
		}
		var lines []string
		for _, row := range strays {
			omitted[row], lines = true, append(lines, strconv.Itoa(d.Table.Line(row)))
		}
		d.Dropped += len(strays)
		d.Notes = append(d.Notes, Warning("left out %s %s: %s %s is far from all the rest, which run from %s to %s; --gaps drop keeps such rows",
			english.PluralWord(len(lines), "line", ""), firstFew(lines), v.Name, v.Spell(v.Values[strays[0]]), v.Spell(first), v.Spell(last))...)
	}
}

// mostlyYears reports whether most of a whole column's values might be years, going by a few of them.
func (v Variable) mostlyYears() bool {
	const few = 25
	values := slices.DeleteFunc(Pick(v.Values, Spread(len(v.Values), few)), math.IsNaN)
	if slices.Sort(values); len(values) > 0 {
		v.Min, v.Max = values[len(values)/2], values[len(values)/2]
	}
	return v.InYears()
}

// usualRange returns that of a whole column's times without the strays, and how many rows have a time.
func (v Variable) usualRange(omitted []bool) (first, last float64, rows int) {
	var times []float64
	for row, at := range v.Values {
		if !omitted[row] && !math.IsNaN(at) {
			times = append(times, at)
		}
	}
	first, last = v.mainStretch(slices.Compact(slices.Sorted(slices.Values(times))))
	if v.Kind == datasets.Time {
		first, last = withoutMisplaced(times, first, last)
	}
	return first, last, len(times)
}

// fewStrays is how many even a short series may have at each end.
const fewStrays = 3

// mainStretch returns the range of some rising times, without the strays. It grows from their middle over any gap but one that
// dwarfs those within it, and is over twice its length or half a century. Numbers have no strays unless they count years.
func (v Variable) mainStretch(times []float64) (first, last float64) {
	const leastTimes, dwarfs = 8, 10
	n := len(times)
	if n < leastTimes {
		return math.Inf(-1), math.Inf(1)
	}
	lo := min(max(fewStrays, n/50), n/4)
	hi, year := n-1-lo, float64(Year)
	steps := stepsBetween(times[lo : hi+1])
	if v.Kind == datasets.Number {
		if v.Min, v.Max, year = times[lo], times[hi], 1; !v.InYears() || medianStep(steps) > 1 || slices.Max(steps) > dwarfs*medianStep(steps) {
			return times[0], times[n-1]
		}
	}
	longest := slices.Max(steps)
	bridges := func(gap float64) bool { return gap <= dwarfs*longest || gap <= min(2*(times[hi]-times[lo]), 50*year) }
	for {
		switch {
		case lo > 0 && bridges(times[lo]-times[lo-1]):
			lo, longest = lo-1, max(longest, times[lo]-times[lo-1])
		case hi < n-1 && bridges(times[hi+1]-times[hi]):
			hi, longest = hi+1, max(longest, times[hi+1]-times[hi])
		default:
			return times[lo], times[hi]
		}
	}
}

// withoutMisplaced narrows a range to leave out the one time that breaks the order of a file, if that lies well beyond all the others.
func withoutMisplaced(times []float64, first, last float64) (float64, float64) {
	const leastTimes, beyond = 12, 3 // of their longest step
	if len(times) < leastTimes {
		return first, last
	}
	if times[0] > times[len(times)-1] {
		slices.Reverse(times)
	}
	for _, i := range []int{floats.MinIdx(times), floats.MaxIdx(times)} {
		rest := slices.Delete(slices.Clone(times), i, i+1)
		if i == 0 || i == len(rest) || !slices.IsSorted(rest) {
			continue
		}
		from, to := rest[0], rest[len(rest)-1]
		if max(from-times[i], times[i]-to) > beyond*slices.Max(stepsBetween(rest))/2 { // whose place is a double step
			return max(first, from), min(last, to)
		}
	}
	return first, last
}
