package data

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"regpath/datasets"
)

// Unlabelled is [Select] for some columns, in their order, with no response. The row numbers stand in for one.
// The rows count alike, and widths and warps of other columns are passed over.
func Unlabelled(t *datasets.Table, s Spec, columns []int) (*Data, error) {
	const standIn = "\x00" // which no file's column is called
	wider := *t
	wider.Columns = append(slices.Clip(t.Columns), datasets.Column{Name: standIn, Values: rowNumbers(t).Values})
	s.X, s.Y, s.By, s.Weights, s.Sigma, s.Classes = nil, standIn, "", "", "", false
	for _, column := range columns {
		s.X = append(s.X, t.Columns[column].Name)
	}
	_, logErr := FindColumns(t, "--log", s.Log) // neither of which may name the stand-in
	_, groupErr := FindColumns(t, "--group", s.Group)
	if err := cmp.Or(logErr, groupErr); err != nil {
		return nil, err
	}
	unused := func(v InputValue) bool {
		column, err := t.Find(v.Input)
		return err == nil && !slices.Contains(columns, column)
	}
	s.Widths, s.Warps = slices.DeleteFunc(slices.Clone(s.Widths), unused), slices.DeleteFunc(slices.Clone(s.Warps), unused)
	return Select(&wider, s)
}

// FindColumns is [datasets.Table.FindAll] for the columns that a flag names.
func FindColumns(t *datasets.Table, flag string, refs []string, except ...int) ([]int, error) {
	columns, err := t.FindAll(refs, except...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return columns, nil
}

// OwnColumns returns the inputs of a method that needs no response: those that s names, or else every measurement but
// those taken, the response that s names, and a guessed response that is plainly one: classes, or a synthetic set's.
func OwnColumns(t *datasets.Table, s Spec, taken []int) ([]int, error) {
	if _, err := t.Find(s.Y); s.Y != "" && err != nil {
		return nil, fmt.Errorf("-y: %w", err)
	}
	t, err := s.withoutGroups(t)
	if err != nil {
		return nil, err
	}
	guess, err := t.Select(nil, s.Y)
	if err == nil && (s.Y != "" || t.Truth != nil || t.Columns[guess.Y].Kind == datasets.Text || twoValued(t.Columns[guess.Y].Values)) {
		taken = append(slices.Clip(taken), guess.Y)
	}
	if len(s.X) > 0 {
		return FindColumns(t, "-x", s.X, slices.Concat(taken, t.DroppedColumns())...)
	}
	for _, candidates := range [][]int{t.Measurements(), guess.X} {
		if columns := slices.DeleteFunc(candidates, func(c int) bool { return slices.Contains(taken, c) }); len(columns) > 0 {
			return columns, nil
		}
	}
	return nil, errors.New("no column of measurements is left to be an input; -x names the inputs")
}

func twoValued(values []float64) bool {
	var seen []float64
	for _, v := range values {
		if !math.IsNaN(v) && !slices.Contains(seen, v) {
			if seen = append(seen, v); len(seen) > 2 {
				return false
			}
		}
	}
	return len(values) > 2
}

// Namesakes returns a column and the measurements whose names differ from its own only by a number, as y1 does from y2.
// Where no other measurement would be left, as in V1 to V9, the names say nothing.
func Namesakes(t *datasets.Table, column int) []int {
	stem := func(c int) string { return strings.ToLower(strings.TrimRight(t.Columns[c].Name, "0123456789")) }
	all := t.Measurements()
	alike := slices.DeleteFunc(slices.Clone(all), func(c int) bool { return stem(c) != stem(column) })
	if len(alike) == len(all) || !slices.Contains(alike, column) {
		return []int{column}
	}
	return alike
}
