package datasets

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/datasets/internal/column"
)

// AllInputs returns every column that can help to predict the response y, for a method that can weigh them:
// text, dates, calendar parts and rare flags too. The notes name the columns that it leaves out, and why.
// Unless the method can fill gaps, columns that would cost many rows are among those.
func (t *Table) AllInputs(y int, fills bool) ([]int, []Note) {
	t = t.guessing(y)
	usual := t.defaultInputs(y)
	if t.opening != nil && t.opening.Y == y {
		return usual, nil
	}
	var candidates []int
	left, bars, siblings := map[objection][]int{}, t.errorBarsBeside(y), t.siblings(y)
	for i := range t.Columns {
		switch c := &t.Columns[i]; {
		case i == y, c.Dropped:
		case slices.Contains(siblings, i):
			left[sibling] = append(left[sibling], i)
		case slices.Contains(bars, i):
			left[uncertainty] = append(left[uncertainty], i)
		case c.objection() != "" && !slices.Contains(usual, i):
			left[c.objection()] = append(left[c.objection()], i)
		default:
			candidates = append(candidates, i)
		}
	}
	inputs := candidates
	if !fills {
		inputs = t.affordable(slices.Clone(candidates), y)
	}
	left[gappy] = without(candidates, inputs...)
	if len(inputs) == 0 {
		return usual, nil
	}
	var reasons []string
	for _, why := range [...]objection{sibling, uncertainty, identifier, manyValues, gappy, unreadable, constant, empty} {
		if columns := left[why]; len(columns) > 0 {
			reasons = append(reasons, fmt.Sprintf("%s (%s)", t.few(columns), why))
		}
	}
	if reasons == nil {
		return inputs, nil
	}
	return inputs, []Note{{Text: "left out " + strings.Join(reasons, "; ") + "; -x names the inputs"}}
}

// An objection is why a column is no input.
type objection string

const (
	sibling     objection = "named like the response"
	uncertainty objection = "an error bar"
	identifier  objection = "an identifier"
	manyValues  objection = "too many different values"
	gappy       objection = "too many missing values"
	unreadable  objection = "not readable"
	constant    objection = "constant"
	empty       objection = "empty"
)

func (c *Column) objection() objection {
	const mostLevels, rowsPerLevel, mostIndicators = 100, 3, 1 << 23
	first := slices.IndexFunc(c.Values, present)
	switch levels := len(c.Levels); {
	case c.Err != nil:
		return unreadable
	case first < 0:
		return empty
	case (c.Kind != Text || !slices.ContainsFunc(c.Values, math.IsNaN)) && !slices.ContainsFunc(c.Values, func(v float64) bool { return present(v) && !column.AreTwins(v, c.Values[first]) }):
		return constant
	case c.Kind == Number && (c.isCounter() || c.isIdentifier()):
		return identifier
	case levels > mostLevels || levels*rowsPerLevel > count(c.Values, present) || levels > 2 && levels*len(c.Values) > mostIndicators:
		return manyValues
	default:
		return ""
	}
}

// siblings returns the columns whose names differ from the response's only by a number, as Y1 does from Y2.
// Where most columns are named so, as in V1 to V9, the names say nothing.
func (t *Table) siblings(y int) []int {
	stem := func(c *Column) string {
		return strings.TrimRight(strings.Join(c.bareWords(), ""), "0123456789")
	}
	own := stem(&t.Columns[y])
	found := without(t.where(func(c *Column) bool { return c.Kind == Number && !c.unnamed && stem(c) == own }), y)
	if own == "" || 2*len(found) > len(t.Columns)-1 {
		return nil
	}
	return found
}

// few names up to three columns, and counts the rest.
func (t *Table) few(columns []int) string {
	const named = 3
	if len(columns) <= named+1 {
		return t.list(columns)
	}
	return fmt.Sprintf("%s and %d more", t.list(columns[:named]), len(columns)-named)
}
