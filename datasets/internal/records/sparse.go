package records

import (
	"fmt"

	"regpath/datasets/internal/limit"
	"regpath/datasets/internal/plain"
)

// checkSize refuses a table that is past the limits even without its rare keys.
func (t *table) checkSize() error {
	if err := limit.Shape(0, len(t.Columns)); err != nil {
		return err
	}
	return limit.ShapeWithin(t.Rows, max(1, t.cells/max(1, t.Rows)), t.MaxCells)
}

// dropRareKeys keeps memory in proportion to the input. Every key becomes a column of all the rows, so records
// with ever new keys would make a table that grows with the square of their number.
func (t *table) dropRareKeys() error {
	if size := int64(t.Rows) * int64(len(t.Columns)); size <= limit.SparseCells || size <= limit.Sparsity*int64(t.cells) {
		return nil
	}
	var rare plain.Tally
	kept := t.Columns[:0]
	for i, b := range t.Columns {
		if limit.Sparsity*t.usage[i].cells < t.Rows {
			rare.Add(i, b.Name)
		} else {
			kept = append(kept, b)
		}
	}
	t.Columns = kept
	if len(kept) == 0 {
		return fmt.Errorf("the JSON is no table: each of its %d keys, such as %s, is in under one record in %d",
			rare.N, plain.Quote(rare.Example), limit.Sparsity)
	}
	t.Notes.Warn("left out %s, such as %s, that under one record in %d has", plain.Count(rare.N, "key"), plain.Quote(rare.Example), limit.Sparsity)
	return nil
}
