package model

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/solver"
)

// kernelFor returns the kernel for some data.
func (s spec) kernelFor(d *Data) (solver.Kernel, error) {
	return s.kernel.Bind(d.design.describe(d.Inputs), s.width)
}

// describe tells a kernel what each column of the design is.
func (d design) describe(inputs []Variable) []solver.Input {
	described := make([]solver.Input, len(d.features))
	for j, f := range d.features {
		v := inputs[f.input]
		if !math.IsNaN(f.level) {
			v.Min, v.Max = 0, 1
		}
		described[j] = solver.Input{
			Name: v.Name, Centre: f.centre, Unit: f.unit, Min: v.Min, Max: v.Max,
			Time: v.Kind == datasets.Time, Standardized: d.scale == Standard,
		}
	}
	return described
}

// widthIsLength reports whether a kernel's width is a distance between inputs, and is all that sets its scale.
func widthIsLength(kernel solver.Formula) bool {
	text := kernel.String()
	return kernel.HasWidth() && !strings.ContainsAny(text, "+*") && !strings.Contains(text, "periodic") && !strings.Contains(text, "poly")
}

// NativeWidth returns the width in the units of the input, if there is just one and the width is a length along it.
func (s *Solution) NativeWidth() (native float64, ok bool) {
	if len(s.Data.design.features) != 1 || !widthIsLength(s.spec.kernel) {
		return 0, false
	}
	return s.Width * s.Data.design.features[0].unit, true
}

// Kernel returns the kernel's formula.
func (s *Solution) Kernel() solver.Formula { return s.spec.kernel }

// matrixSelection takes every numeric column but the response as a precomputed
// kernel matrix, unless the inputs are named. The response is last by default.
func (source *Source) matrixSelection(s Settings) (datasets.Selection, error) {
	var numeric []string
	for _, column := range source.Columns {
		if column.Kind == datasets.Number {
			numeric = append(numeric, column.Name)
		}
	}
	if len(numeric) < 2 {
		return datasets.Selection{}, errors.New("a precomputed kernel needs a numeric column for each row, and a response")
	}
	response := s.Y
	if response == "" {
		response = numeric[len(numeric)-1]
		if slices.Contains(numeric, "y") {
			response = "y"
		}
	}
	y, err := source.Find(response)
	if err != nil {
		return datasets.Selection{}, err
	}
	inputs := s.X
	if inputs == nil {
		inputs = slices.DeleteFunc(numeric, func(name string) bool { return name == source.Columns[y].Name })
	}
	selection, err := source.Table.Select(inputs, source.Columns[y].Name)
	if err == nil && len(selection.X) != source.Rows() {
		err = fmt.Errorf("a precomputed kernel matrix must be square, and this has %d rows and %d input columns; name them with -x and -y", source.Rows(), len(selection.X))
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
