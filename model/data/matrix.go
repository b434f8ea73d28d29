package data

import (
	"errors"
	"fmt"
	"slices"

	"regpath/datasets"
)

// matrixSelection takes every numeric column but the response as a precomputed
// kernel matrix, or as an operator's, unless the inputs are named. The response is last by default.
func matrixSelection(t *datasets.Table, s Spec) (datasets.Selection, error) {
	var numeric []string
	for _, column := range t.Columns {
		if column.Kind == datasets.Number && !column.Dropped {
			numeric = append(numeric, column.Name)
		}
	}
	if len(numeric) < 2 {
		return datasets.Selection{}, errors.New("a matrix needs numeric columns, and a response")
	}
	response := s.Y
	if response == "" {
		response = numeric[len(numeric)-1]
		if slices.Contains(numeric, "y") {
			response = "y"
		}
	}
	y, err := t.Find(response)
	if err != nil {
		return datasets.Selection{}, err
	}
	inputs := s.X
	if inputs == nil {
		inputs = slices.DeleteFunc(numeric, func(name string) bool { return name == t.Columns[y].Name })
	}
	selection, err := t.Select(inputs, t.Columns[y].Name)
	if err == nil && !s.Operator.Matrix() && len(selection.X) != t.Rows() {
		err = fmt.Errorf("a precomputed kernel matrix must be square, and this has %d rows and %d input columns; name them with -x and -y", t.Rows(), len(selection.X))
	}
	return selection, err
}

// matrixColumns keeps the columns of a precomputed matrix that belong to the rows used, and the response.
func matrixColumns(variables []Variable, rows []int) []Variable {
	if rows == nil {
		return variables
	}
	kept := make([]Variable, 0, len(rows)+1)
	for _, row := range rows {
		kept = append(kept, variables[row])
	}
	return append(kept, variables[len(variables)-1])
}
