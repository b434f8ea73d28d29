package datasets

import (
	"slices"

	"regpath/datasets/internal/column"
)

// A Convention is how a column was read: its type, and whatever was guessed. [Options.Columns] holds another file to it.
type Convention = column.Convention

// TextConvention returns that of a column of text with some levels.
func TextConvention(name string, levels []string) Convention {
	return Convention{Name: name, Type: column.Text.String(), Levels: levels}
}

func partNames() []string {
	return []string{"", "year", "quarter", "month", "day", "day of year", "hour", "minute", "second", "time of day", ""}
}

// Convention returns how the column was read. It has no levels, and no part in a merged date.
func (c *Column) Convention() Convention {
	convention := c.convention
	convention.Name = c.Name
	if convention.Type == "" || convention.Is(column.Text) { // it is built in or made from others, or may have been made [Column.Numeric]
		convention.Type = [...]column.Kind{Number: column.Number, Time: column.Date, Text: column.Text}[c.Kind].String()
	}
	if c.Kind == Time {
		c.recordZone(&convention)
	}
	return convention
}

// MergedFrom returns the conventions of the columns that a date may have been merged from, or nil if it is no such date.
func (t *Table) MergedFrom(i int) (sources []Convention) {
	if !t.Columns[i].isMerged {
		return nil
	}
	for _, c := range t.Columns[:i] {
		field := c.calendarPart()
		if c.namesMonths() {
			field = month
		}
		convention := c.Convention()
		convention.Part = partNames()[field]
		if convention.Part != "" || c.Kind == Time {
			sources = append(sources, convention)
		}
	}
	return sources
}

// conventions finds each of [Options.Columns] by its name: exactly, or else loosely.
func (opt Options) conventions() column.Conventions {
	if opt.Columns == nil {
		return nil
	}
	exactly, loosely := map[string]*Convention{}, map[string]*Convention{}
	for i, c := range opt.Columns {
		exactly[c.Name], loosely[loose(c.Name)] = &opt.Columns[i], &opt.Columns[i]
	}
	delete(loosely, "")
	return func(name string) *Convention {
		if c := exactly[name]; c != nil {
			return c
		}
		return loosely[loose(name)]
	}
}

// mergeDatesBy is [Table.mergeDates], with each column as the field of the calendar that its convention names.
func (t *Table) mergeDatesBy(conventions column.Conventions) {
	read := len(t.Columns)
	for i := range t.Columns {
		c := &t.Columns[i]
		if known := conventions.Of(c.Name); known != nil && known.Part != "" && c.Kind != Time {
			c.part = part(max(slices.Index(partNames(), known.Part), 0))
		}
	}
	t.mergeDates()
	if len(t.Columns) > read {
		t.Columns[read].isMerged = true
	}
}
