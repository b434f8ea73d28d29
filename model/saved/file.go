package saved

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"regpath/datasets"
	"regpath/model"
	"regpath/model/data"
)

// A model file is JSON of this shape, which docs/model-file.md describes.
// What a version has written must always be read. Every key must be there, unless it is omitted when empty.
const fileVersion = 3

type fileHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type file struct {
	fileHeader
	Settings   []string     `json:"settings"`
	DataSHA256 string       `json:"data_sha256"`
	Warnings   []string     `json:"warnings"`
	Report     model.Report `json:"report"`

	// Columns says how the columns of the data that the model needs were read.
	Columns []datasets.Convention `json:"columns,omitempty"`
	// Derived holds the columns that the inputs need, and DerivedResponse any more that the response does.
	Derived         []fileDerived `json:"derived,omitempty"`
	DerivedResponse []fileDerived `json:"derived_response,omitempty"`

	Inputs       []fileColumn `json:"inputs"`
	Response     fileColumn   `json:"response"`
	Standardized bool         `json:"standardized"`
	Kernel       string       `json:"kernel"`
	Width        float64      `json:"width"`
	// Threshold is the prediction that parts two classes, if there are two.
	Threshold *float64 `json:"threshold"`
	// Stretch, unless it is 0, multiplies the width of the interval for a new point.
	Stretch float64 `json:"stretch,omitempty"`
	// Link says what the sum stands for, unless it is the response. Dispersion goes with a log rate.
	Link       string  `json:"link,omitempty"`
	Dispersion float64 `json:"dispersion,omitempty"`
	// Noise is the estimated noise along the inputs, if there is one.
	Noise *fileNoise `json:"noise,omitempty"`
	// Calibration takes the sums to predictions, unless they are those. Exposure names the column that a rate is multiplied by.
	Calibration *fileCalibration `json:"calibration,omitempty"`
	Exposure    string           `json:"exposure,omitempty"`
	// Classes holds the sums of all but the first of three or more classes, over the same centres.
	Classes []fileSum `json:"classes,omitempty"`
	// Support says where the training rows lie.
	Support *fileSupport `json:"support,omitempty"`
	// Operator is nil unless the model is of an inverse problem.
	Operator *fileOperator `json:"operator,omitempty"`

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
	// Zone spells the clock that times go by, unless they told none.
	Zone string `json:"zone,omitempty"`
	// Centre and Unit have an entry for each level of text, and otherwise one, and one more if gaps are marked.
	Centre []float64 `json:"centre,omitempty"`
	Unit   []float64 `json:"unit,omitempty"`
	// Knee is as for --warps.
	Knee float64 `json:"knee,omitempty"`
	// Gaps is nil if a row that lacks this input gets no prediction.
	Gaps *fileGaps `json:"gaps,omitempty"`
}

// A fileGaps is a [data.Gaps].
type fileGaps struct {
	Filled bool    `json:"filled"`
	Fill   float64 `json:"fill"`
	Marked bool    `json:"marked"`
	Least  float64 `json:"least"`
	Most   float64 `json:"most"`
}

// A fileCalibration is a [fit.Calibration].
type fileCalibration struct {
	Scale   string    `json:"scale"`
	Slope   float64   `json:"slope"`
	Offsets []float64 `json:"offsets,omitempty"`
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
// fields holds the file's own text, since a later version of the report would spell it otherwise.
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

func (c fileColumn) kind() (datasets.Kind, error) {
	for _, kind := range []datasets.Kind{datasets.Number, datasets.Time, datasets.Text} {
		if kind.String() == c.Type {
			return kind, nil
		}
	}
	return 0, fmt.Errorf("a column has the type %q", c.Type)
}
