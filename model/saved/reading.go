package saved

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
)

// This file reads new rows as the model's own were read.

// settings returns those that the model was fitted with, as far as they can be read.
func (m *Model) settings() (saved model.Settings) {
	flags := saved.Flags().All()
	flags.SetOutput(io.Discard)
	_ = flags.Parse(m.Args)
	return saved
}

// Reading returns settings for reading new data. Each column that the model needs is held to the way in which it was read
// for the fit. The fit's flags on how values are spelled carry over where s leaves them open, and the notes say so.
func (m *Model) Reading(s model.Settings) (model.Settings, []datasets.Note) {
	saved, carried := m.settings(), model.Settings{}
	s.Read.Columns = m.conventions()
	if s.Read.Decimal == 0 {
		s.Read.Decimal, carried.Read.Decimal = saved.Read.Decimal, saved.Read.Decimal
	}
	if s.Read.Dates == datasets.DatesAuto {
		s.Read.Dates, carried.Read.Dates = saved.Read.Dates, saved.Read.Dates
	}
	if s.Read.NA == nil {
		s.Read.NA, carried.Read.NA = saved.Read.NA, saved.Read.NA
	}
	if s.Read.NotNA == nil {
		s.Read.NotNA, carried.Read.NotNA = saved.Read.NotNA, saved.Read.NotNA
	}
	if args := carried.Args(); args != nil {
		return s, []datasets.Note{{Text: "reading with " + strings.Join(args, " ") + ", as the model's data was"}}
	}
	return s, nil
}

// match finds the model's inputs in a table. It returns them as they stand there, gaps included, and as the model takes them.
func (m *Model) match(t *datasets.Table) (raw, coded []data.Variable, notes []datasets.Note, err error) {
	var columns []int
	for i, input := range m.inputs {
		found, err := data.Match(t, m.file.Inputs[i].Name, input.Kind)
		if err != nil {
			return nil, nil, nil, err
		}
		found.Name = cmp.Or(m.file.Inputs[i].Name, found.Name)
		raw, coded, columns = append(raw, found), append(coded, input.Recode(found)), append(columns, found.Column)
	}
	return raw, coded, slices.Concat(data.NotesOnAll(t, columns), m.unseenLevels(t, raw)), nil
}

// exposures returns that of each row of a table, which is 1 if the model has none, and NaN where it is not above 0.
func (m *Model) exposures(t *datasets.Table) ([]float64, error) {
	exposures := slices.Repeat([]float64{1}, t.Rows())
	if m.file.Exposure == "" {
		return exposures, nil
	}
	found, err := data.Match(t, m.file.Exposure, datasets.Number)
	for row, exposure := range found.Values {
		exposures[row] = exposure
		if exposure <= 0 {
			exposures[row] = math.NaN()
		}
	}
	return exposures, err
}
