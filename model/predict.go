package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
)

// Predictions has an entry for every row of a table, in order. A row with a gap in an input has NaN.
type Predictions struct {
	// Inputs are the table's own columns, gaps included.
	Inputs []Variable
	// Mean and SD are those of the fit. Lower and Upper bound a new point with 95% probability.
	Mean, SD, Lower, Upper []float64
	// Outside marks rows with an input beyond the training rows' range, or with text that they did not have.
	Outside []bool
	// Class holds the predicted value of a two-valued response, or is nil.
	Class []string
	Notes []datasets.Note
}

// Predict applies the model to a table whose columns have the names of its inputs.
func (m *Saved) Predict(ctx context.Context, source *Source) (Predictions, error) {
	p := Predictions{Outside: make([]bool, source.Rows()), Notes: slices.Clone(source.Notes)}
	coded := make([]Variable, len(m.inputs))
	for i, input := range m.inputs {
		raw, err := source.match(m.file.Inputs[i].Name, input.Kind)
		if err != nil {
			return p, err
		}
		raw.Name = cmp.Or(m.file.Inputs[i].Name, raw.Name)
		if p.Inputs = append(p.Inputs, raw); raw.Column != NoColumn {
			p.Notes = append(p.Notes, source.NotesOn(raw.Column)...)
		}
		if input.Logged {
			raw.Values = logarithms(raw.Values)
		}
		coded[i] = input.valuesOf(raw)
	}

	var complete []int
	for row := range source.Rows() {
		p.Outside[row] = slices.ContainsFunc(coded, func(v Variable) bool { return v.Values[row] < v.Min || v.Values[row] > v.Max })
		if !slices.ContainsFunc(coded, func(v Variable) bool { return math.IsNaN(v.Values[row]) }) {
			complete = append(complete, row)
		}
	}
	p.Mean = slices.Repeat([]float64{math.NaN()}, source.Rows())
	p.SD = slices.Clone(p.Mean)
	if len(complete) > 0 {
		mean, sd, err := m.predictor.Predict(ctx, m.design.encode(len(complete), func(i int) []float64 { return pick(coded[i].Values, complete) }))
		if err != nil {
			return p, err
		}
		for k, row := range complete {
			p.Mean[row], p.SD[row] = mean[k], sd[k]
		}
	}
	m.finish(&p, source.Rows()-len(complete))
	return p, nil
}

// finish adds the interval, the classes and the notes.
func (m *Saved) finish(p *Predictions, blank int) {
	half, outside := make([]float64, len(p.SD)), 0
	for i, sd := range p.SD {
		if half[i] = Z95 * math.Hypot(sd, m.predictor.NoiseSD); p.Outside[i] {
			outside++
		}
	}
	p.Lower, p.Upper = floats.SubTo(make([]float64, len(half)), p.Mean, half), floats.AddTo(half, p.Mean, half)

	response := m.file.Response
	if threshold := m.file.Threshold; threshold != nil {
		names := []string{strconv.FormatFloat(response.Min, 'f', -1, 64), strconv.FormatFloat(response.Max, 'f', -1, 64)}
		if len(response.Levels) == 2 {
			names = response.Levels
		}
		p.Class = make([]string, len(p.Mean))
		for i, mean := range p.Mean {
			if mean > *threshold {
				p.Class[i] = names[1]
			} else if mean <= *threshold {
				p.Class[i] = names[0]
			}
		}
	}
	if blank > 0 {
		p.Notes = append(p.Notes, datasets.Note{Text: "left " + english.Plural(blank, "row", "") + " blank for a gap in an input"})
	}
	if outside > 0 {
		p.Notes = append(p.Notes, warning("%s outside the range that the model was fitted on", english.Plural(outside, "row lies", "rows lie"))...)
	}
	if m.predictor.Posterior == nil {
		p.Notes = append(p.Notes, datasets.Note{Text: "this model has no sd, so there are no intervals"})
	}
	if response.Log {
		p.Notes = append(p.Notes, datasets.Note{Text: "the predictions are of " + logName(response.Name)})
	}
}

// match returns the column of a name, loosely in case and spaces but never by position.
func (source *Source) match(name string, kind datasets.Kind) (Variable, error) {
	if name == "" {
		return source.rowNumbers(), nil
	}
	i, err := source.Find(name)
	if _, notNumber := strconv.Atoi(name); err == nil && notNumber == nil && strings.TrimSpace(source.Columns[i].Name) != name {
		err = fmt.Errorf("no column is named %q", name)
	}
	if err != nil {
		return Variable{}, fmt.Errorf("the model needs the input %q: %w", name, err)
	}
	v := source.variable(i)
	switch {
	case source.Columns[i].Err != nil:
		return v, source.Columns[i].Err
	case kind == datasets.Text && v.Kind == datasets.Number:
		return v.asText(), nil // these rows may have only the levels that look like numbers
	case kind != v.Kind && slices.ContainsFunc(v.Values, func(x float64) bool { return !math.IsNaN(x) }):
		return v, fmt.Errorf("the model's input %q is of type %v, and the column here is of type %v", name, kind, v.Kind)
	}
	return v, nil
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
