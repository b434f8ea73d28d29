package saved

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// Write writes the model file, and returns what should be said of it: that its
// centres are training rows, and where it falls short of the fit.
func Write(ctx context.Context, w io.Writer, f *model.Fitted) ([]datasets.Note, error) {
	if f.Kernel.Precomputed() && !f.Method.Spectral() {
		return nil, errors.New("a precomputed kernel can be saved only with the square loss and every row as a unit")
	}
	predictors, err := f.Fit.Predictors(ctx)
	if err != nil {
		return nil, err
	}
	notes, err := shortfalls(ctx, f, predictors[0])
	if err != nil {
		return nil, err
	}
	content := newFile(f, predictors[0], slices.Concat(f.Notes, notes))
	if content.Stretch, err = f.Stretch(ctx); err != nil {
		return nil, err
	}
	if content.Operator, err = operatorOf(ctx, f); err != nil {
		return nil, err
	}
	if !f.Data.Spec.Matrix && f.Data.Forward == nil {
		if content.Support, err = supportOf(ctx, f.Data.Design.X, predictors[0].Kernel, content.Centres, f.Method.Selects()); err != nil {
			return nil, err
		}
	}
	for _, e := range predictors[1:] {
		content.Classes = append(content.Classes, fileSum{e.Intercept, append([]float64{}, e.Weights...)})
	}
	text, err := content.sealed()
	if err != nil {
		return nil, fmt.Errorf("this fit cannot be saved: %w", err)
	}
	holds := "the model file contains your training rows"
	if f.Method.Selects() {
		holds = "the model file contains training rows, to tell new ones that are unlike them"
	}
	return append(notes, datasets.Note{Text: holds + ", so share it as you would the data"}), writeByField(w, text)
}

// shortfalls tries a predictor on some of the training rows.
func shortfalls(ctx context.Context, f *model.Fitted, p *solver.Predictor) (notes []datasets.Note, err error) {
	if f.Traits.Cost == fit.OnePass { // which predicts as it fitted
		return nil, nil
	}
	rows, sample := f.Data.Sample()
	mean, err := p.Expansion.Predict(ctx, sample.Design.X)
	if err != nil {
		return nil, err
	}
	fitted := data.Pick(f.Details().Sums, rows)
	if gap := floats.Distance(mean, fitted, math.Inf(1)); f.Data.Forward == nil && gap > 1e-6*math.Sqrt(f.Data.Response.Variance)+1e-12*math.Abs(mean[0]) {
		notes = data.Warning("at so small a γ the saved weights lose digits: predictions are off the fit by up to %.2g", gap)
	}
	if p.Posterior == nil && !math.IsNaN(f.Details().SD[0]) {
		notes = slices.Concat(notes, data.Warning("the model will predict no sd or interval: that needs Tikhonov's filter, a γ above 0, and a kernel that is not precomputed"))
	}
	if q := p.Posterior; q != nil && q.Ridge > 1.5*float64(f.Data.Rows())*f.Gamma {
		notes = append(notes, data.Note("the saved sd is that of γ = %.2g, the least that it can be worked out for; far from the data it is too small", q.Ridge/float64(f.Data.Rows()))...)
	}
	return notes, nil
}

func newFile(f *model.Fitted, p *solver.Predictor, notes []datasets.Note) *file {
	d, s := f.Data, f.Settings
	s.Display = model.Display{}
	content := &file{
		fileHeader: fileHeader{model.FileFormat, fileVersion}, Settings: s.Args(), Warnings: []string{}, Report: f.Report,
		Response: columnOf(d, d.Response), Standardized: d.Design.Standardized, Kernel: s.Kernel.String(),
		Intercept: p.Intercept, Weights: append([]float64{}, p.Weights...), Centres: [][]float64{},
	}
	content.Columns = conventionsOf(d)
	content.Derived, content.DerivedResponse = derivedAmong(d.Table, inputColumns(d)), derivedAmong(d.Table, responseColumns(d))
	content.Link, content.Noise = f.Link.String(), (*fileNoise)(d.Noise)
	content.Dispersion = f.Dispersion
	for _, input := range d.Inputs {
		if d.Spec.FillGaps || s.Learned() && s.Gaps != model.DropGaps {
			input = input.Filling()
		}
		content.Inputs = append(content.Inputs, columnOf(d, input))
	}
	if c := f.Details().Calibration; c.Scale != data.AsItIs {
		content.Calibration = &fileCalibration{c.Scale.String(), c.Slope, c.Offsets}
	}
	if column, err := d.Table.Find(s.Exposure); s.Exposure != "" && err == nil {
		content.Exposure = d.Table.Columns[column].Name
	}
	content.DataSHA256 = hexDigest(data.Hash("", append(d.Columns(), d.Response.Values)...))
	for _, feature := range d.Design.Features {
		input := &content.Inputs[feature.Input]
		input.Centre, input.Unit = append(input.Centre, feature.Centre), append(input.Unit, feature.Unit)
		input.Knee = feature.Warp.Knee
		if input.Knee > 0 && feature.Warp.Origin != input.Min {
			input.Knee = -input.Knee
		}
	}
	for _, note := range notes {
		if note.Warning {
			content.Warnings = append(content.Warnings, note.Text)
		}
	}
	if s.Kernel.HasWidth() {
		content.Width = float64(f.Report.Width)
	}
	if f.Method.Classifies {
		content.Threshold = new(0.0)
	} else if d.Response.TwoValued {
		content.Threshold = new(d.Response.Threshold())
	}
	for i := range p.Weights {
		content.Centres = append(content.Centres, p.Centres.RawRowView(i))
	}
	if q := p.Posterior; q != nil && !math.IsNaN(p.NoiseSD) {
		content.Posterior = &filePosterior{p.NoiseSD, q.Ridge, q.FreeIntercept, q.Leftover, append([]float64{}, q.Design...), q.Response, q.Weights}
	}
	return content
}

func columnOf(d *data.Data, v data.Variable) fileColumn {
	c := fileColumn{Type: v.Kind.String(), Log: v.Logged, Levels: v.Levels, Min: v.Min, Max: v.Max}
	if !v.Zone.IsZero() {
		c.Zone = v.Zone.String()
	}
	if v.Gaps.Filled {
		c.Gaps = (*fileGaps)(&v.Gaps)
	}
	if v.Column != data.NoColumn {
		c.Name = d.Table.Columns[v.Column].Name
	}
	return c
}

// writeByField writes a JSON object with each of its fields on one line, in order.
// Full indentation would spend a line on each of millions of numbers.
func writeByField(w io.Writer, object []byte) error {
	out, decoder := bufio.NewWriter(w), json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for lead := "{"; decoder.More(); lead = "," {
		var value json.RawMessage
		name, err := decoder.Token()
		if err = cmp.Or(err, decoder.Decode(&value)); err != nil {
			return err
		}
		_, _ = fmt.Fprintf(out, "%s\n  %q: %s", lead, name, value) // the buffer keeps an error for Flush
	}
	_, _ = out.WriteString("\n}\n")
	return out.Flush()
}
