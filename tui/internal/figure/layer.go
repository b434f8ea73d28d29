package figure

import "math"

// A Layer is one series of a [Chart]. Values that are not finite, or that lie
// outside the axes, are allowed everywhere: renderers clip.
type Layer interface {
	// Legend returns the layer's label, empty if it has none, and its role.
	Legend() Key
}

// A Key names a layer in the legend and gives it its colour.
type Key struct {
	Label string
	Role  Role
	// Pointer marks a layer that only shows where the keys stand. A figure for a paper leaves it out.
	Pointer bool
}

// Legend implements [Layer].
func (k Key) Legend() Key { return k }

// Points is a scatter. A crowded one is drawn as a density.
type Points struct {
	Key
	X, Y []float64
	// Fine asks for exact places rather than bold marks, where a renderer must choose.
	Fine bool
	// Behind keeps them from ever covering a later layer.
	Behind bool
}

// A Line joins its points in order and breaks where one is NaN.
type Line struct {
	Key
	X, Y   []float64
	Stroke Stroke
	// Behind has it merge with the lines that run along it, and never break through them.
	Behind bool
}

// A Stroke tells lines apart without the help of colour.
type Stroke uint8

// The strokes.
const (
	Thin Stroke = iota
	Thick
	Dashed
	Dotted
)

// A Band fills the space between two curves. X must rise.
type Band struct {
	Key
	X, Low, High []float64
}

// Bars are centred on First, First+Step, … and rise from 0.
type Bars struct {
	Key
	First, Step float64
	Heights     []float64
}

// A Cursor is a vertical rule behind the other layers.
type Cursor struct {
	Key
	X float64
}

// A Mark singles out one point.
type Mark struct {
	Key
	X, Y  float64
	Glyph rune
}

// A Heat map colours the whole chart by the values of a field.
type Heat struct {
	Key
	Field     Field
	Low, High float64 // the values at the ends of the ramp
	Ramp      Ramp
	// Errors marks a field of positive errors. The least is then the
	// brightest, and most of the ramp goes to the values near it.
	Errors bool
	// Support, unless it is empty, is 1 where there is data and falls to 0 where there is none. There the map fades.
	Support Field
	// Rivals, with the ramp [Regions], holds the field of every class after the first. Each point takes the tint of the greatest.
	Rivals []Field
}

// A Contour is the curve along which a field equals Level.
type Contour struct {
	Key
	Field  Field
	Level  float64
	Stroke Stroke
}

// A Field holds values on an even grid whose corners are those of the chart,
// row by row from the bottom left. It has at least two rows and columns.
type Field struct {
	Columns int
	Values  []float64
}

// Rows returns the number of rows in the grid.
func (f Field) Rows() int { return len(f.Values) / f.Columns }

// At interpolates the field at a position in the unit square.
func (f Field) At(u, v float64) float64 {
	i, s := split(u, f.Columns)
	j, t := split(v, f.Rows())
	below, above := f.Values[j*f.Columns+i:], f.Values[(j+1)*f.Columns+i:]
	return (1-t)*((1-s)*below[0]+s*below[1]) + t*((1-s)*above[0]+s*above[1])
}

// split locates u among n evenly spaced nodes: the node before it, and how far
// it lies towards the next.
func split(u float64, n int) (node int, part float64) {
	at := min(max(u, 0), 1) * float64(n-1)
	node = min(int(at), n-2)
	return node, at - float64(node)
}

// SupportAt returns the support at a position in the unit square.
func (h Heat) SupportAt(u, v float64) float64 {
	if h.Support.Values == nil {
		return 1
	}
	return h.Support.At(u, v)
}

// ShadeAt returns the place on the ramp of a position in the unit square, or NaN.
func (h Heat) ShadeAt(u, v float64) float64 {
	value, class := h.Field.At(u, v), 0
	if h.Ramp != Regions {
		return h.Shade(value)
	}
	for i, rival := range h.Rivals {
		if other := rival.At(u, v); other > value {
			value, class = other, i+1
		}
	}
	return min(float64(class)/float64(len(ClassRoles)), 1)
}

// Shade returns the place of a value on the heat map's ramp, or NaN.
func (h Heat) Shade(value float64) float64 {
	if h.Low == h.High && !math.IsNaN(value) {
		return 0.5
	}
	if h.Errors && h.Low > 0 {
		return 1 - math.Sqrt(min(max(math.Log(value/h.Low)/math.Log(h.High/h.Low), 0), 1))
	}
	return min(max((value-h.Low)/(h.High-h.Low), 0), 1)
}
