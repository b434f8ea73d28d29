package datasets

import (
	"fmt"
	"math"
	"slices"
)

// Selection is a choice of inputs and response, as indices of columns. An empty X stands for the row number.
type Selection struct {
	X []int
	Y int
}

// Select resolves the inputs x as [Table.FindAll] does and the response y as [Table.Find] does, and guesses
// whichever is empty, by the rules in docs/input.md. Ranges and patterns pass over the response and dropped columns.
// Inputs are guessed from the rows that are kept, and never from columns that are dropped, are made
// from the response, or go to make it.
func (t *Table) Select(x []string, y string) (Selection, error) {
	inputs, err := t.resolve(x)
	if err != nil {
		return Selection{}, err
	}
	var s Selection
	if y == "" {
		s.Y, err = t.responseBeside(inputs)
	} else {
		s.Y, err = t.Find(y)
	}
	if err == nil {
		s.X, err = t.expand(inputs, append(t.DroppedColumns(), s.Y))
	}
	if err != nil {
		return Selection{}, err
	}
	if len(s.X) == 0 {
		s.X = t.guessing(s.Y).defaultInputs(s.Y)
	}
	if err := t.check(s); err != nil {
		return Selection{}, err
	}
	return s, nil
}

// Measurements returns the numeric columns that are worth modelling: not those that are nearly all one value,
// mostly empty, row counters, identifiers or calendar parts.
func (t *Table) Measurements() []int {
	return t.where(func(c *Column) bool { return c.Err == nil && !c.Dropped && c.isMeasurement() })
}

// DroppedColumns returns those that [Table.Drop] has barred from every guess.
func (t *Table) DroppedColumns() []int { return t.where(func(c *Column) bool { return c.Dropped }) }

func (t *Table) check(s Selection) error {
	if slices.Contains(s.X, s.Y) {
		return fmt.Errorf("column %q is both the response and an input: take it out of -x", t.Columns[s.Y].Name)
	}
	for _, i := range append([]int{s.Y}, s.X...) {
		c := &t.Columns[i]
		if c.Err != nil {
			return c.Err
		}
		if !slices.ContainsFunc(c.Values, present) {
			return fmt.Errorf("column %q is empty: choose another with -x or -y", c.Name)
		}
	}
	return nil
}

func (t *Table) defaultInputs(y int) []int {
	barred := append(t.DroppedColumns(), y)
	if t.opening != nil {
		derived := t.where(func(c *Column) bool { return c.Expression != "" && c.isMeasurement() && t.timeAxis() < 0 })
		if x := without(slices.Concat(t.opening.X, derived), barred...); len(x) > 0 {
			return slices.DeleteFunc(x, func(i int) bool { return len(x) > 1 && t.Columns[i].objection() == constant })
		}
	}
	if axis := t.timeAxis(); axis >= 0 && axis != y {
		return []int{axis}
	}
	barred = append(barred, t.errorBarsBeside(y)...)
	if x := t.affordable(without(t.where((*Column).isMeasurement), barred...), y); len(x) > 0 {
		return x
	}
	// A column such as "step" or an unsorted date says more than the row number would.
	if x := t.affordable(without(t.where((*Column).isAxis), barred...), y); len(x) > 0 {
		return x[:1]
	}
	return t.affordable(without(t.where(func(c *Column) bool { return c.isCoded() && c.varies() && !c.Dropped }), y), y)
}

// nominate makes default columns of the inputs and the outputs that a file names, as far as they can serve.
func (t *Table) nominate(inputs, outputs []int) {
	if i := slices.IndexFunc(outputs, func(i int) bool { return t.Columns[i].canRespond() }); i >= 0 {
		inputs = slices.DeleteFunc(inputs, func(i int) bool { return !t.Columns[i].varies() })
		t.opening = &Selection{X: t.affordable(without(inputs, outputs...), outputs[i]), Y: outputs[i]}
	}
}

// affordable returns those candidates that together lose at most a tenth of the rows in which y is present.
// The ones with the fewest gaps are admitted first.
func (t *Table) affordable(candidates []int, y int) []int {
	response := t.Columns[y].reading()
	lost := make([]bool, len(response))
	budget := count(response, present) / 10
	gaps := make(map[int][]int, len(candidates))
	for _, c := range candidates {
		for row, v := range t.Columns[c].reading() {
			if math.IsNaN(v) && present(response[row]) {
				gaps[c] = append(gaps[c], row)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return len(gaps[a]) - len(gaps[b]) })
	var kept []int
	for _, c := range candidates {
		cost := slices.DeleteFunc(gaps[c], func(row int) bool { return lost[row] })
		if len(cost) > budget {
			continue
		}
		for _, row := range cost {
			lost[row] = true
		}
		budget -= len(cost)
		kept = append(kept, c)
	}
	slices.Sort(kept)
	return kept
}

// without returns a copy of columns that lacks those in drop.
func without(columns []int, drop ...int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return slices.Contains(drop, c) })
}
