package model

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
)

// maxLevels is the most values that a text input may take.
const maxLevels = 200

// A design is the matrix that the kernel sees.
type design struct {
	scale    Scale
	features []feature
	x        *mat.Dense
	// radius is the root mean square distance of the rows from their centre.
	radius float64
	// legend spells out the columns' names and units, which some kernels read.
	legend string
	// digest identifies all that and the response, wherever they came from.
	digest func() [sha256.Size]byte
}

// A feature is one column of a design: an input, or the indicator of one level
// of a text input, less centre and over unit.
type feature struct {
	input        int
	level        float64 // NaN unless the feature is an indicator
	centre, unit float64
}

func (f feature) raw(value float64) float64 {
	switch {
	case math.IsNaN(f.level):
		return value
	case value == f.level:
		return 1
	default:
		return 0
	}
}

// featureLevels returns the level of each of an input's features.
func (v Variable) featureLevels() []float64 {
	if v.Kind != datasets.Text {
		return []float64{math.NaN()}
	}
	levels := make([]float64, len(v.Levels))
	for code := range levels {
		levels[code] = float64(code)
	}
	return levels
}

func newDesign(inputs []Variable, response []float64, scale Scale) (design, error) {
	d := design{scale: scale}
	for i, input := range inputs {
		if len(input.Levels) > maxLevels {
			return d, fmt.Errorf("the text input %q has %d different values, and the limit is %d; leave it out of -x",
				input.Name, len(input.Levels), maxLevels)
		}
		for _, level := range input.featureLevels() {
			f := feature{input: i, level: level, unit: 1}
			mean, deviation := f.moments(input)
			if input.Min == input.Max { // a column of a precomputed matrix
				deviation = 0
			} else if math.IsInf(input.Max-input.Min, 0) || !(deviation > 0) {
				return d, fmt.Errorf("the input %q spans a range that cannot be computed with; rescale it", input.Name)
			}
			if scale == Standard {
				f.centre, f.unit = mean, deviation
			}
			d.features, d.radius = append(d.features, f), math.Hypot(d.radius, deviation/f.unit)
		}
	}
	if cells := float64(len(response)) * float64(len(d.features)); cells > 1<<29 {
		return d, fmt.Errorf("%d rows of %d inputs and indicators pass the limit of 4 GiB; name fewer in -x", len(response), len(d.features))
	}
	d = d.of(inputs)
	d.legend = fmt.Sprint(d.describe(inputs))
	d.digest = digestOf(d.legend, d.x, response)
	return d, nil
}

// moments returns the mean and the deviation (dividing by m) of the feature.
// It sums shares of the range, which neither overflow nor lose digits to an offset.
func (f feature) moments(v Variable) (mean, deviation float64) {
	origin, span := v.Min, v.Max-v.Min
	if v.Kind == datasets.Text {
		origin, span = 0, 1
	}
	var sum, squares float64
	for _, value := range v.Values {
		sum += (f.raw(value) - origin) / span
	}
	m := float64(len(v.Values))
	for _, value := range v.Values {
		off := (f.raw(value)-origin)/span - sum/m
		squares += off * off
	}
	return origin + span*(sum/m), span * math.Sqrt(squares/m)
}

// encode returns the features of some rows, given the values of each input at them.
func (d design) encode(rows int, values func(input int) []float64) *mat.Dense {
	width := len(d.features)
	cells := make([]float64, rows*width)
	for j, f := range d.features {
		for i, value := range values(f.input) {
			cells[i*width+j] = (f.raw(value) - f.centre) / f.unit
		}
	}
	return mat.NewDense(rows, width, cells)
}

// of returns the design of other rows of the same inputs.
func (d design) of(inputs []Variable) design {
	d.x, d.digest = d.encode(len(inputs[0].Values), func(input int) []float64 { return inputs[input].Values }), nil
	return d
}

func (d design) subset(rows []int, response []float64) design {
	x := mat.NewDense(len(rows), len(d.features), nil)
	for i, row := range rows {
		x.SetRow(i, d.x.RawRowView(row))
	}
	d.x, d.digest = x, digestOf(d.legend, x, response)
	return d
}

// centred returns a copy of the matrix with each column's mean taken off.
func (d design) centred() *mat.Dense {
	x := mat.DenseCopyOf(d.x)
	for j := range d.features {
		column := mat.Col(nil, j, x)
		floats.AddConst(-stat.Mean(column, nil), column)
		x.SetCol(j, column)
	}
	return x
}

// digestOf puts the hashing off until it is needed: a command that solves once never asks.
func digestOf(legend string, x *mat.Dense, y []float64) func() [sha256.Size]byte {
	return sync.OnceValue(func() [sha256.Size]byte {
		return digestFloats(legend, []float64{float64(len(y))}, y, x.RawMatrix().Data)
	})
}

// digestFloats returns the SHA-256 of a text and then of numbers, each as its eight bytes, the least first.
// Model files hold such digests, so this must never change.
func digestFloats(text string, lists ...[]float64) [sha256.Size]byte {
	hash, buffer := sha256.New(), make([]byte, 0, 1<<15)
	hash.Write([]byte(text))
	for _, values := range lists {
		for _, value := range values {
			if buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(value)); len(buffer) == cap(buffer) {
				hash.Write(buffer)
				buffer = buffer[:0]
			}
		}
	}
	hash.Write(buffer)
	return [sha256.Size]byte(hash.Sum(nil))
}
