package saved

import (
	"cmp"
	"slices"

	"regpath/datasets"
	"regpath/internal/clock"
	"regpath/model/data"
)

// This file keeps the clocks that a model's times go by. A file that tells none goes by UTC.

func (c fileColumn) zone() (clock.Zone, error) {
	return clock.Parse(cmp.Or(c.Zone, clock.Zone{}.String()))
}

// onClocks returns a table with its times on the model's clocks. A derived input that the table holds ready has its own.
func (m *Model) onClocks(t *datasets.Table) (*datasets.Table, error) {
	conventions := slices.Clone(m.conventions())
	for _, input := range m.file.Inputs {
		if indexOf(conventions, input.Name) < 0 {
			conventions = append(conventions, datasets.Convention{Name: input.Name, Zone: input.Zone})
		}
	}
	return t.OnClocks(conventions)
}

// asGiven returns the inputs with their times as a table gave them, wherever those told their zone.
func asGiven(inputs []data.Variable, t *datasets.Table) []data.Variable {
	inputs = slices.Clone(inputs)
	for i, v := range inputs {
		if v.Kind == datasets.Time && v.Column < len(t.Columns) && !t.Columns[v.Column].Zone.IsZero() {
			inputs[i].Values, inputs[i].Zone = t.Columns[v.Column].Values, t.Columns[v.Column].Zone
		}
	}
	return inputs
}
