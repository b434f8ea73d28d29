package saved

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
)

// Predictions has an entry for every row of a table, in order. A row that gets no prediction has NaN.
type Predictions struct {
	// Inputs are the table's own columns, gaps included.
	Inputs []data.Variable
	// Mean and SD are those of the fit. Lower and Upper bound a new point with 95% probability, or else a probability.
	Mean, SD, Lower, Upper []float64
	// Outside marks rows with an input beyond the training rows' range, with text that they did not have, or far from all of them.
	Outside []bool
	// Class holds the predicted class, or is nil. Of three or more, Classes names them all and Scores holds each one's fit or probability; Mean is then the winner's.
	Class   []string
	Classes []string
	Scores  [][]float64
	// Score is the error of the predictions, or nil if the table lacks the response.
	Score *Score
	Notes []datasets.Note

	exposures []float64
}

// Predict applies the model to a table whose columns have the names of its inputs, or of those that they are derived from.
func (m *Model) Predict(ctx context.Context, source *data.Source) (Predictions, error) {
	given := source.Table
	source, notes, err := m.prepare(ctx, *source)
	if err != nil {
		return Predictions{}, err
	}
	raw, coded, onInputs, err := m.match(source.Table)
	if err != nil {
		return Predictions{}, err
	}
	p := Predictions{Inputs: asGiven(raw, given), Outside: m.outsideBox(coded), Notes: slices.Concat(source.Notes, notes, onInputs)}
	if p.exposures, err = m.exposures(source.Table); err != nil {
		return p, err
	}

	p.markNewGaps(raw, coded)
	var complete []int
	for row := range source.Rows() {
		lacks := func(v data.Variable) bool { return math.IsNaN(v.Values[row]) }
		hasSome := slices.ContainsFunc(raw, func(v data.Variable) bool { return !lacks(v) }) || len(coded) == 1 && coded[0].KnowsGaps()
		if hasSome && !slices.ContainsFunc(coded, lacks) && p.exposures[row] > 0 {
			complete = append(complete, row)
		}
	}
	blank := func() []float64 { return slices.Repeat([]float64{math.NaN()}, source.Rows()) }
	p.Mean, p.SD, p.Lower, p.Upper = blank(), blank(), blank(), blank()
	if m.file.Classes != nil {
		p.Classes = m.file.Response.Levels
	}
	for range p.Classes {
		p.Scores = append(p.Scores, blank())
	}
	if m.file.Threshold != nil || p.Classes != nil {
		p.Class = make([]string, source.Rows())
	}
	if len(complete) > 0 {
		rest, values := complete, make([][]float64, len(coded))
		isFar := m.farTest()
		for i, v := range coded {
			values[i] = data.Pick(v.Values, complete)
		}
		for x := range m.design.Batches(values) {
			rows, _ := x.Dims()
			if err := m.fill(ctx, &p, x, rest[:rows]); err != nil {
				return p, err
			}
			for k, row := range rest[:rows] {
				p.Outside[row] = p.Outside[row] || isFar(x.RawRowView(k))
			}
			rest = rest[rows:]
		}
	}
	m.addNotes(&p, source.Rows()-len(complete))
	m.addScore(ctx, &p, source)
	return p, ctx.Err()
}

// prepare returns a source in the model's spelling, on its clocks and with the columns that it derives, and notes on those.
func (m *Model) prepare(ctx context.Context, source data.Source) (_ *data.Source, _ []datasets.Note, err error) {
	if source.Table, err = m.onClocks(source.Respell(m.conventions())); err != nil {
		return nil, nil, err
	}
	return derive(ctx, &source, m.file.Derived)
}

