package data

import (
	"errors"
	"fmt"

	"regpath/datasets"
)

// mostCurves is the most levels that rows can be coloured by.
const mostCurves = 12

// columnsAsked returns the columns that s asks for, and the one among the inputs that rows are coloured by, or [NoColumn].
func columnsAsked(t *datasets.Table, s Spec) (chosen datasets.Selection, by int, err error) {
	switch {
	case s.Matrix && s.By != "":
		return chosen, NoColumn, errors.New("the inputs of a precomputed kernel are its values, so --by cannot add one")
	case s.Matrix:
		chosen, err = matrixSelection(t, s)
		return chosen, NoColumn, err
	case s.By == "":
		chosen, err = t.Select(s.X, s.Y)
		if err == nil && len(chosen.X) == 0 && s.Group != nil { // the row number would say nothing of a group that is held out
			chosen.X, _ = t.AllInputs(chosen.Y, s.FillGaps)
		}
		return chosen, NoColumn, err
	}
	if by, err = t.Find(s.By); err == nil {
		err = t.Columns[by].Err
	}
	if err == nil {
		t, err = t.Drop([]string{t.Columns[by].Name}) // so that it is not guessed for the response, or for the only input
	}
	if err != nil {
		return chosen, by, fmt.Errorf("--by: %w", err)
	}
	if chosen, err = t.Select(s.X, s.Y); err == nil && chosen.Y == by {
		err = fmt.Errorf("--by makes %q an input, and it is the response; choose another with -y", t.Columns[by].Name)
	}
	return chosen, by, err
}

// asLevels returns a whole column as text, of which the rows that are kept must hold few values.
func (v Variable) asLevels(t *datasets.Table) (Variable, error) {
	text, few := v.levelled(t, mostCurves)
	if !few {
		return v, fmt.Errorf("--by needs text or numbers with at most %d different values, and %q is not that; --where can keep some, and --let can group them", mostCurves, v.Name)
	}
	if v.Kind != datasets.Number {
		return v, nil
	}
	return text, nil
}

// By returns the index of the input that rows are coloured by, or −1.
func (d *Data) By() int {
	if d.Spec.By == "" {
		return -1
	}
	return d.InputNamed(d.Spec.By)
}

// Levels returns the rows at each level of that input, or nil if there is none.
func (d *Data) Levels() []*Data { return d.lazy.levels() }

func (d *Data) splitLevels() (levels []*Data) {
	by := d.By()
	if by < 0 {
		return nil
	}
	rows := make([][]int, len(d.Inputs[by].Levels))
	for i, code := range d.Inputs[by].Values {
		if code >= 0 {
			rows[int(code)] = append(rows[int(code)], i)
		}
	}
	for _, own := range rows {
		var level *Data // a sample may miss a rare level
		if own != nil {
			level = d.Subset(own)
		}
		levels = append(levels, level)
	}
	return levels
}
