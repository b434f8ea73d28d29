package saved

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/dustin/go-humanize/english"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/model/data"
	"regpath/solver"
)

// This file tells the rows that are unlike those that the model was fitted on.

// outsideBox marks the rows with an input beyond its range in the training rows, given the inputs as the model takes them.
// An idle input has no say.
func (m *Model) outsideBox(coded []data.Variable) []bool {
	marks, idle := make([]bool, len(coded[0].Values)), m.idleInputs()
	for i, v := range coded {
		for row, value := range v.Values {
			marks[row] = marks[row] || !idle[i] && (value < v.Min || value > v.Max)
		}
	}
	return marks
}

// idleInputs marks the numbers and dates over whose whole range the kernel hardly changes.
func (m *Model) idleInputs() []bool {
	idle := make([]bool, len(m.inputs))
	if m.file.Support == nil {
		return idle
	}
	for j, f := range m.design.Features {
		if v := m.inputs[f.Input]; !f.Indicator() {
			span := (f.Warp.At(v.Max) - f.Warp.At(v.Min)) / f.Unit
			idle[f.Input] = math.Abs(span*m.file.Support.Scales[j]) < 1
		}
	}
	return idle
}

// A fileSupport is a union of balls that covers the training rows. They lie about the model's centres and about Rows,
// and have one Radius in the coordinates times Scales.
type fileSupport struct {
	Scales []float64   `json:"scales"`
	Radius float64     `json:"radius"`
	Rows   [][]float64 `json:"rows,omitempty"`
	// RowsOnly is whether the centres are a lasso's coefficients, and have no balls.
	RowsOnly bool `json:"rows_only,omitempty"`
}

// among returns those of a model's centres that are training rows.
func (s *fileSupport) among(centres [][]float64) [][]float64 {
	if s != nil && s.RowsOnly {
		return nil
	}
	return centres
}

// farTest returns the test of whether a point lies outside the support. An earlier version of the file has none.
func (m *Model) farTest() func(point []float64) bool {
	s := m.file.Support
	if s == nil {
		return func([]float64) bool { return false }
	}
	known := newNeighbours(s.Scales, slices.Concat(s.among(m.file.Centres), s.Rows))
	return func(point []float64) bool { return !known.within(point, s.Radius) }
}

func (m *Model) checkSupport() error {
	s := m.file.Support
	misfits := func(row []float64) bool { return len(row) != len(m.design.Features) }
	if s != nil && (misfits(s.Scales) || slices.ContainsFunc(s.Rows, misfits)) {
		return errors.New("its support does not fit its inputs")
	}
	return nil
}

// supportOf covers the training rows x. Where the centres are only some of them, a sample sets the spacing and fills in.
// Where they are a lasso's coefficients, only the columns that it uses count.
func supportOf(ctx context.Context, x *mat.Dense, k solver.Kernel, centres [][]float64, lasso bool) (*fileSupport, error) {
	const (
		mostSampled, leastSampled = 4000, 500 // rows
		sampledCells              = 100_000   // which bound the file's growth
		leastRadius               = 0.5       // within this the kernel hardly changes, however close the rows are
		thinning                  = 2         // a sampled row within so many times less than the radius of another adds little
	)
	rows, width := x.Dims()
	size := max(len(centres), min(mostSampled, max(leastSampled, sampledCells/width)))
	var sample [][]float64
	for _, row := range data.Spread(rows, size) {
		sample = append(sample, x.RawRowView(row))
	}
	s := &fileSupport{Scales: kernelScales(k, x), RowsOnly: lasso}
	for j := range s.Scales {
		if lasso && !slices.ContainsFunc(centres, func(coefficients []float64) bool { return coefficients[j] != 0 }) {
			s.Scales[j] = 0
		}
	}
	s.Radius = max(leastRadius, spacing(s.Scales, sample))

	known := newNeighbours(s.Scales, s.among(centres))
	cover := func(point []float64, radius float64) {
		if !known.within(point, radius) {
			known.add(point)
			s.Rows = append(s.Rows, point)
		}
	}
	for _, point := range sample {
		cover(point, s.Radius/thinning)
	}
	for row := 0; row < rows && ctx.Err() == nil; row++ {
		cover(x.RawRowView(row), 0.99*s.Radius) // with room for rounding
	}
	return s, ctx.Err()
}

// spacing returns a distance within which nearly every new point that is drawn like some others has one of them:
// 1.5 times the 98th percentile of the distances from each to the nearest that is not its copy.
func spacing(scales []float64, points [][]float64) float64 {
	const queries, margin, share = 1000, 1.5, 0.98
	all := newNeighbours(scales, points)
	var distances []float64
	for _, i := range data.Spread(len(points), queries) {
		if d := all.nearestOther(points[i]); !math.IsInf(d, 1) {
			distances = append(distances, d)
		}
	}
	if distances == nil {
		return 0
	}
	slices.Sort(distances)
	return margin * stat.Quantile(share, stat.Empirical, distances, nil)
}

// kernelScales returns, for each coordinate, 1 over the step along it that moves a point by one fixed distance in the kernel's
// feature space, or 0 if no step does. The square of that distance is a tenth of the greatest that a step of one deviation gives.
func kernelScales(k solver.Kernel, x *mat.Dense) []float64 {
	const share, doublings, bisections = 0.1, 20, 10
	_, width := x.Dims()
	mean, deviation := make([]float64, width), make([]float64, width)
	for j := range width {
		mean[j], deviation[j] = stat.PopMeanStdDev(mat.Col(nil, j, x), nil)
	}
	pair := mat.NewDense(2, width, slices.Concat(mean, mean))
	squaredMove := func(j int, step float64) float64 {
		pair.Set(1, j, mean[j]+step)
		defer pair.Set(1, j, mean[j])
		g, err := solver.Gram(k, pair, pair)
		if err != nil { // the step left the kernel's domain
			return 0
		}
		return g.At(0, 0) + g.At(1, 1) - 2*g.At(0, 1)
	}
	level := 0.0
	for j := range width {
		level = max(level, share*squaredMove(j, deviation[j]))
	}
	scales := make([]float64, width)
	for j := range scales {
		step, longest := math.Ldexp(deviation[j], -doublings), math.Ldexp(deviation[j], doublings)
		for step < longest && !(squaredMove(j, step) > level) {
			step *= 2
		}
		if step >= longest || !(level > 0) {
			continue
		}
		short := step / 2
		for range bisections {
			if middle := (short + step) / 2; squaredMove(j, middle) > level {
				step = middle
			} else {
				short = middle
			}
		}
		scales[j] = 1 / step
	}
	return scales
}

// markNewGaps marks the rows with a gap or a wild value in an input whose gaps the model has not learned from, and says so.
func (p *Predictions) markNewGaps(raw, coded []data.Variable) {
	for i, v := range coded {
		rows := 0
		for row, value := range v.Values {
			filled := v.IsGap(value) || v.Gaps.Filled && math.IsNaN(raw[i].Values[row])
			if isWild := filled && !math.IsNaN(raw[i].Values[row]); isWild || filled && !v.KnowsGaps() {
				p.Outside[row] = true
				rows++
			}
		}
		if rows > 0 {
			p.Notes = append(p.Notes, data.Warning("%s: filled %s with a missing value or an outlier unlike the training rows', so the interval there is too narrow",
				raw[i].Name, english.Plural(rows, "row", ""))...)
		}
	}
}
