package data

import (
	"fmt"
	"slices"

	"regpath/datasets"
)

// columnsFor returns the inputs that s asks for and then the response, at every row of the table.
func columnsFor(t *datasets.Table, s Spec) ([]Variable, error) {
	selection, by, err := columnsAsked(t, s)
	if err != nil {
		return nil, err
	}
	logged, err := t.FindAll(s.Log, selection.Y)
	if err != nil {
		return nil, fmt.Errorf("--log: %w", err)
	}

	selection.X, by = s.inputsAmong(t, selection, by)
	var variables []Variable
	if len(selection.X) == 0 {
		variables = append(variables, rowNumbers(t))
	}
	if by != NoColumn && !slices.Contains(selection.X, by) {
		selection.X = append(selection.X, by)
	}
	for _, i := range append(selection.X, selection.Y) {
		v := variable(t.Columns[i], i)
		if i == selection.Y {
			v = variable(t.Columns[i].Numeric(), i)
		}
		if i == selection.Y && s.Classes {
			if v, err = v.asClasses(t); err != nil {
				return nil, err
			}
		}
		if i == by {
			if v, err = v.asLevels(t); err != nil {
				return nil, err
			}
		}
		if slices.Contains(logged, i) {
			if v, err = v.logarithm(); err != nil {
				return nil, err
			}
		}
		variables = append(variables, v)
	}
	return variables, nil
}

// inputsAmong returns the inputs and the column of By, as a forecast or a method that selects changes them.
func (s Spec) inputsAmong(t *datasets.Table, asked datasets.Selection, by int) ([]int, int) {
	switch {
	case s.takesAll():
		all, _ := t.AllInputs(asked.Y, s.FillGaps)
		return all, by
	case s.Forecast && !s.Matrix:
		return s.timeAmong(t, asked), NoColumn
	default:
		return asked.X, by
	}
}

func (s Spec) takesAll() bool { return s.AllInputs && s.X == nil && !s.Forecast }

// variable returns a whole column, gaps included.
func variable(c datasets.Column, i int) Variable {
	return Variable{Name: c.Name, Unit: c.Unit, Kind: c.Kind, Column: i, Values: c.Values, Zone: c.Zone, Levels: c.Levels}
}

func rowNumbers(t *datasets.Table) Variable {
	v := Variable{Name: RowNumber, Column: NoColumn, Values: make([]float64, t.Rows())}
	for i := range v.Values {
		v.Values[i] = float64(i + 1)
	}
	return v
}

// GuessedResponse returns the note that the response of a name is a guess.
func GuessedResponse(name string) datasets.Note {
	return datasets.Note{Text: "guessed that the response is " + name + "; -y names another"}
}

// PassedOver names the first few columns that could help to predict the response, and that a guess of the inputs left out.
func (d *Data) PassedOver() string {
	if s := d.Spec; s.X != nil || s.Forecast || s.Matrix || d.Forward != nil || d.Response.Column == NoColumn || len(d.Table.Columns) <= len(d.Inputs)+1 {
		return ""
	}
	var names []string
	all, _ := d.Table.AllInputs(d.Response.Column, true)
	for _, i := range all {
		if !slices.ContainsFunc(d.Inputs, func(v Variable) bool { return v.Column == i }) {
			names = append(names, d.Table.Columns[i].Name)
		}
	}
	if names == nil {
		return ""
	}
	return firstFew(names)
}

// guessNotes says what a guess of the columns passed over, where that may surprise:
// text that is partly numbers, and every other column if the row number is all that was left.
func guessNotes(t *datasets.Table, s Spec, used []Variable) []datasets.Note {
	if s.X != nil && s.Y != "" {
		return nil
	}
	var notes []datasets.Note
	if s.takesAll() {
		_, notes = t.AllInputs(used[len(used)-1].Column, s.FillGaps)
	}
	var unused []string
	for i, column := range t.Columns {
		if column.Dropped || slices.ContainsFunc(used, func(v Variable) bool { return v.Column == i }) {
			continue
		}
		unused = append(unused, fmt.Sprintf("%s (%v)", column.Name, column.Kind))
		if column.Kind == datasets.Text {
			notes = append(notes, slices.DeleteFunc(NotesOn(t.Columns[i]), func(n datasets.Note) bool { return !n.Warning })...)
		}
	}
	if used[0].Column == NoColumn && s.Group != nil {
		return slices.Concat(Warning("the input is the row number, since a column of --group is not guessed; -x can name it"), notes)
	}
	if used[0].Column == NoColumn && unused != nil {
		return slices.Concat(Warning("the input is the row number, since %s would not serve; describe shows the columns, and -x picks one", firstFew(unused)), notes)
	}
	return notes
}
