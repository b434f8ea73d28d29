package saved

import (
	"context"
	"fmt"
	"slices"

	"regpath/datasets"
	"regpath/model/data"
)

// A fileDerived is a column that a model makes from others.
type fileDerived struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
}

// inputColumns returns the columns that the inputs and any exposure are or are made from, rising.
func inputColumns(d *data.Data) (columns []int) {
	for _, input := range d.Inputs {
		columns = append(columns, withOrigins(d.Table, input.Column)...)
	}
	if column, err := d.Table.Find(d.Spec.Exposure); d.Spec.Exposure != "" && err == nil {
		columns = append(columns, withOrigins(d.Table, column)...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// responseColumns returns those that only the response is or is made from, rising.
func responseColumns(d *data.Data) []int {
	inputs := inputColumns(d)
	return slices.DeleteFunc(withOrigins(d.Table, d.Response.Column), func(i int) bool { return slices.Contains(inputs, i) })
}

func withOrigins(t *datasets.Table, column int) []int {
	if column == data.NoColumn {
		return nil
	}
	return append(t.Origins(column), column)
}

// derivedAmong returns those of some columns that are derived.
func derivedAmong(t *datasets.Table, columns []int) (list []fileDerived) {
	for _, i := range columns {
		if c := t.Columns[i]; c.Expression != "" {
			list = append(list, fileDerived{c.Name, c.Expression})
		}
	}
	return list
}

// derive returns the source with some derived columns, and notes on them.
// One that the table has already is made afresh, unless what it is made from is lacking.
func derive(ctx context.Context, source *data.Source, list []fileDerived) (_ *data.Source, notes []datasets.Note, _ error) {
	wider := *source
	for _, d := range list {
		rest := *wider.Table
		rest.Columns = slices.Clone(rest.Columns)
		at := slices.IndexFunc(rest.Columns, func(c datasets.Column) bool { return c.Name == d.Name })
		if at >= 0 {
			rest.Columns[at].Name += " as given"
		}
		t, err := rest.Let(ctx, d.Name, d.Expression)
		if err != nil && (at < 0 || ctx.Err() != nil) {
			return nil, nil, fmt.Errorf("the model needs %s = %s: %w", d.Name, d.Expression, err)
		} else if err != nil {
			notes = append(notes, datasets.Note{Text: fmt.Sprintf("%s is taken as it is given, since %s cannot be worked out here", d.Name, d.Expression)})
			continue
		}
		made := &t.Columns[len(t.Columns)-1]
		made.Notes = slices.DeleteFunc(made.Notes, func(n datasets.Note) bool { return n.Warning }) // new rows need not hold every level
		wider.Table = t
	}
	return &wider, notes, nil
}
