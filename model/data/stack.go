package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/internal/expr"
)

// This file tells apart the series that a table stacks.

// A Stack is the series that share a table's times. The zero Stack is that of a table with one series.
type Stack struct {
	// Keys are the columns that tell them apart, with a value for each series, and Names spells those.
	Keys  []Variable
	Names []string
	// Rows counts each one's, and Shown is the one that the data holds.
	Rows  []int
	Shown int
}

// Title names the keys.
func (k Stack) Title() string {
	names := make([]string, len(k.Keys))
	for i, key := range k.Keys {
		names[i] = key.Name
	}
	return english.WordSeries(names, "and")
}

// A partition numbers the groups that some rows fall into.
type partition struct {
	rows, groups []int
	count        int
}

func wholePartition(rows []int) partition { return partition{rows, make([]int, len(rows)), 1} }

// by returns the partition with each group split by a whole column.
func (p partition) by(values []float64) partition {
	type cell struct {
		group int
		bits  uint64
	}
	numbers, finer := map[cell]int{}, partition{rows: p.rows, groups: make([]int, len(p.rows))}
	for i, row := range p.rows {
		c := cell{p.groups[i], math.Float64bits(values[row])}
		number, known := numbers[c]
		if !known {
			number, numbers[c] = len(numbers), len(numbers)
		}
		finer.groups[i] = number
	}
	finer.count = len(numbers)
	return finer
}

func (p partition) sizes() []int {
	sizes := make([]int, p.count)
	for _, group := range p.groups {
		sizes[group]++
	}
	return sizes
}

// repeats counts the rows that are not the first of their group.
func (p partition) repeats() int { return len(p.rows) - p.count }

// interleaves reports whether there are several groups, each a regular series of its own over most of a whole column of times.
func (p partition) interleaves(time Variable) bool {
	if p.count < 2 || slices.Min(p.sizes()) < LeastForecastRows {
		return false
	}
	all, own := Pick(time.Values, p.rows), make([][]float64, p.count)
	for i, group := range p.groups {
		own[group] = append(own[group], all[i])
	}
	span := slices.Max(all) - slices.Min(all)
	return !slices.ContainsFunc(own, func(times []float64) bool {
		slices.Sort(times)
		steps := stepsBetween(times)
		return times[len(times)-1]-times[0] < span/2 || medianStep(steps) < 1.5*span/float64(len(all)) || !cadenceOf(time, times).Regular
	})
}

// keepOneSeries finds the table's stack, and marks the rows of all its series but one as omitted.
func (d *Data) keepOneSeries(time, response Variable, omitted []bool) error {
	var rows []int
	for row, at := range time.Values[:d.Table.Rows()] {
		if !omitted[row] && !math.IsNaN(at) && !math.IsNaN(response.Values[row]) {
			rows = append(rows, row)
		}
	}
	all := wholePartition(rows)
	found, err := d.findStacking(all, time, response)
	if err != nil {
		return err
	}
	keys, series, repeats := found.keys, found.series, found.cells.repeats()
	if 50*repeats > len(all.rows) {
		d.Notes = append(d.Notes, Warning("%s of %s rows repeat a value of %s, and no column tells them apart: the forecast is of one row, not of their sum",
			humanize.Comma(int64(repeats)), humanize.Comma(int64(len(all.rows))), time.Name)...)
	}
	if series.count < 2 {
		if d.Spec.Series != "" {
			return errors.New("--series chooses among stacked series, and this table holds only one")
		}
		return nil
	}
	firsts := d.Stack.lay(keys, series)
	if err := d.Stack.show(d.Spec.Series); err != nil {
		return err
	}
	for row := range d.Table.Rows() {
		differs := func(key Variable) bool { return cmp.Compare(key.Values[row], key.Values[firsts[d.Stack.Shown]]) != 0 }
		omitted[row] = omitted[row] || slices.ContainsFunc(keys, differs)
	}
	return nil
}

