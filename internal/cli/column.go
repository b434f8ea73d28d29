package cli

import (
	"math"

	"regpath/datasets"
	"regpath/model/data"
)

// A column of a result has either numbers or text. NaN and "" are undefined.
type column struct {
	name   string
	rows   int
	number func(row int) float64
	text   func(row int) string
	// literal text is the program's own, such as true or -1, and is written bare.
	literal bool
}

func numbers(name string, values []float64) column {
	return numbersOf(name, values, func(v float64) float64 { return v })
}

func numbersOf[T any](name string, items []T, of func(T) float64) column {
	return column{name: name, rows: len(items), number: func(row int) float64 { return of(items[row]) }}
}

func textOf[T any](name string, items []T, of func(T) string) column {
	return column{name: name, rows: len(items), text: func(row int) string { return of(items[row]) }}
}

// counter returns a column of 1, 2, 3, …
func counter(name string, rows int) column {
	return column{name: name, rows: rows, number: func(row int) float64 { return float64(row + 1) }}
}

// variableColumns returns variables as columns. A name that a result has
// gets an underscore, so that a script can rely on the results' names.
func variableColumns(variables []data.Variable, results table) table {
	taken := map[string]bool{}
	for _, c := range results {
		taken[c.name] = true
	}
	var t table
	for _, v := range variables {
		for taken[v.Name] {
			v.Name += "_"
		}
		t, taken[v.Name] = append(t, variableColumn(v)), true
	}
	return t
}

// variableColumn returns a variable as it was in the file: numbers, times or text.
func variableColumn(v data.Variable) column {
	v = v.Unfilled()
	switch v.Kind {
	case datasets.Text:
		return textOf(v.Name, v.Values, func(level float64) string {
			if math.IsNaN(level) {
				return ""
			}
			return v.Levels[int(level)]
		})
	case datasets.Time:
		return textOf(v.Name, v.Values, v.Zone.ISO(v.Values...))
	default:
		return numbers(v.Name, v.Values)
	}
}
