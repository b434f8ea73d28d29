package model

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Rows is a set of row numbers, counted from 1. It is written as in 3,17,40-45.
type Rows []rowRun

// rowRun is the rows from first to last. The runs of a set rise and do not touch.
type rowRun struct{ first, last int }

// Has reports whether the set holds a row.
func (r Rows) Has(row int) bool {
	i, _ := slices.BinarySearchFunc(r, row, func(run rowRun, row int) int { return cmp.Compare(run.last, row) })
	return i < len(r) && r[i].first <= row
}

// Toggle returns the set with a row added, or taken away if it was there.
func (r Rows) Toggle(row int) Rows {
	if !r.Has(row) {
		return r.with(rowRun{row, row})
	}
	var rest Rows
	for _, run := range r {
		rest = append(rest, rowRun{run.first, min(run.last, row-1)}, rowRun{max(run.first, row+1), run.last})
	}
	return Rows(nil).with(slices.DeleteFunc(rest, func(run rowRun) bool { return run.first > run.last })...)
}

// Beyond reports whether the set holds a row after the given one.
func (r Rows) Beyond(row int) bool { return len(r) > 0 && r[len(r)-1].last > row }

// All yields the rows, rising.
func (r Rows) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, run := range r {
			for row := run.first; row <= run.last; row++ {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// with returns the union of r and more runs.
func (r Rows) with(more ...rowRun) Rows {
	runs := slices.Concat(r, more)
	slices.SortFunc(runs, func(a, b rowRun) int { return cmp.Compare(a.first, b.first) })
	var union Rows
	for _, run := range runs {
		if last := len(union) - 1; last >= 0 && run.first-1 <= union[last].last {
			union[last].last = max(union[last].last, run.last)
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
		parts[i] = strconv.Itoa(run.first)
		if run.last > run.first {
			parts[i] += "-" + strconv.Itoa(run.last)
		}
	}
	return strings.Join(parts, ",")
}

// Set adds the rows that text lists.
func (r *Rows) Set(text string) error {
	var runs []rowRun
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
		runs = append(runs, rowRun{first, last})
	}
	*r = r.with(runs...)
	return nil
}
