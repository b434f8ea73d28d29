package data

import (
	"context"
	"fmt"

	"regpath/datasets"
)

// A Source is a table and where it came from.
type Source struct {
	*datasets.Table
	// Name is short, for titles.
	Name string
	// Width is the one that a built-in set opens with, or 0.
	Width float64
	// Room is what the world that it was opened in has for data.
	Room Room
}

// NotesOn returns the notes on a column, each led by its name.
func (source *Source) NotesOn(column int) []datasets.Note { return NotesOn(source.Columns[column]) }

// Subset returns the source with only the rows kept that meet every condition.
func (source *Source) Subset(ctx context.Context, conditions []string) (_ *Source, err error) {
	part := *source
	for _, condition := range conditions {
		if part.Table, err = part.Where(ctx, condition); err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
	}
	return &part, nil
}
