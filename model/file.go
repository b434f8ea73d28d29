package model

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// A model file is JSON of this shape, which docs/model-file.md describes.
// What a version has written must always be read. Every key must be there, unless it is omitted when empty.
const (
	fileFormat  = "regpath-model"
	fileVersion = 2
)

type fileHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type file struct {
	fileHeader
	Settings   []string `json:"settings"`
	DataSHA256 string   `json:"data_sha256"`
	Warnings   []string `json:"warnings"`
	Report     Report   `json:"report"`

	Derived      []fileDerived `json:"derived,omitempty"`
	Inputs       []fileColumn  `json:"inputs"`
	Response     fileColumn    `json:"response"`
	Standardized bool          `json:"standardized"`
	Kernel       string        `json:"kernel"`
	Width        float64       `json:"width"`
	// Threshold is the prediction that parts two classes, if there are two.
	Threshold *float64 `json:"threshold"`
	// Stretch, unless it is 0, multiplies the width of the interval for a new point.
	Stretch float64 `json:"stretch,omitempty"`
	// Link says what the sum stands for, unless it is the response. Dispersion goes with a log rate.
	Link       string  `json:"link,omitempty"`
	Dispersion float64 `json:"dispersion,omitempty"`
	// Noise is the estimated noise along the inputs, if there is one.
	Noise *fileNoise `json:"noise,omitempty"`
	// Classes holds the sums of all but the first of three or more classes, over the same centres.
	Classes []fileSum `json:"classes,omitempty"`

	Checksum  string         `json:"checksum"`
	Intercept float64        `json:"intercept"`
	Weights   []float64      `json:"weights"`
	Centres   [][]float64    `json:"centres"`
	Posterior *filePosterior `json:"posterior"`
}

// A fileColumn is a column, and how it becomes one or more of the kernel's coordinates.
type fileColumn struct {
	// Name is empty for the row number.
	Name   string   `json:"name"`
	Type   string   `json:"type"`
	Log    bool     `json:"log"`
	Levels []string `json:"levels,omitempty"`
	Min    float64  `json:"min"`
	Max    float64  `json:"max"`
	// Centre and Unit have an entry for each level of text, and otherwise one.
	Centre []float64 `json:"centre,omitempty"`
	Unit   []float64 `json:"unit,omitempty"`
	// Knee is as for --warps.
	Knee float64 `json:"knee,omitempty"`
}

type fileSum struct {
	Intercept float64   `json:"intercept"`
	Weights   []float64 `json:"weights"`
}

// A fileNoise is a [data.Noise].
type fileNoise struct {
	Scales    []float64   `json:"scales"`
	Centres   [][]float64 `json:"centres,omitempty"`
	Weights   []float64   `json:"weights,omitempty"`
	Intercept float64     `json:"intercept"`
	Least     float64     `json:"least"`
	Most      float64     `json:"most"`
	Width     float64     `json:"width"`
}

type filePosterior struct {
	NoiseSD       float64   `json:"noise_sd"`
	Ridge         float64   `json:"ridge"`
	FreeIntercept bool      `json:"free_intercept"`
	Leftover      float64   `json:"leftover"`
	Design        []float64 `json:"design"`
	Response      []float64 `json:"response,omitempty"`
	Weights       []float64 `json:"weights,omitempty"`
}

// numbersSum is the SHA-256 of a text and of the numbers that predictions are made from.
func (f *file) numbersSum(text string) string {
	lists := append([][]float64{{f.Width, f.Intercept}, f.Weights}, f.Centres...)
	for _, input := range f.Inputs {
		lists = append(lists, input.Centre, input.Unit)
	}
	if p := f.Posterior; p != nil {
		lists = append(lists, []float64{p.NoiseSD, p.Ridge, p.Leftover}, p.Design, p.Response, p.Weights)
	}
	return hexDigest(data.Hash(text, lists...))
}

// checksum covers all of the file, however its JSON is laid out. That of version 1 covers only the kernel and its numbers.
// fields holds the file's own text, since a later version of [Report] would spell it otherwise.
func (f *file) checksum(fields map[string]json.RawMessage) (string, error) {
	if f.Version == 1 {
		return f.numbersSum(f.Kernel), nil
	}
	rest := map[string]any{"sizes": []int{len(f.Weights), len(f.Centres)}, "free_intercept": f.Posterior != nil && f.Posterior.FreeIntercept}
	for name, text := range fields {
		if slices.Contains([]string{"checksum", "weights", "centres", "posterior"}, name) {
			continue
		}
		var value any
		if err := json.Unmarshal(text, &value); err != nil {
			return "", err
		}
		rest[name] = value
	}
	canonical, err := json.Marshal(rest)
	return f.numbersSum(string(canonical)), err
}

// sealed returns the file's text, with its checksum.
func (f *file) sealed() ([]byte, error) {
	light := *f
	light.Weights, light.Centres, light.Posterior = nil, nil, nil
	var fields map[string]json.RawMessage
	text, err := json.Marshal(light)
	if err = cmp.Or(err, json.Unmarshal(text, &fields)); err != nil {
		return nil, err
	}
	if f.Checksum, err = f.checksum(fields); err != nil {
		return nil, err
	}
	return json.Marshal(f)
}

