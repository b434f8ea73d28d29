package saved

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/model/data"
)

// This file keeps how the columns that a model needs were read, and the levels that they had.

// conventionsOf returns those of the table's own columns that the inputs, the exposure and the response come from.
func conventionsOf(d *data.Data) (list []datasets.Convention) {
	var merged []datasets.Convention
	for _, i := range slices.Concat(inputColumns(d), responseColumns(d)) {
		c := d.Table.Columns[i]
		if c.Expression != "" {
			continue
		}
		if i == d.Response.Column && d.Response.Kind == datasets.Number {
			c = c.Numeric()
		}
		convention := c.Convention()
		if c.Kind == datasets.Text {
			convention.Levels = levelsUsed(d, c)
		}
		list, merged = append(list, convention), append(merged, d.Table.MergedFrom(i)...)
	}
	for _, source := range merged {
		if at := indexOf(list, source.Name); at >= 0 {
			list[at].Part = source.Part
		} else {
			list = append(list, source)
		}
	}
	return list
}

func indexOf(list []datasets.Convention, name string) int {
	return slices.IndexFunc(list, func(c datasets.Convention) bool { return c.Name == name })
}

// levelsUsed returns those of a column at the rows that are fitted, or nil if they are too many to be categories.
func levelsUsed(d *data.Data, c datasets.Column) []string {
	const most = 1000
	used := map[string]bool{}
	for i := range d.Rows() {
		if row := d.RowNumber(i) - 1; row < len(c.Values) && !math.IsNaN(c.Values[row]) {
			used[c.Levels[int(c.Values[row])]] = true
		}
	}
	if len(used) > most {
		return nil
	}
	return slices.Sorted(maps.Keys(used))
}

// conventions returns the model's. An earlier version of the file shows only which columns were text, and then only
// by a level that is no plain number, since --by and --classes make levels of numbers.
func (m *Model) conventions() (list []datasets.Convention) {
	if m.file.Columns != nil {
		return m.file.Columns
	}
	isWord := func(level string) bool {
		v, err := strconv.ParseFloat(level, 64)
		return err != nil || strconv.FormatFloat(v, 'f', -1, 64) != level
	}
	for _, c := range append(slices.Clip(m.file.Inputs), m.file.Response) {
		if slices.ContainsFunc(c.Levels, isWord) {
			list = append(list, datasets.TextConvention(c.Name, c.Levels))
		}
	}
	return list
}

// unseenLevels warns of the levels that the training rows lacked, in the inputs as a table has them and in the text that they are made from.
func (m *Model) unseenLevels(t *datasets.Table, inputs []data.Variable) (notes []datasets.Note) {
	conventions, done := m.conventions(), map[int]bool{}
	check := func(v data.Variable, known []string) {
		if unseen := levelsBeyond(v, known); unseen != nil && !done[v.Column] {
			notes = append(notes, data.Warning("%s: the model never saw %s", v.Name, someOf(unseen))...)
		}
		done[v.Column] = true
	}
	for i, v := range inputs {
		check(v, m.inputs[i].Levels)
	}
	var origins []int
	for _, v := range inputs {
		origins = append(origins, withOrigins(t, v.Column)...)
	}
	for _, c := range conventions {
		if v, err := data.Match(t, c.Name, datasets.Text); err == nil && c.Levels != nil && slices.Contains(origins, v.Column) {
			check(v, c.Levels)
		}
	}
	return notes
}

// levelsBeyond returns the levels that text holds and that are not among the known ones, in order of first appearance.
func levelsBeyond(v data.Variable, known []string) (unseen []string) {
	if v.Kind != datasets.Text {
		return nil
	}
	seen := map[string]bool{}
	for _, level := range known {
		seen[level] = true
	}
	for _, code := range v.Values {
		if !math.IsNaN(code) && !seen[v.Levels[int(code)]] {
			level := v.Levels[int(code)]
			seen[level], unseen = true, append(unseen, level)
		}
	}
	return unseen
}

// someOf quotes the first few levels, and counts the rest.
func someOf(levels []string) string {
	const most = 5
	var words []string
	for _, level := range levels[:min(len(levels), most)] {
		words = append(words, strconv.Quote(level))
	}
	if len(levels) > most {
		words = append(words, english.Plural(len(levels)-most, "other level", ""))
	}
	return english.WordSeries(words, "or")
}
