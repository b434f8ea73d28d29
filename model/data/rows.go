package data

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Rows is a set of row numbers, counted from 1. It is written as in 3,17,40-45.
type Rows []Run

// A Run is the rows from First to Last. The runs of a set rise and do not touch.
type Run struct{ First, Last int }

// Has reports whether the set holds a row.
func (r Rows) Has(row int) bool {
	i, _ := slices.BinarySearchFunc(r, row, func(run Run, row int) int { return cmp.Compare(run.Last, row) })
	return i < len(r) && r[i].First <= row
}

// Toggle returns the set with a row added, or taken away if it was there.
func (r Rows) Toggle(row int) Rows {
	if !r.Has(row) {
		return r.with(Run{row, row})
	}
	var rest Rows
	for _, run := range r {
		rest = append(rest, Run{run.First, min(run.Last, row-1)}, Run{max(run.First, row+1), run.Last})
	}
	return Rows(nil).with(slices.DeleteFunc(rest, func(run Run) bool { return run.First > run.Last })...)
}

// Beyond reports whether the set holds a row after the given one.
func (r Rows) Beyond(row int) bool { return len(r) > 0 && r[len(r)-1].Last > row }

// All yields the rows, rising.
func (r Rows) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, run := range r {
			for row := run.First; row <= run.Last; row++ {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// With returns the set with more rows.
func (r Rows) With(rows []int) Rows {
	runs := make([]Run, len(rows))
	for i, row := range rows {
		runs[i] = Run{row, row}
	}
	return r.with(runs...)
}

// with returns the union of r and more runs.
func (r Rows) with(more ...Run) Rows {
	runs := slices.Concat(r, more)
	slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.First, b.First) })
	var union Rows
	for _, run := range runs {
		if last := len(union) - 1; last >= 0 && run.First-1 <= union[last].Last {
			union[last].Last = max(union[last].Last, run.Last)
		} else {
			union = append(union, run)
		}
	}
	return union
}

// Type implements [pflag.Value].
func (*Rows) Type() string { return "rows" }

// String returns the set as its flag takes it.
func (r *Rows) String() string {
	parts := make([]string, len(*r))
	for i, run := range *r {
		parts[i] = strconv.Itoa(run.First)
		if run.Last > run.First {
			parts[i] += "-" + strconv.Itoa(run.Last)
		}
	}
	return strings.Join(parts, ",")
}

// Set adds the rows that text lists.
func (r *Rows) Set(text string) error {
	var runs []Run
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, errFirst := strconv.Atoi(strings.TrimSpace(from))
		last, errLast := strconv.Atoi(strings.TrimSpace(to))
		if errFirst != nil || errLast != nil || first < 1 || last < first {
			return errors.New("give row numbers from 1, or ranges of them, such as 3,17,40-45")
		}
		runs = append(runs, Run{first, last})
	}
	*r = r.with(runs...)
	return nil
}

// Within returns the set without the rows after some row.
func (r Rows) Within(last int) (kept Rows) {
	for _, run := range r {
		if run.First <= last {
			kept = append(kept, Run{run.First, min(run.Last, last)})
		}
	}
	return kept
}
