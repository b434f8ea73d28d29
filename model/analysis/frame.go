package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"regpath/datasets"
	"regpath/model/data"
)

// A Range is the values from Min to Max.
type Range struct{ Min, Max float64 }

func including(r Range, v float64) Range { return Range{min(r.Min, v), max(r.Max, v)} }

// A Frame is the part of the inputs' range that is drawn. The zero Frame is all of it.
type Frame struct {
	// Zoom counts doublings of the magnification. Below 0 the frame reaches past the data.
	Zoom int
	// PanX and PanY move the frame's centre, in shares of the range.
	PanX, PanY float64
}

// MaxZoom is the greatest [Frame.Zoom].
const MaxZoom = 24

// Opening returns the frame for a width that a search has found. The detail may be too fine
// to show across the whole range, so it closes in on the end of the data until that can be seen.
func (sc Scene) Opening() (f Frame) {
	const mostWidths = 160
	d := sc.Path.Request().Data
	native, single := sc.Path.Problem().NativeWidth()
	weak := !(sc.Scores.Pick.LOOMSE <= d.Response.Variance/2) // then the whole says more, such as a few wild values
	if widths := (d.Inputs[0].Max - d.Inputs[0].Min) / native; single && !weak && widths > mostWidths {
		f.Zoom = min(int(math.Ceil(math.Log2(1.5*widths/mostWidths))), MaxZoom)
		f.PanX = 0.5 - math.Ldexp(0.5, -f.Zoom)
	}
	return f
}

// An Extent is the part of one input that is in the frame.
type Extent struct {
	Range
	Input data.Variable
}

// extentOf returns the part of v's range that a zoom and a pan leave in the frame, with a margin.
func extentOf(v data.Variable, zoom int, pan float64) Extent {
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

// inputInSight returns an input with its range widened to take in the held-out rows.
func inputInSight(d *data.Data, i int) data.Variable {
	v := d.Inputs[i]
	if d.HeldOut != nil && v.Kind != datasets.Text {
		held := d.HeldOut.Inputs[i].Values
		v.Min, v.Max = min(v.Min, floats.Min(held)), max(v.Max, floats.Max(held))
	}
	return v
}

// responseIn returns the range of the response within an extent, or everywhere if that holds no range.
func responseIn(d *data.Data, e Extent) Range {
	whole := Range{d.Response.Min, d.Response.Max}
	if d.HeldOut != nil && !d.Response.TwoValued {
		held := d.HeldOut.Response.Values
		whole = including(including(whole, floats.Min(held)), floats.Max(held))
	}
	if e.Min <= e.Input.Min && e.Input.Max <= e.Max {
		return whole
	}
	r := Range{math.Inf(1), math.Inf(-1)}
	for i, x := range e.Input.Values {
		if e.Min <= x && x <= e.Max {
			r = including(r, d.Response.Values[i])
		}
	}
	if r.Min < r.Max {
		return r
	}
	return whole
}
