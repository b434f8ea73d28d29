package model

import (
	"context"
	"fmt"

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
