package model

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/internal/prep"
)

// Z95 is how many deviations either side of a normal mean hold 95% of it.
const Z95 = 1.96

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

// Predict applies the model to a table whose columns have the names of its inputs, or of those that they are derived from.
func (m *Saved) Predict(ctx context.Context, source *Source) (Predictions, error) {
	source, notes, err := m.derive(ctx, source)
	if err != nil {
		return Predictions{}, err
	}
	p := Predictions{Outside: make([]bool, source.Rows()), Notes: slices.Concat(source.Notes, notes)}
	coded := make([]prep.Variable, len(m.inputs))
	for i, input := range m.inputs {
		raw, err := prep.Match(source.Table, m.file.Inputs[i].Name, input.Kind)
		if err != nil {
			return p, err
		}
		raw.Name = cmp.Or(m.file.Inputs[i].Name, raw.Name)
		p.Inputs, coded[i] = append(p.Inputs, Variable(raw)), input.Recode(raw)
	}
	p.Notes = append(p.Notes, prep.NotesOnAll(source.Table, each(p.Inputs, func(v Variable) int { return v.Column }))...)

	var complete []int
	for row := range source.Rows() {
		p.Outside[row] = slices.ContainsFunc(coded, func(v prep.Variable) bool { return v.Values[row] < v.Min || v.Values[row] > v.Max })
		if !slices.ContainsFunc(coded, func(v prep.Variable) bool { return math.IsNaN(v.Values[row]) }) {
			complete = append(complete, row)
		}
	}
	p.Mean = slices.Repeat([]float64{math.NaN()}, source.Rows())
	p.SD = slices.Clone(p.Mean)
	if len(complete) > 0 {
		inputs := make([][]float64, len(coded))
		for i, input := range coded {
			inputs[i] = prep.Pick(input.Values, complete)
		}
		mean, sd, err := m.predictRows(ctx, inputs)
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
		if half[i] = Z95 * cmp.Or(m.file.Stretch, 1) * math.Hypot(sd, m.predictor.NoiseSD); p.Outside[i] {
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
		p.Notes = append(p.Notes, prep.Warning("%s outside the range that the model was fitted on", english.Plural(outside, "row lies", "rows lie"))...)
	}
	if m.predictor.Posterior == nil {
		p.Notes = append(p.Notes, datasets.Note{Text: "this model has no sd, so there are no intervals"})
	}
	if response.Log {
		p.Notes = append(p.Notes, datasets.Note{Text: "the predictions are of " + prep.LogName(response.Name)})
	}
}