func hexDigest(sum data.Digest) string { return hex.EncodeToString(sum[:]) }

// Save writes the model file, and returns what should be said of it: that its
// centres are training rows, and where it falls short of the fit.
func (f *Fitted) Save(ctx context.Context, w io.Writer) ([]datasets.Note, error) {
	if f.path.Data.Spec.Matrix && !f.path.Method.Spectral() {
		return nil, errors.New("a precomputed kernel can be saved only with the square loss and every row as a unit")
	}
	predictor, err := f.path.Predictor(ctx, f.fit)
	if err != nil {
		return nil, err
	}
	notes, err := f.shortfalls(ctx, predictor)
	if err != nil {
		return nil, err
	}
	content := f.newFile(predictor, slices.Concat(f.Notes, notes))
	for k := 1; k < len(f.fit.Classes); k++ {
		e, err := f.fit.Classes[k].Expansion(ctx)
		if err != nil {
			return nil, err
		}
		content.Classes = append(content.Classes, fileSum{e.Intercept, append([]float64{}, e.Weights...)})
	}
	text, err := content.sealed()
	if err != nil {
		return nil, fmt.Errorf("this fit cannot be saved: %w", err)
	}
	return append(notes, datasets.Note{Text: "the model's centres are training rows, so share it as you would the data"}), writeByField(w, text)
}

// shortfalls tries a predictor on some of the training rows.
func (f *Fitted) shortfalls(ctx context.Context, p *solver.Predictor) (notes []datasets.Note, err error) {
	if f.path.Recursion != nil { // which predicts as it fitted
		return nil, nil
	}
	rows, sample := f.path.Data.Sample()
	mean, err := p.Expansion.Predict(ctx, sample.Design.X)
	if err != nil {
		return nil, err
	}
	fitted := data.Pick(f.Rows.Fitted, rows)
	switch {
	case f.fit.Classes != nil:
		fitted = f.fit.Classes[0].RowsAt(rows).Fitted
	case f.fit.Smooth != nil:
		fitted = data.Pick(f.fit.Smooth.G, rows)
	}
	if gap := floats.Distance(mean, fitted, math.Inf(1)); gap > 1e-6*math.Sqrt(f.Data.Response.Variance)+1e-12*math.Abs(mean[0]) {
		notes = data.Warning("at so small a γ the saved weights lose digits: predictions are off the fit by up to %.2g", gap)
	}
	if p.Posterior == nil && !math.IsNaN(f.Rows.SD[0]) {
		notes = slices.Concat(notes, data.Warning("the model will predict no sd or interval: that needs Tikhonov's filter, a γ above 0, and a kernel that is not precomputed"))
	}
	if q := p.Posterior; q != nil && q.Ridge > 1.5*float64(f.Data.Rows())*f.fit.Gamma {
		notes = append(notes, data.Note("the saved sd is that of γ = %.2g, the least that it can be worked out for; far from the data it is too small", q.Ridge/float64(f.Data.Rows()))...)
	}
	return notes, nil
}

func (f *Fitted) newFile(p *solver.Predictor, notes []datasets.Note) *file {
	d, s := f.path.Data, f.settings
	s.Display = Display{}
	content := &file{
		fileHeader: fileHeader{fileFormat, fileVersion}, Settings: s.Args(), Warnings: []string{}, Report: f.Report,
		Response: columnOf(d, d.Response), Standardized: d.Design.Standardized, Kernel: s.Kernel.String(),
		Intercept: p.Intercept, Weights: append([]float64{}, p.Weights...), Centres: [][]float64{},
	}
	content.Derived, content.Link, content.Noise = f.Data.derivedInputs(), f.fit.Link().String(), (*fileNoise)(d.Noise)
	if f.fit.Link() == fit.LogRate {
		content.Dispersion = f.fit.Smooth.Dispersion
	}
	for _, input := range d.Inputs {
		content.Inputs = append(content.Inputs, columnOf(d, input))
	}
	content.DataSHA256 = hexDigest(data.Hash("", append(d.Columns(), d.Response.Values)...))
	for _, feature := range d.Design.Features {
		input := &content.Inputs[feature.Input]
		input.Centre, input.Unit = append(input.Centre, feature.Centre), append(input.Unit, feature.Unit)
		if input.Knee = feature.Warp.Knee; input.Knee > 0 && feature.Warp.Origin != input.Min {
			input.Knee = -input.Knee
		}
	}
	for _, note := range notes {
		if note.Warning {
			content.Warnings = append(content.Warnings, note.Text)
		}
	}
	if stretch := f.stretch(); stretch != 1 {
		content.Stretch = stretch
	}
	if s.Kernel.HasWidth() {
		content.Width = float64(f.Report.Width)
	}
	if f.path.Method.Classifies {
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
	if v.Column != NoColumn {
		c.Name = d.Table.Columns[v.Column].Name
	}
	return c
}

func (c fileColumn) kind() (datasets.Kind, error) {
	for _, kind := range []datasets.Kind{datasets.Number, datasets.Time, datasets.Text} {
		if kind.String() == c.Type {
			return kind, nil
		}
	}
	return 0, fmt.Errorf("a column has the type %q", c.Type)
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