// A stacking parts rows into series by some whole columns, and those into cells by their times.
type stacking struct {
	keys          []Variable
	series, cells partition
}

func (s stacking) by(key Variable) stacking {
	keys := append(slices.Clone(s.keys), key)
	slices.SortFunc(keys, func(a, b Variable) int { return a.Column - b.Column })
	return stacking{keys, s.series.by(key.Values), s.cells.by(key.Values)}
}

// findStacking returns how some rows fall into series: by the column of --by, and by any others that it takes.
func (d *Data) findStacking(all partition, time, response Variable) (stacking, error) {
	t, whole := d.Table, stacking{series: all, cells: all.by(time.Values)}
	given := whole
	if d.Spec.By != "" {
		by, _ := t.Find(d.Spec.By) // which was checked with the columns
		if by == time.Column {
			return given, fmt.Errorf("--by names the column that tells series apart, and %q is their time", time.Name)
		}
		given = whole.by(variable(t.Columns[by], by))
	}
	var labels []Variable
	for i, c := range t.Columns {
		if i != time.Column && i != response.Column && c.Err == nil && !c.Dropped && c.Kind != datasets.Time && !c.IsCalendarPart() {
			labels = append(labels, variable(c, i))
		}
	}
	if given.keys == nil && whole.cells.repeats() == 0 {
		if i := slices.IndexFunc(labels, func(v Variable) bool { return v.Kind == datasets.Text && all.by(v.Values).interleaves(time) }); i >= 0 {
			return whole.by(labels[i]), nil
		}
	}
	// Further keys count only if they leave hardly a repeat, and if their series run side by side.
	// Rows that take turns, as under a label of the weather, repeat a time only by accident.
	found := given.refined(labels, whole.cells.count)
	if len(found.keys) == len(given.keys) || 20*found.cells.repeats() > given.cells.repeats() ||
		2*whole.cells.repeats() < len(all.rows)-slices.Max(found.series.sizes()) {
		return given, nil
	}
	return found, nil
}

// refined adds keys one at a time, each the label that leaves the fewest repeats. The table has so many different times.
func (s stacking) refined(labels []Variable, times int) stacking {
	for s.cells.repeats() > 0 {
		best := s
		for _, v := range labels {
			finer := s.by(v)
			sparse := finer.series.count*times > 5*len(s.series.rows) // as the values of a measurement would be
			if !sparse && finer.cells.count > best.cells.count {
				best = finer
			}
		}
		if len(best.keys) == len(s.keys) {
			break
		}
		s = best
	}
	return s
}

// lay fills the stack in, in sorted order, and returns a row of each series.
func (k *Stack) lay(keys []Variable, series partition) (rows []int) {
	sizes, names := series.sizes(), map[int]sortKey{}
	rows = make([]int, series.count)
	counts := map[int]int{}
	for i, group := range series.groups {
		rows[group] = series.rows[i]
	}
	for group, row := range rows {
		labels := make([]string, len(keys))
		for i, key := range keys {
			labels[i] = key.Spell(key.Values[row])
		}
		names[row], counts[row] = sortKeyOf(strings.Join(labels, "/")), sizes[group]
	}
	slices.SortFunc(rows, func(a, b int) int { return names[a].compare(names[b]) })
	for _, row := range rows {
		k.Names, k.Rows = append(k.Names, names[row].level), append(k.Rows, counts[row])
	}
	for _, key := range keys {
		k.Keys = append(k.Keys, key.keep(rows))
	}
	return rows
}

// show chooses the series of a name, or else the first that is long enough to forecast.
func (k *Stack) show(name string) error {
	if name == "" {
		k.Shown = max(slices.IndexFunc(k.Rows, func(rows int) bool { return rows >= LeastForecastRows }), 0)
	} else if k.Shown = slices.Index(k.Names, name); k.Shown < 0 {
		return fmt.Errorf("--series %q is none of the values of %s%s; they are %s", name, k.Title(), expr.Suggest(name, k.Names), firstFew(k.Names))
	}
	return nil
}
