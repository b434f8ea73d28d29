package analysis

import (
	"context"
	"slices"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// levelCurves holds what it takes to draw a curve for each level of the input that the rows are coloured by.
type levelCurves struct {
	// along holds the points of each level's curve. read gives a fit at all of them, level after level.
	along [][]float64
	read  fit.Reader
	noise []float64
}

// A LevelCurve is the fit at one level of a text input.
type LevelCurve struct {
	Along []float64
	fit.Values
	// Noise is as a viewport's.
	Noise []float64
}

// levels lays the curves out, unless the viewport is not along some other input. Unless the frame reaches past the data,
// each curve ends where its level's rows do.
func (t Framing) levels(ctx context.Context, v *Viewport) (_ *levelCurves, err error) {
	d := t.Path.Request().Data
	by, extent := d.By(), v.Extents[0]
	along := slices.IndexFunc(d.Inputs, func(input data.Variable) bool { return input.Column == extent.Input.Column })
	if by < 0 || along == by || d.Response.ManyClasses() {
		return nil, nil
	}
	curves, points := new(levelCurves), make([][]float64, len(d.Inputs))
	for code, level := range d.Levels() {
		drawn := extent.drawn()
		if own := level.Inputs[along].Values; t.Frame.Zoom >= 0 && max(slices.Min(own), drawn.Min) < min(slices.Max(own), drawn.Max) {
			drawn = Range{max(slices.Min(own), drawn.Min), min(slices.Max(own), drawn.Max)}
		}
		grid := v.grid(level, []int{along}, drawn, min(leastCurvePoints, fit.MostProbePoints/len(d.Levels())))
		grid[by] = slices.Repeat([]float64{float64(code)}, len(grid[along]))
		for i := range points {
			points[i] = append(points[i], grid[i]...)
		}
		curves.along = append(curves.along, grid[along])
	}
	x := d.Design.Encode(points)
	if curves.noise, err = d.Noise.At(ctx, x); err != nil {
		return nil, err
	}
	curves.read, err = t.Path.Read(ctx, nil, solver.Reading{Points: x})
	return curves, err
}

// HasLevels reports whether a curve is drawn for each level of a text input.
func (v *Viewport) HasLevels() bool { return v.levels != nil }

// Levels returns the fit at each level of the input that the rows are coloured by, with any further inputs
// at that level's medians. It is nil unless the viewport has levels, and while the first are on their way.
func (s *State) Levels() []LevelCurve {
	task := levelling{s.Viewport.levels, s.Fit}
	switch {
	case task.curves == nil:
		return nil
	case s.Traits.Cost != fit.Instant:
		return latest(s, task)
	}
	curves, _ := task.Run(context.Background(), nil) // which is as quick as the picture, and cannot fail
	return curves
}

type levelling struct {
	curves *levelCurves
	fit    fit.Fit
}

func (t levelling) Run(ctx context.Context, _ jobs.Reporter) (curves []LevelCurve, err error) {
	values, err := t.curves.read(ctx, t.fit)
	if err != nil {
		return nil, err
	}
	first := 0
	for _, along := range t.curves.along {
		last := first + len(along)
		curve := LevelCurve{along, fit.Values{Mean: values[0].Mean[first:last]}, t.curves.noise[first:last]}
		if values[0].SD != nil {
			curve.SD = values[0].SD[first:last]
		}
		if values[0].G != nil {
			curve.G = values[0].G[first:last]
		}
		curves, first = append(curves, curve), last
	}
	return curves, nil
}
