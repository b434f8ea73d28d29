package model

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"regpath/datasets"
	"regpath/solver"
)

// The points at which a fit is drawn do not depend on the screen, so a resize
// costs nothing and an export is as smooth as a frame.
const (
	leastProbePoints = 400
	slicePoints      = 160
	surfaceColumns   = 48
	surfaceRows      = 32
	mostProbePoints  = surfaceColumns * surfaceRows
)

// A Range is the values from Min to Max.
type Range struct{ Min, Max float64 }

// An Extent is the part of one input that is in the frame.
type Extent struct {
	Range
	Input Variable
}

// An outlook is the settings that decide where a fit is drawn.
type outlook struct {
	along string
	frame Frame
}

// outlook returns where to draw a fit. A search may find detail too fine to
// show across the whole range. So while the width is left to the search, the
// frame closes in on the end of the data until the detail can be seen.
func (s Settings) outlook(sc *scored) outlook {
	const mostWidths = 160
	d, o := sc.data, outlook{s.Along, s.Frame}
	native, single := sc.NativeWidth()
	weak := sc.pick.LOOMSE > d.Response.Variance/2 // then the whole says more, such as a few wild values
	if _, known := s.widthFor(d); known || !single || weak || o.frame != (Frame{}) {
		return o
	}
	if widths := (d.Inputs[0].Max - d.Inputs[0].Min) / native; widths > mostWidths {
		o.frame.Zoom = min(int(math.Ceil(math.Log2(1.5*widths/mostWidths))), MaxZoom)
		o.frame.PanX = 0.5 - math.Ldexp(0.5, -o.frame.Zoom)
	}
	return o
}

// A lens holds what it takes to draw a solution at any γ in time that does not
// grow with the rows: a curve along one input, or a surface over two.
type lens struct {
	outlook
	extents []Extent
	// response is the range of the response at the rows in the frame.
	response Range
	// along holds the first input's value at each point.
	along []float64
	// truth holds the regression function at each point, if it is known.
	truth []float64
	// x holds the points as the kernel sees them.
	x     *mat.Dense
	probe *solver.Probe
}

// lens prepares to draw the solution over the whole data, of which it may have seen a sample.
func (s *Solution) lens(ctx context.Context, whole *Data, o outlook) (*lens, error) {
	if whole.matrix {
		return s.lensOnRows(ctx, o)
	}
	shown, err := whole.shownInputs(o.along)
	if err != nil {
		return nil, err
	}
	l := &lens{outlook: o}
	for i, input := range shown {
		l.extents = append(l.extents, whole.inputInSight(input).extent(o.frame.Zoom, []float64{o.frame.PanX, o.frame.PanY}[i]))
	}
	l.response = whole.responseIn(l.extents[0])

	points := l.grid(whole, shown, s.curvePoints(l.extents[0].Range))
	l.along, l.truth = points[shown[0]], whole.truthAt(points)
	l.x = whole.design.encode(len(l.along), func(input int) []float64 { return points[input] })
	return l, s.focus(ctx, l)
}

func (s *Solution) focus(ctx context.Context, l *lens) (err error) {
	l.probe, err = s.derived.probe.get(ctx, digestOf("", l.x, nil)(), func() (*solver.Probe, error) { return s.Spectrum.Probe(ctx, l.x) })
	return err
}

// lensOnRows draws along the row number, since a precomputed kernel has no other points.
func (s *Solution) lensOnRows(ctx context.Context, o outlook) (*lens, error) {
	extent, sample := s.Data.RowNumbers().extent(o.frame.Zoom, o.frame.PanX), s.Data.thinned(leastProbePoints)
	l := &lens{outlook: o, extents: []Extent{extent}, response: s.Data.responseIn(extent), along: sample.RowNumbers().Values, x: sample.design.x}
	return l, s.focus(ctx, l)
}

// curvePoints returns how many points it takes to draw the fit over a range of one input.
func (s *Solution) curvePoints(r Range) int {
	native, known := s.NativeWidth()
	switch {
	case len(s.Data.Inputs) > 1:
		return slicePoints
	case known:
		return int(min(max(6*(r.Max-r.Min)/native, leastProbePoints), mostProbePoints))
	case s.Data.Rows() > leastProbePoints/4:
		return mostProbePoints
	default:
		return leastProbePoints
	}
}

// shownInputs returns the inputs to draw over: the one named; or both of two,
// if neither is text; or the one most correlated with the response.
func (d *Data) shownInputs(along string) ([]int, error) {
	if along != "" {
		column, err := d.Source.Find(along)
		if i := slices.IndexFunc(d.Inputs, func(v Variable) bool { return v.Column == column }); err == nil && i >= 0 {
			return []int{i}, nil
		}
		return nil, fmt.Errorf("--along %q is not an input; they are %s", along, strings.Join(d.InputNames(), ", "))
	}
	if len(d.Inputs) == 2 && len(d.design.features) == 2 {
		return []int{0, 1}, nil
	}
	rows := spreadRows(d.Rows(), 2000)
	response, strengths := pick(d.Response.Values, rows), make([]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		if r := stat.Correlation(pick(input.Values, rows), response, nil); input.Kind != datasets.Text && !math.IsNaN(r) {
			strengths[i] = 1 + math.Abs(r)
		}
	}
	return []int{floats.MaxIdx(strengths)}, nil
}

