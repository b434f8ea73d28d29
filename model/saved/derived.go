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

// derivedInputs returns the derived columns that the inputs and any exposure are or are made from, each after those that it reads.
func derivedInputs(d *data.Data) (list []fileDerived) {
	var needed []int
	need := func(column int) {
		if column != data.NoColumn && d.Table.Columns[column].Expression != "" {
			needed = append(append(needed, column), d.Table.Origins(column)...)
		}
	}
	for _, input := range d.Inputs {
		need(input.Column)
	}
	if column, err := d.Table.Find(d.Spec.Exposure); d.Spec.Exposure != "" && err == nil {
		need(column)
	}
	for i, c := range d.Table.Columns {
		if c.Expression != "" && slices.Contains(needed, i) {
			list = append(list, fileDerived{c.Name, c.Expression})
		}
	}
	return list
}

// derive returns the source with the model's derived columns, and notes on them.
// One that the table has already is made afresh, unless what it is made from is lacking.
func (m *Model) derive(ctx context.Context, source *data.Source) (_ *data.Source, notes []datasets.Note, _ error) {
	wider := *source
	for _, d := range m.file.Derived {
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
