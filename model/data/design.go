package data

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/solver"
)

// maxLevels is the most values that a text input may take.
const maxLevels = 200

// A Design is the matrix that the kernel sees, and how the inputs become its columns.
type Design struct {
	Standardized bool
	Features     []Feature
	X            *mat.Dense
	// Radius is the root mean square distance of the rows from their centre.
	Radius float64
}

// A Feature is one column of a design: an input, or the indicator of one level
// of a text input or of the gaps in a number, warped, less Centre and over Unit.
type Feature struct {
	Input int
	// Level is NaN unless the feature is an indicator.
	Level        float64
	Gaps         bool
	Warp         Warp
	Centre, Unit float64
}

// Indicator reports whether the feature stands for one value of its input.
func (f Feature) Indicator() bool { return !math.IsNaN(f.Level) }

// raw returns the feature before it is scaled, given its input's values. They may be those very values, or else lie in room.
func (f Feature) raw(values []float64, room *[]float64) []float64 {
	if !f.Indicator() && f.Warp.Knee == 0 {
		return values
	}
	raw := slices.Grow((*room)[:0], len(values))[:len(values)]
	for i, value := range values {
		switch {
		case !f.Indicator():
			raw[i] = f.Warp.At(value)
		case value == f.Level:
			raw[i] = 1
		default:
			raw[i] = 0
		}
	}
	*room = raw
	return raw
}

// FeatureLevels returns the level of each of an input's features.
func (v Variable) FeatureLevels() []float64 {
	switch {
	case v.Gaps.Marked:
		return []float64{math.NaN(), v.Gaps.Fill}
	case v.Kind != datasets.Text:
		return []float64{math.NaN()}
	}
	levels := make([]float64, len(v.Levels))
	for code := range levels {
		levels[code] = float64(code)
	}
	return levels
}

// design lays the features out and fills the matrix.
func (d *Data) design() (Design, error) {
	design := Design{Standardized: !d.Spec.Unscaled}
	warps, err := d.warps()
	if err != nil {
		return design, err
	}
	widths, gapWidths, err := d.Widths()
	if err != nil {
		return design, err
	}
	var room []float64
	for i, input := range d.Inputs {
		if len(input.Levels) > maxLevels {
			return design, fmt.Errorf("the text input %q has %d different values, and the limit is %d; leave it out of -x",
				input.Name, len(input.Levels), maxLevels)
		}
		for _, level := range input.FeatureLevels() {
			f, width := Feature{Input: i, Level: level, Gaps: input.IsGap(level), Warp: warps[i], Unit: 1}, widths[i]
			if f.Gaps {
				width = gapWidths[i]
			}
			mean, deviation := f.moments(input, &room)
			if input.Min == input.Max { // a column of a precomputed matrix
				deviation = 0
			} else if math.IsInf(input.Max-input.Min, 0) || !(deviation > 0) {
				return design, fmt.Errorf("the input %q spans a range that cannot be computed with; rescale it", input.Name)
			}
			if d.Spec.standardizes(f) {
				f.Centre, f.Unit = mean, deviation
			}
			f.Unit *= cmp.Or(width, 1)
			if width > 0 && !(deviation/f.Unit < 1e100 && f.Unit < 1e300) {
				return design, fmt.Errorf("--widths gives %q the width %g, which cannot be computed with", input.Name, width)
			}
			design.Features, design.Radius = append(design.Features, f), math.Hypot(design.Radius, deviation/f.Unit)
		}
	}
	design.X = design.Encode(d.Columns())
	return design, nil
}

// moments returns the mean and the deviation (dividing by m) of the feature.
// It sums shares of the range, which neither overflow nor lose digits to an offset.
func (f Feature) moments(v Variable, room *[]float64) (mean, deviation float64) {
	raw := f.raw(v.Values, room)
	origin, span := f.Warp.At(v.Min), f.Warp.At(v.Max)-f.Warp.At(v.Min)
	if f.Indicator() {
		origin, span = 0, 1
	}
	var sum, squares float64
	for _, value := range raw {
		sum += (value - origin) / span
	}
	m := float64(len(raw))
	share := sum / m
	for _, value := range raw {
		off := (value-origin)/span - share
		squares += off * off
	}
	return origin + span*share, span * math.Sqrt(squares/m)
}

// Encode returns the features of some rows, given the values of each input at them.
func (d Design) Encode(inputs [][]float64) *mat.Dense {
	rows, width := len(inputs[0]), len(d.Features)
	cells := make([]float64, rows*width)
	var room []float64
	for j, f := range d.Features {
		for i, value := range f.raw(inputs[f.Input], &room) {
			cells[i*width+j] = (value - f.Centre) / f.Unit
		}
	}
	return mat.NewDense(rows, width, cells)
}

// batchCells is the most features that [Design.Batches] encodes at once.
const batchCells = 1 << 22

// Batches is [Design.Encode] for a stretch of the rows at a time, in order.
func (d Design) Batches(inputs [][]float64) iter.Seq[*mat.Dense] {
	return func(yield func(*mat.Dense) bool) {
		rows, step, batch := len(inputs[0]), max(batchCells/len(d.Features), 1), make([][]float64, len(inputs))
		for first := 0; first < rows; first += step {
			for i, values := range inputs {
				batch[i] = values[first:min(first+step, rows)]
			}
			if !yield(d.Encode(batch)) {
				return
			}
		}
	}
}

// Describe tells a kernel what each column of the design is.
func (d Design) Describe(inputs []Variable) []solver.Input {
	described := make([]solver.Input, len(d.Features))
	for j, f := range d.Features {
		v := inputs[f.Input]
		v.Min, v.Max = f.Warp.At(v.Min), f.Warp.At(v.Max)
		if f.Indicator() {
			v.Min, v.Max = 0, 1
		}
		described[j] = solver.Input{
			Name: v.Name, Centre: f.Centre, Unit: f.Unit, Min: v.Min, Max: v.Max,
			Time: v.Kind == datasets.Time, Zone: v.Zone, Standardized: d.Standardized,
		}
	}
	return described
}

// Standardized returns the data with every feature at mean 0 and variance 1, whatever its spec says of scales, warps and widths.
func (d *Data) Standardized() *Data {
	other := *d
	other.Design = Design{Standardized: true, Radius: math.Sqrt(float64(len(d.Design.Features)))}
	var room []float64
	for _, f := range d.Design.Features {
		f.Warp = Warp{}
		mean, deviation := f.moments(d.Inputs[f.Input], &room)
		f.Centre, f.Unit = mean, cmp.Or(deviation, 1) // a sample may miss a rare value
		other.Design.Features = append(other.Design.Features, f)
	}
	other.Design.X, other.HeldOut = other.Design.Encode(d.Columns()), nil
	return other.sealed()
}

func (s Spec) standardizes(f Feature) bool {
	return !s.Unscaled && !f.Gaps && (!f.Indicator() || !s.BareText)
}
