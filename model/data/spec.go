// Package data turns a table into a matrix: it picks the rows and columns, and encodes and scales them.
package data

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"regpath/datasets"
	"regpath/solver"
)

// A Spec is all that [Select] reads besides the table.
type Spec struct {
	// X, Y and Log name columns, or give their positions from 1. Empty X and Y are guessed.
	X   []string
	Y   string
	Log []string
	// AllInputs has a guess of X take every column that can help, text and dates too, for a method that selects among them.
	AllInputs bool
	// GuessedY is whether Y only repeats a guess.
	GuessedY bool
	// By names an input that is taken as text, whether or not X has it.
	By string
	// Weights, Sigma and Exposure name a column of weights, of error bars, or of what counts are per. Classes takes a numeric response for labels.
	Weights, Sigma, Exposure string
	Classes                  bool
	// Omit lists the rows to leave out, rising, and Add those to put after the table's last.
	Omit Rows
	Add  []Point
	// Discount lists wild rows, which are not fitted but are still part of the series.
	Discount Rows
	// Forecast keeps only the time among the inputs, and of stacked series only one: that of the name Series, or else the first.
	Forecast bool
	Series   string
	// Holdout keeps rows for testing. If Group names columns, rows that agree in all of them stay together.
	Holdout Holdout
	Group   []string
	// Unscaled leaves the inputs in their own units. Matrix takes them for a precomputed kernel matrix, or for an operator's.
	Unscaled, Matrix bool
	// Operator and Domain make it an inverse problem. OwnOperator lets a built-in set's stand in for one that is not given.
	Operator    solver.Operator
	Domain      solver.Domain
	OwnOperator bool
	// BareText leaves the indicators of text at 0 and 1, where numbers are standardized.
	BareText bool
	// FillGaps keeps a row that lacks some of its inputs, and takes wild values of those for gaps. Optional leaves out inputs that are constant.
	FillGaps, Optional bool
	// KeepStrays keeps the rows whose time is far from all the rest.
	KeepStrays bool
	// ResponseScale is the one that the response is fitted on.
	ResponseScale ResponseScale
	// Warps gives the knees at which inputs are bent before they are scaled, and Widths what they are divided by afterwards.
	Warps, Widths InputValues
	// Room is the memory that the data may take.
	Room Room
}

// An InputValue is a number for the input of a name.
type InputValue struct {
	Input string
	Value float64
}

// InputValues gives numbers to inputs by their names.
type InputValues []InputValue

// With returns a copy of the list in which an input has a value.
func (v InputValues) With(input string, value float64) InputValues {
	v = slices.Clone(v)
	for i := range v {
		if v[i].Input == input {
			v[i].Value = value
			return v
		}
	}
	return append(v, InputValue{input, value})
}

// A Point is a row added by hand: the values of the one input and the response, as they are fitted.
type Point struct{ X, Y float64 }

// omitted marks the rows, counted from 0, that the table or the spec leaves out of so many.
func (s Spec) omitted(t *datasets.Table, rows int) ([]bool, error) {
	marks := make([]bool, rows)
	for row := range marks {
		marks[row] = !t.Keeps(row)
	}
	for _, run := range slices.Backward(s.Omit) {
		if run.Last > rows {
			return nil, fmt.Errorf("--omit names row %d, but there are only %d rows", run.Last, rows)
		}
		for row := run.First; row <= run.Last; row++ {
			marks[row-1] = true
		}
	}
	return marks, nil
}

func editable(variables []Variable) bool {
	return len(variables) == 2 && variables[0].Kind != datasets.Text && variables[1].Kind != datasets.Text
}

// addPoints puts the added rows after the table's last.
func (s Spec) addPoints(variables []Variable) error {
	if len(s.Add) == 0 {
		return nil
	}
	if !editable(variables) {
		return errors.New("--add needs one input and a response, neither of them text")
	}
	x, y := slices.Clone(variables[0].Values), slices.Clone(variables[1].Values)
	for _, point := range s.Add {
		x, y = append(x, point.X), append(y, point.Y)
	}
	variables[0].Values, variables[1].Values = x, y
	return nil
}

// editNotes says that the data is no longer the file's.
func (s Spec) editNotes() []datasets.Note {
	omitted := 0
	for _, run := range s.Omit {
		omitted += run.Last - run.First + 1
	}
	var edits []string
	if len(s.Add) > 0 {
		edits = append(edits, english.Plural(len(s.Add), "row", "")+" added")
	}
	if omitted > 0 {
		edits = append(edits, english.Plural(omitted, "row", "")+" left out")
	}
	if edits == nil {
		return nil
	}
	return Note("edited: %s", strings.Join(edits, ", "))
}