// fill predicts some of a table's rows, which x holds as the kernel sees them.
func (m *Model) fill(ctx context.Context, p *Predictions, x *mat.Dense, rows []int) error {
	sums, sd, err := m.sums(ctx, x)
	if err != nil {
		return err
	}
	if p.Classes != nil {
		return m.fillClasses(ctx, p, x, rows, sums)
	}
	noise, err := (*data.Noise)(m.file.Noise).At(ctx, x)
	if err != nil {
		return err
	}
	stretch := cmp.Or(m.file.Stretch, 1)
	c := m.calibration
	floats.Scale(stretch*cmp.Or(m.file.Dispersion, m.predictor.NoiseSD), noise)
	if c.Scale == data.Probability {
		clear(noise)
	}
	for k, row := range rows {
		g := sums[k] + math.Log(p.exposures[row])
		lower, upper := m.link.Interval(g, stretch*sd[k], noise[k])
		p.Mean[row], p.SD[row] = c.Mean(m.link.Mean(g)), sd[k]*m.link.Slope(g)*c.Derivative(g)
		p.Lower[row], p.Upper[row] = c.Quantile(lower), c.Quantile(upper)
		switch {
		case p.Class == nil || math.IsNaN(g):
		case c.Scale == data.Probability:
			p.Class[row] = m.className(p.Mean[row] > 0.5)
		default:
			p.Class[row] = m.className(g > *m.file.Threshold)
		}
	}
	return nil
}

func (m *Model) fillClasses(ctx context.Context, p *Predictions, x *mat.Dense, rows []int, first []float64) error {
	scores := [][]float64{first}
	for _, class := range m.file.Classes {
		e := m.predictor.Expansion
		e.Intercept, e.Weights = class.Intercept, class.Weights
		sums, err := e.Predict(ctx, x)
		if err != nil {
			return err
		}
		scores = append(scores, sums)
	}
	if m.calibration.Scale == data.Probability {
		scores = m.calibration.Probabilities(scores)
	}
	for k, winner := range fit.Winners(scores) {
		for class := range scores {
			p.Scores[class][rows[k]] = scores[class][k]
		}
		if !math.IsNaN(winner) {
			p.Class[rows[k]], p.Mean[rows[k]] = p.Classes[int(winner)], scores[int(winner)][k]
		}
	}
	return nil
}

func (m *Model) addNotes(p *Predictions, blank int) {
	response, outside := m.file.Response, 0
	for _, beyond := range p.Outside {
		if beyond {
			outside++
		}
	}
	if m.givesProbabilities() && p.Classes == nil {
		p.Notes = append(p.Notes, data.Note("the predictions are the probability that %s is %s", response.Name, m.className(true))...)
	}
	if slices.Contains(p.Upper, math.Inf(1)) && m.link == fit.LogRate {
		p.Notes = append(p.Notes, data.Warning("far from the data the rate, or its interval, is too large for a number")...)
	}
	if m.weighted() {
		p.Notes = append(p.Notes, data.Note("the intervals are for a new row of the mean weight")...)
	}
	if blank > 0 {
		p.Notes = append(p.Notes, datasets.Note{Text: "left " + english.Plural(blank, "row", "") + " blank for " + m.whyBlank()})
	}
	if outside > 0 {
		p.Notes = append(p.Notes, data.Warning("%s outside the range that the model was fitted on, or far from its rows", english.Plural(outside, "row lies", "rows lie"))...)
	}
	if m.predictor.Posterior == nil && p.Classes == nil {
		p.Notes = append(p.Notes, datasets.Note{Text: "this model has no sd, so there are no intervals"})
	}
	if response.Log {
		p.Notes = append(p.Notes, datasets.Note{Text: "the predictions are of " + data.LogName(response.Name)})
	}
}

// weighted reports whether the model's rows had weights of their own, which new rows lack.
func (m *Model) weighted() bool {
	s := m.settings()
	return m.link == fit.Direct && m.file.Classes == nil && m.file.Noise == nil && s.Weights+s.Sigma != ""
}

// className returns that of the higher of two classes, or of the lower.
func (m *Model) className(higher bool) string {
	y := data.Variable{Levels: m.file.Response.Levels, Min: m.file.Response.Min, Max: m.file.Response.Max}
	if higher {
		return y.ClassOf(y.Max)
	}
	return y.ClassOf(y.Min)
}

func (m *Model) whyBlank() string {
	why := "a missing input"
	if m.inputs[0].Gaps.Filled {
		why = "having no input at all"
	}
	if m.file.Exposure != "" {
		why += ", or no " + m.file.Exposure + " above 0"
	}
	return why
}
