package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"regpath/datasets"
	"regpath/internal/expr"
	"regpath/model/data"
	"regpath/model/fit"
	"regpath/model/internal/jobs"
	"regpath/solver"
)

// The points at which a fit is drawn do not depend on the screen, so a resize
// costs nothing and an export is as smooth as a frame.
const (
	leastCurvePoints = 400
	slicePoints      = 160
	surfaceColumns   = 48
	surfaceRows      = fit.MostProbePoints / surfaceColumns
)

// A Viewport holds what it takes to draw a path at any γ in time that does not
// grow with the rows: a curve along one input, or a surface over two.
// Its points run row by row from the least of both. Other inputs stay at their medians.
type Viewport struct {
	Frame   Frame
	Extents []Extent
	// Response is the range of the response at the rows in the frame.
	Response Range
	// Columns is the number of points along the first input, and Along its value at each point.
	Columns int
	Along   []float64
	// Truth holds the regression function at each point, if it is known.
	Truth []float64
	// Support says, for each point of a surface, how near it is to a row, from 1 down to 0.
	Support []float64
	// Noise holds that at each point, as a multiple of the fit's.
	Noise []float64
	// Envelope is whether a curve has more detail than points. They are then where it is lowest and highest, stretch by stretch.
	Envelope bool
	// Ahead is whether it reaches to the end of a forecast, which has so many Steps.
	Ahead bool
	Steps int

	// Unknown is nil unless the path is of an inverse problem.
	Unknown *Unknown

	// framing is what was asked for, without the path.
	framing Framing
	// x holds the points as the kernel sees them, and modes the eigenfunctions there if the path has a spectrum.
	x     *mat.Dense
	modes *solver.Probe
	read  fit.Reader
	// levels is nil unless a curve is drawn for each level of a text input.
	levels *levelCurves
}

// A Framing asks for the [Viewport] of a path.
type Framing struct {
	Path fit.Path
	// Along names the input to draw along, or is empty.
	Along string
	Frame Frame
	Ahead data.Horizon
	// Scores may be nil. If not, the fit at their pick is the one that the points and the room are chosen for.
	Scores *fit.Scores
}

// Run lays the points out over the whole data, of which the path may have seen a sample.
func (t Framing) Run(ctx context.Context, _ jobs.Reporter) (v *Viewport, err error) {
	if p := t.Path.Problem(); p.Data.Forward != nil { // each point takes an integral, so it waits its turn
		_, leave, err := t.Path.Request().Machine.Admit(ctx, p, nil)
		if err != nil {
			return nil, err
		}
		defer leave()
	}
	if t.Path.Request().Data.Spec.Matrix {
		v = t.onRows()
	} else if v, err = t.onInputs(ctx); err != nil {
		return nil, err
	}
	v.Frame, v.Columns = t.Frame, len(v.Along)
	if len(v.Extents) == 2 {
		v.Columns, v.Support = surfaceColumns, support(v.Extents[0], v.Extents[1])
	}
	v.framing = Framing{Along: t.Along, Frame: t.Frame, Ahead: t.Ahead}
	v.read, err = t.Path.Read(ctx, Scene{Path: t.Path, Scores: t.Scores}.ready(), solver.Reading{Points: v.x})
	if path, ok := t.Path.(fit.Spectral); ok && err == nil {
		v.modes, err = path.Spectrum().SharedProbe(ctx, v.x)
	}
	if err == nil {
		v.Noise, err = t.Path.Problem().Data.Noise.At(ctx, v.x)
	}
	if err == nil {
		v.Unknown, err = t.unknown(ctx)
	}
	if err == nil {
		v.levels, err = t.levels(ctx, v)
	}
	if err != nil || t.Scores == nil || len(v.Extents) != 1 || t.Path.Problem().Data.Response.ManyClasses() {
		return v, err
	}
	best, err := t.Path.Fit(ctx, t.Scores.Pick.Gamma)
	if err != nil {
		return nil, err
	}
	drawn, err := Drawing{v, best}.Run(ctx, nil)
	v.makeRoom(drawn, best.Result(), t.Path.Request().Data.Response)
	return v, err
}

// onRows draws along the row number, since a precomputed kernel has no other points.
func (t Framing) onRows() *Viewport {
	d := t.Path.Problem().Data
	extent, sample := extentOf(d.RowNumbers(), t.Frame.Zoom, t.Frame.PanX), d.Thinned(leastCurvePoints)
	return &Viewport{Extents: []Extent{extent}, Response: responseIn(d, extent), Along: sample.RowNumbers().Values, x: sample.Design.X}
}

func (t Framing) onInputs(ctx context.Context) (*Viewport, error) {
	d, v := t.Path.Request().Data, new(Viewport)
	shown, err := shownInputs(d, t.Along)
	if err != nil {
		return nil, err
	}
	for i, input := range shown {
		v.Extents = append(v.Extents, extentOf(inputInSight(d, input), t.Frame.Zoom, []float64{t.Frame.PanX, t.Frame.PanY}[i]))
	}
	drawn := v.Extents[0].drawn()
	if v.Ahead = t.Ahead != (data.Horizon{}); v.Ahead {
		if drawn, err = v.reachAhead(d, t); err != nil {
			return nil, err
		}
	}
	points := v.grid(d, shown, drawn, curvePoints(t.Path.Problem(), v.Extents[0].Range))
	if t.Scores != nil && d.OneAxis() && !d.Response.ManyClasses() {
		if points[0], v.Envelope, err = t.envelope(ctx, points[0]); err != nil {
			return nil, err
		}
	}
	v.Response, v.Along, v.Truth, v.x = responseIn(d, v.Extents[0]), points[shown[0]], d.TruthAt(points), d.Design.Encode(points)
	return v, nil
}

