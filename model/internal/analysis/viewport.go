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
	"regpath/model/internal/fit"
	"regpath/model/internal/jobs"
	"regpath/model/internal/prep"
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

	// x holds the points as the kernel sees them, and modes the eigenfunctions there if the path has a spectrum.
	x     *mat.Dense
	modes *solver.Probe
	probe fit.Probe
}

// A Framing asks for the [Viewport] of a path.
type Framing struct {
	Path *fit.Path
	// Along names the input to draw along, or is empty.
	Along string
	Frame Frame
	// Best is the γ whose fit is given room where the frame reaches past the data, or 0.
	Best float64
}

// Run lays the points out over the whole data, of which the path may have seen a sample.
func (t Framing) Run(ctx context.Context, _ jobs.Reporter) (v *Viewport, err error) {
	if t.Path.Asked.Data.Spec.Matrix {
		v = t.onRows()
	} else if v, err = t.onInputs(); err != nil {
		return nil, err
	}
	if v.Frame, v.Columns = t.Frame, len(v.Along); len(v.Extents) == 2 {
		v.Columns, v.Support = surfaceColumns, support(v.Extents[0], v.Extents[1])
	}
	if t.Path.Spectrum == nil {
		v.probe, err = t.Path.Probe(ctx, v.x)
		return v, err
	}
	if v.modes, err = t.Path.Spectrum.SharedProbe(ctx, v.x); err != nil {
		return nil, err
	}
	if v.probe = fit.ProbeOf(v.modes); t.Best > 0 && len(v.Extents) == 1 {
		mean, _ := v.modes.Predict(fitAt(t.Path.Spectrum.Spectrum, t.Best))
		v.makeRoom(mean)
	}
	return v, nil
}

// onRows draws along the row number, since a precomputed kernel has no other points.
func (t Framing) onRows() *Viewport {
	d := t.Path.Data
	extent, sample := extentOf(d.RowNumbers(), t.Frame.Zoom, t.Frame.PanX), d.Thinned(leastCurvePoints)
	return &Viewport{Extents: []Extent{extent}, Response: responseIn(d, extent), Along: sample.RowNumbers().Values, x: sample.Design.X}
}

func (t Framing) onInputs() (*Viewport, error) {
	d, v := t.Path.Asked.Data, new(Viewport)
	shown, err := shownInputs(d, t.Along)
	if err != nil {
		return nil, err
	}
	for i, input := range shown {
		v.Extents = append(v.Extents, extentOf(inputInSight(d, input), t.Frame.Zoom, []float64{t.Frame.PanX, t.Frame.PanY}[i]))
	}
	points := v.grid(d, shown, curvePoints(t.Path, v.Extents[0].Range))
	v.Response, v.Along, v.Truth, v.x = responseIn(d, v.Extents[0]), points[shown[0]], d.TruthAt(points), d.Design.Encode(points)
	return v, nil
}

// curvePoints returns how many points it takes to draw the fit over a range of one input.
func curvePoints(p *fit.Path, r Range) int {
	native, known := p.NativeWidth()
	switch {
	case len(p.Data.Inputs) > 1:
		return slicePoints
	case known:
		return int(min(max(6*(r.Max-r.Min)/native, leastCurvePoints), fit.MostProbePoints))
	case p.Data.Rows() > leastCurvePoints/4:
		return fit.MostProbePoints
	default:
		return leastCurvePoints
	}
}

// shownInputs returns the inputs to draw over: the one named; or both of two,
// if neither is text; or the one most correlated with the response.
func shownInputs(d *prep.Data, along string) ([]int, error) {
	if along != "" {
		column, err := d.Table.Find(along)
		if i := slices.IndexFunc(d.Inputs, func(v prep.Variable) bool { return v.Column == column }); err == nil && i >= 0 {
			return []int{i}, nil
		}
		return nil, fmt.Errorf("--along %q is not an input; they are %s", along, strings.Join(d.InputNames(), ", "))
	}
	if len(d.Inputs) == 2 && len(d.Design.Features) == 2 {
		return []int{0, 1}, nil
	}
	strengths := correlations(d)
	for i, input := range d.Inputs {
		if input.Kind == datasets.Text {
			strengths[i] = -1
		}
	}
	return []int{floats.MaxIdx(strengths)}, nil
}

// grid returns each input's value at the points to draw. Inputs that are not shown keep a typical value.
func (v *Viewport) grid(d *prep.Data, shown []int, count int) [][]float64 {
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
		first.Range = first.drawn()
		points[shown[0]] = floats.Span(make([]float64, count), first.Min, first.Max)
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
func (v *Viewport) makeRoom(mean []float64) {
	input, was := v.Extents[0].Input, v.Response
	for i, x := range v.Along {
		if (x < input.Min || x > input.Max) && !math.IsNaN(mean[i]) {
			v.Response = including(v.Response, min(max(mean[i], 2*was.Min-was.Max), 2*was.Max-was.Min))
		}
	}
}