// inputInSight returns an input with its range widened to take in the held-out rows.
func (d *Data) inputInSight(i int) Variable {
	v := d.Inputs[i]
	if d.HeldOut != nil && v.Kind != datasets.Text {
		held := d.HeldOut.Inputs[i].Values
		v.Min, v.Max = min(v.Min, floats.Min(held)), max(v.Max, floats.Max(held))
	}
	return v
}

// extent returns the part of v's range that a zoom and a pan leave in the frame, with a margin.
func (v Variable) extent(zoom int, pan float64) Extent {
	if v.Kind == datasets.Text {
		return Extent{Range{-0.5, v.Max + 0.5}, v}
	}
	span := v.Max - v.Min
	centre, half := v.Min+span*(0.5+pan), math.Ldexp(0.515*span, -zoom)
	half = max(half, 1e-12*math.Abs(centre))
	return Extent{Range{centre - half, centre + half}, v}
}

// drawn returns the range of a curve. It leaves out a mere margin beyond the data, where a fit is at its wildest.
func (e Extent) drawn() Range {
	r, margin := e.Range, 0.03*(e.Max-e.Min)
	if beyond := e.Input.Min - e.Min; 0 < beyond && beyond < margin {
		r.Min = e.Input.Min
	}
	if beyond := e.Max - e.Input.Max; 0 < beyond && beyond < margin {
		r.Max = e.Input.Max
	}
	return r
}

// makeRoom widens a lens' range of the response for a forecast: the best fit
// where the frame reaches past the data, up to as much again on either side.
func (sc *scored) makeRoom(l *lens) {
	fit, err := sc.Spectrum.Fit(sc.pick.Gamma)
	if err != nil || len(l.extents) > 1 {
		return
	}
	mean, _ := l.probe.Predict(fit)
	input, was := l.extents[0].Input, l.response
	for i, x := range l.along {
		if (x < input.Min || x > input.Max) && !math.IsNaN(mean[i]) {
			y := min(max(mean[i], 2*was.Min-was.Max), 2*was.Max-was.Min)
			l.response = Range{min(l.response.Min, y), max(l.response.Max, y)}
		}
	}
}

// responseIn returns the range of the response within an extent, or everywhere if that holds no range.
func (d *Data) responseIn(e Extent) Range {
	whole := Range{d.Response.Min, d.Response.Max}
	if d.HeldOut != nil && !d.Response.TwoValued {
		held := d.HeldOut.Response.Values
		whole = Range{min(whole.Min, floats.Min(held)), max(whole.Max, floats.Max(held))}
	}
	if e.Min <= e.Input.Min && e.Input.Max <= e.Max {
		return whole
	}
	r := Range{math.Inf(1), math.Inf(-1)}
	for i, x := range e.Input.Values {
		if e.Min <= x && x <= e.Max {
			r = Range{min(r.Min, d.Response.Values[i]), max(r.Max, d.Response.Values[i])}
		}
	}
	if r.Min < r.Max {
		return r
	}
	return whole
}

// grid returns each input's value at the points to draw. Inputs that are not shown keep a typical value.
func (l *lens) grid(d *Data, shown []int, count int) [][]float64 {
	points := make([][]float64, len(d.Inputs))
	first := l.extents[0]
	switch {
	case len(shown) == 2:
		across := floats.Span(make([]float64, surfaceColumns), first.Min, first.Max)
		for _, y := range floats.Span(make([]float64, surfaceRows), l.extents[1].Min, l.extents[1].Max) {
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
			points[i] = slices.Repeat([]float64{input.typical()}, len(points[shown[0]]))
		}
	}
	return points
}

// truthAt returns the regression function at some points, or nil unless the
// data is synthetic and is fitted by the very columns that it was made from, with some of its own rows.
func (d *Data) truthAt(points [][]float64) []float64 {
	truth, names := d.Source.Truth, d.InputNames()
	if truth == nil || truth.Y != d.Response.Name || len(truth.X) != len(names) || d.RowNumber(0) > d.Source.Rows() {
		return nil
	}
	ordered := make([][]float64, len(names))
	for k, name := range truth.X {
		i := slices.Index(names, name)
		if i < 0 {
			return nil
		}
		ordered[k] = points[i]
	}
	values, x := make([]float64, len(points[0])), make([]float64, len(names))
	for i := range values {
		for k := range x {
			x[k] = ordered[k][i]
		}
		values[i] = truth.Func(x)
	}
	return values
}