// reachAhead stretches the extent to the end of the forecast, and returns the range of the curve.
func (v *Viewport) reachAhead(d *data.Data, t Framing) (Range, error) {
	steps, err := d.StepsTo(t.Ahead)
	if err != nil {
		return Range{}, err
	}
	v.Steps = steps
	seen, reached := v.Extents[0].Input, v.Extents[0].Input
	reached.Max = max(seen.Max, d.Cadence().Next(steps)[steps-1])
	v.Extents[0] = extentOf(reached, t.Frame.Zoom, t.Frame.PanX)
	drawn := v.Extents[0].drawn()
	v.Extents[0].Input = seen
	return drawn, nil
}

// curvePoints returns how many points it takes to draw the fit over a range of one input.
func curvePoints(p fit.Problem, r Range) int {
	native, known := p.NativeWidth()
	switch {
	case len(p.Data.Inputs) > 1:
		return slicePoints
	case known:
		return int(min(max(6*(r.Max-r.Min)/native, leastCurvePoints), fit.MostProbePoints))
	case p.Data.Forward != nil: // each point takes an integral
		return min(max(p.Data.Rows(), leastCurvePoints), fit.MostProbePoints)
	case p.Data.Rows() > leastCurvePoints/4:
		return fit.MostProbePoints
	default:
		return leastCurvePoints
	}
}

// shownInputs returns the inputs to draw over: the one named; or both of two,
// if neither is text; or the one most correlated with the response.
func shownInputs(d *data.Data, along string) ([]int, error) {
	if along != "" {
		column, err := d.Table.Find(along)
		if i := slices.IndexFunc(d.Inputs, func(v data.Variable) bool { return v.Column == column }); err == nil && i >= 0 {
			return []int{i}, nil
		}
		return nil, fmt.Errorf("--along %q is not an input%s; they are %s", along, expr.Suggest(along, d.InputNames()), strings.Join(d.InputNames(), ", "))
	}
	if len(d.Inputs) == 2 && d.Inputs[0].Kind != datasets.Text && d.Inputs[1].Kind != datasets.Text {
		return []int{0, 1}, nil
	}
	strengths := correlations(d)
	for i, input := range d.Inputs {
		if input.Kind == datasets.Text {
			strengths[i] = -1
		}
	}
	if by := d.By(); by >= 0 {
		strengths[by] = -2
	}
	return []int{floats.MaxIdx(strengths)}, nil
}

// grid returns each input's value at the points to draw. Inputs that are not shown keep a typical value.
func (v *Viewport) grid(d *data.Data, shown []int, drawn Range, count int) [][]float64 {
	points := make([][]float64, len(d.Inputs))
	first := v.Extents[0]
	switch {
	case len(shown) == 2:
		across := floats.Span(make([]float64, surfaceColumns), first.Min, first.Max)
		for _, y := range floats.Span(make([]float64, surfaceRows), v.Extents[1].Min, v.Extents[1].Max) {
			points[0] = append(points[0], across...)
			points[1] = append(points[1], slices.Repeat([]float64{y}, surfaceColumns)...)
		}
	case first.Input.Kind == datasets.Text:
		points[shown[0]] = floats.Span(make([]float64, len(first.Input.Levels)), 0, first.Input.Max)
	default:
		points[shown[0]] = floats.Span(make([]float64, count), drawn.Min, drawn.Max)
	}
	for i, input := range d.Inputs {
		if points[i] == nil {
			points[i] = slices.Repeat([]float64{input.Typical()}, len(points[shown[0]]))
		}
	}
	return points
}

// makeRoom widens the range of the response for a forecast: a fit's values
// where the frame reaches past the data, up to as much again on either side.
func (v *Viewport) makeRoom(drawn fit.Values, r fit.Result, response data.Variable) {
	input, was := v.Extents[0].Input, v.Response
	low, high := drawn.Mean, drawn.Mean
	if v.Ahead && drawn.SD != nil {
		low, high = r.Band(response, drawn, 1.02, v.Noise)
	}
	for i, mean := range drawn.Mean {
		for _, y := range [...]float64{low[i], mean, high[i]} {
			if x := v.Along[i]; (x < input.Min || x > input.Max) && !math.IsNaN(y) {
				v.Response = including(v.Response, min(max(y, 2*was.Min-was.Max), 2*was.Max-was.Min))
			}
		}
	}
}

// of returns the same viewport for another path over the same inputs. scores may be nil.
func (v *Viewport) of(ctx context.Context, path fit.Path, scores *fit.Scores) (*Viewport, error) {
	t := v.framing
	t.Path, t.Scores = path, scores
	return t.Run(ctx, nil)
}
