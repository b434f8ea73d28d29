package data

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"regpath/datasets"
)

// Recode returns v holding the values of a column that [Match] found, as they are fitted.
func (v Variable) Recode(column Variable) Variable {
	if v.Logged {
		column.Values = logarithms(column.Values)
	}
	return v.valuesOf(column)
}

// Match returns the column of a name, loosely in case and spaces but never by position.
func Match(t *datasets.Table, name string, kind datasets.Kind) (Variable, error) {
	if name == "" {
		return rowNumbers(t), nil
	}
	i, err := findNamed(t, name)
	if err != nil {
		return Variable{}, fmt.Errorf("the model needs the input %q: %w", name, err)
	}
	v := variable(t.Columns[i], i)
	switch {
	case t.Columns[i].Err != nil:
		return v, t.Columns[i].Err
	case kind == datasets.Text && v.Kind == datasets.Number:
		return v.asText(), nil // these rows may have only the levels that look like numbers
	case kind != v.Kind && slices.ContainsFunc(v.Values, func(x float64) bool { return !math.IsNaN(x) }):
		return v, fmt.Errorf("the model's input %q is of type %v, and the column here is of type %v", name, kind, v.Kind)
	}
	return v, nil
}

// Has reports whether [Match] finds a column of a name.
func Has(t *datasets.Table, name string) bool {
	_, err := findNamed(t, name)
	return name != "" && err == nil
}

func findNamed(t *datasets.Table, name string) (int, error) {
	i, err := t.Find(name)
	if _, notNumber := strconv.Atoi(name); err == nil && notNumber == nil && strings.TrimSpace(t.Columns[i].Name) != name {
		err = fmt.Errorf("no column is named %q", name)
	}
	return i, err
}

// asText returns numbers as text.
func (v Variable) asText() Variable {
	numbers := v.Values
	v.Kind, v.Values, v.Levels = datasets.Text, slices.Clone(numbers), make([]string, len(numbers))
	for i, number := range numbers {
		if !math.IsNaN(number) {
			v.Values[i], v.Levels[i] = float64(i), strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return v
}
