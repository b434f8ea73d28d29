package datasets

import (
	"context"
	"fmt"
	"math"
	"slices"

	"regpath/datasets/internal/plain"
	"regpath/internal/expr"
)

// This file makes tables from tables. They share their columns, and every row keeps its place.

// Let returns the table with one more column, which holds an expression of the others; docs/input.md has the language.
// A value that is not finite is missing.
func (t *Table) Let(ctx context.Context, name, expression string) (*Table, error) {
	switch {
	case name == "" || plain.Clean(name) != name:
		return nil, fmt.Errorf("%q cannot be the name of a column", name)
	case slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Name == name }):
		return nil, fmt.Errorf("there is a column %q already; give the new one another name", name)
	}
	c, err := t.evaluate(ctx, expression)
	if err != nil {
		return nil, err
	}
	var undefined plain.Tally
	for row, v := range c.Values {
		if !present(v) || math.IsInf(v, 0) {
			c.Values[row] = math.NaN()
			if !slices.ContainsFunc(c.from, func(i int) bool { return !present(t.Columns[i].Values[row]) }) {
				undefined.Add(row, "")
			}
		}
	}
	if undefined.N > 0 {
		c.Notes = append(c.Notes, Note{Text: fmt.Sprintf("not finite in %s (%s), and so missing there", plain.Count(undefined.N, "row"), undefined.Where("line", t.Line))})
	}
	c.Name, c.Expression = name, expression
	wider := *t
	wider.Columns = append(slices.Clip(t.Columns), c)
	return &wider, nil
}

// Where returns the table with only those of its rows kept at which a condition holds. The others are still there: see [Table.Keeps].
func (t *Table) Where(ctx context.Context, condition string) (*Table, error) {
	c, err := t.evaluate(ctx, condition)
	if err != nil {
		return nil, err
	}
	if c.Kind != Number || slices.ContainsFunc(c.Values, func(v float64) bool { return present(v) && v != 0 && v != 1 }) {
		return nil, fmt.Errorf("%#q is not true or false; compare it with something, as in x > 0", condition)
	}
	part, open := *t, 0
	part.kept = make([]bool, t.Rows())
	for row, v := range c.Values {
		part.kept[row] = t.Keeps(row) && v == 1
		if t.Keeps(row) && !present(v) {
			open++
		}
	}
	if part.KeptRows() == 0 {
		why := ""
		if len(c.Notes) > 0 {
			why = ": " + c.Notes[0].Text
		}
		return nil, fmt.Errorf("%#q holds for none of the %s%s", condition, plain.Count(t.KeptRows(), "row"), why)
	}
	part.Notes = slices.Concat(t.Notes, c.Notes)
	if open > 0 {
		part.Notes = append(part.Notes, Note{Text: fmt.Sprintf("left out %s in which a missing value leaves %#q undecided", plain.Count(open, "row"), condition)})
	}
	return &part, nil
}

// Keeps reports whether a row, counted from 0, is among those that [Table.Where] has kept.
func (t *Table) Keeps(row int) bool { return row >= len(t.kept) || t.kept[row] }

// KeptRows returns the number of rows that the table keeps.
func (t *Table) KeptRows() int {
	rows := t.Rows()
	for _, kept := range t.kept {
		if !kept {
			rows--
		}
	}
	return rows
}

// Drop returns the table with some columns barred from every guess. They are named as for [Table.FindAll], and
// [Table.Select] can still be given them. One that only a range or a pattern covers stays the response if the table names it so.
func (t *Table) Drop(refs []string) (*Table, error) {
	matches, err := t.resolve(refs)
	if err != nil {
		return nil, err
	}
	rest := *t
	rest.Columns = slices.Clone(t.Columns)
	for _, m := range matches {
		for _, i := range m.columns {
			c := &rest.Columns[i]
			c.Dropped = true
			c.refused = c.refused || m.single
		}
	}
	return &rest, nil
}

// Origins returns the columns that a column is made from, directly or not, rising.
func (t *Table) Origins(column int) (origins []int) {
	needed := make([]bool, column+1)
	for i := column; i >= 0; i-- {
		if i == column || needed[i] {
			for _, from := range t.Columns[i].from {
				needed[from] = true
			}
		}
	}
	for i, is := range needed {
		if is {
			origins = append(origins, i)
		}
	}
	return origins
}

// evaluate returns an expression as a column with no name. It works a block at a time, so a deep expression takes little memory.
func (t *Table) evaluate(ctx context.Context, text string) (Column, error) {
	const block = 2048
	var c Column
	places := map[string]int{}
	e, err := expr.Bind(text, func(name string) (expr.Column, error) {
		i, err := t.findName(name)
		if err != nil {
			return expr.Column{}, err
		}
		found := &t.Columns[i]
		places[found.Name] = i
		return expr.Column{Name: found.Name, Type: expr.Type(found.Kind), Levels: found.Levels, Zone: found.Zone}, found.Err
	})
	if err != nil {
		return c, err
	}
	c.Kind, c.Levels, c.Values = Kind(e.Type), e.Levels, make([]float64, t.Rows())
	if c.Kind == Time {
		c.Zone = e.Zone
	}
	for _, doubt := range e.Doubts {
		c.Notes = append(c.Notes, Note{Warning: true, Text: doubt})
	}
	for _, name := range e.Columns() {
		c.from = append(c.from, places[name])
	}
	for first := 0; first < len(c.Values) && ctx.Err() == nil; first += block {
		last := min(first+block, len(c.Values))
		e.Evaluate(c.Values[first:last], func(name string) []float64 { return t.Columns[places[name]].Values[first:last] })
	}
	return c, ctx.Err()
}

// guessing returns the table that the inputs to y are guessed from. It has only the rows that are kept. Columns that are made
// from y are dropped in it, and so are those that y is made from, but for the time of a series: they would give y away.
func (t *Table) guessing(y int) *Table {
	g := *t
	g.Columns, g.kept = slices.Clone(t.Columns), nil
	for i := range g.Columns {
		c := &g.Columns[i]
		if t.kept != nil {
			c.keep(t.kept)
		}
	}
	given := append(t.Origins(y), y)
	for i := range g.Columns {
		if c := &g.Columns[i]; c.from != nil && slices.Contains(t.Origins(i), y) || slices.Contains(given, i) && i != y && !t.isUsualAxis(i) {
			c.Dropped = true
		}
	}
	return &g
}

// isUsualAxis reports whether a column is the time of a series, or the one input of a built-in set.
func (t *Table) isUsualAxis(i int) bool {
	return i == t.timeAxis() || t.opening != nil && slices.Equal(t.opening.X, []int{i})
}

// keep narrows a copy of a column to some rows, and to the levels that they hold.
func (c *Column) keep(kept []bool) {
	pick := func(values []float64) (picked []float64) {
		for row, v := range values {
			if kept[row] {
				picked = append(picked, v)
			}
		}
		return picked
	}
	c.counts = c.isCounter()
	c.Values, c.draft, c.emptyRows = pick(c.Values), pick(c.draft), 0
	if c.Kind != Text {
		return
	}
	all, codes := c.Levels, map[float64]int{}
	c.Levels = nil
	for row, v := range c.Values {
		if !present(v) {
			continue
		}
		if _, seen := codes[v]; !seen {
			codes[v], c.Levels = len(c.Levels), append(c.Levels, all[int(v)])
		}
		c.Values[row] = float64(codes[v])
	}
}
