package model

import (
	"context"
	"fmt"
	"slices"

	"regpath/datasets"
	"regpath/internal/expr"
)

// This file holds what --let, --drop and --where make of a table.

// mostExpressions bounds the derived columns, and the conditions.
const mostExpressions = 100

// checkExpressions refuses what no table could make sense of.
func (s Settings) checkExpressions() error {
	if max(len(s.Let), len(s.Where)) > mostExpressions {
		return fmt.Errorf("--let and --where can each be given %d times at most", mostExpressions)
	}
	for _, definition := range s.Let {
		name, text, err := expr.Definition(definition)
		if err != nil {
			return fmt.Errorf("--let: %w", err)
		}
		if _, err := expr.Parse(text); err != nil {
			return fmt.Errorf("--let %s: %w", name, err)
		}
	}
	for _, condition := range s.Where {
		if _, err := expr.Parse(condition); err != nil {
			return fmt.Errorf("--where: %w", err)
		}
	}
	return nil
}

// derive returns a table with the origin's columns derived and dropped. It may have so many cells, or any number if that is 0.
func (o origin) derive(ctx context.Context, t *datasets.Table, mostCells int64) (*datasets.Table, error) {
	if o.let != nil && mostCells > 0 && int64(t.Rows())*int64(len(t.Columns)+len(o.let)) > mostCells {
		return nil, fmt.Errorf("--let: the table would have more than %d cells", mostCells)
	}
	for _, definition := range o.let {
		name, text, err := expr.Definition(definition)
		if err != nil {
			return nil, fmt.Errorf("--let: %w", err)
		}
		if t, err = t.Let(ctx, name, text); err != nil {
			return nil, fmt.Errorf("--let %s: %w", name, err)
		}
	}
	if o.drop == nil {
		return t, nil
	}
	t, err := t.Drop(o.drop)
	if err != nil {
		return nil, fmt.Errorf("--drop: %w", err)
	}
	return t, nil
}

// Subset returns the source with only the rows kept that meet every condition, as for [Settings.Where].
func (source *Source) Subset(ctx context.Context, conditions []string) (_ *Source, err error) {
	part := *source
	for _, condition := range conditions {
		if part.Table, err = part.Where(ctx, condition); err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
	}
	return &part, nil
}

// Table returns the source's table as the conditions have left it, which tells the rows that they keep.
func (d *Data) Table() *datasets.Table { return d.prepared.Table }

// A fileDerived is a column that a model makes from others.
type fileDerived struct {
	Name       string `json:"name"`
	Expression string `json:"expression"`
}

// derivedInputs returns the derived columns that the inputs are or are made from, each after those that it reads.
func (d *Data) derivedInputs() (list []fileDerived) {
	var needed []int
	for _, input := range d.Inputs {
		if input.Column != NoColumn && d.Table().Columns[input.Column].Expression != "" {
			needed = append(append(needed, input.Column), d.Table().Origins(input.Column)...)
		}
	}
	for i, c := range d.Table().Columns {
		if c.Expression != "" && slices.Contains(needed, i) {
			list = append(list, fileDerived{c.Name, c.Expression})
		}
	}
	return list
}

// derive returns the source with the model's derived columns, and notes on them.
// One that the table has already is made afresh, unless what it is made from is lacking.
func (m *Saved) derive(ctx context.Context, source *Source) (_ *Source, notes []datasets.Note, _ error) {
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
