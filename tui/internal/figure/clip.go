package figure

import "math"

// A Point is a position in the unit square of a chart, from the bottom left.
type Point struct{ U, V float64 }

// Inside reports whether p is on the chart.
func (p Point) Inside() bool { return 0 <= p.U && p.U <= 1 && 0 <= p.V && p.V <= 1 }

// Locate returns the position of a pair of values.
func (c Chart) Locate(x, y float64) Point { return Point{c.X.Position(x), c.Y.Position(y)} }

// Trace returns the stretches of a line that lie on the chart. A fit at a tiny
// γ can leave it by hundreds of orders of magnitude, so this is done in
// floating point, before anything is counted in dots.
func (c Chart) Trace(l Line) [][]Point {
	var runs [][]Point
	joined := false
	var last Point
	across, up := c.X.Ruler(), c.Y.Ruler()
	for i := range l.X {
		next := Point{across.Position(l.X[i]), up.Position(l.Y[i])}.tamed()
		a, b, visible := clip(last, next)
		last = next
		if i == 0 || !visible {
			joined = false
			continue
		}
		if !joined {
			runs = append(runs, []Point{a})
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], b)
		joined = next.Inside()
	}
	return runs
}

// tamed pulls a distant point near enough for exact clipping.
func (p Point) tamed() Point {
	const far = 1e6
	return Point{min(max(p.U, -far), far), min(max(p.V, -far), far)}
}

// clip cuts the segment from a to b to the unit square (Liang and Barsky).
func clip(a, b Point) (from, to Point, visible bool) {
	if a.Inside() && b.Inside() {
		return a, b, true
	}
	du, dv := b.U-a.U, b.V-a.V
	if math.IsNaN(du + dv) {
		return a, b, false
	}
	enter, leave := 0.0, 1.0
	for _, side := range [...]struct{ towards, room float64 }{{-du, a.U}, {du, 1 - a.U}, {-dv, a.V}, {dv, 1 - a.V}} {
		switch {
		case side.towards < 0:
			enter = max(enter, side.room/side.towards)
		case side.towards > 0:
			leave = min(leave, side.room/side.towards)
		case side.room < 0:
			return a, b, false
		}
	}
	at := func(t float64) Point { return Point{min(max(a.U+t*du, 0), 1), min(max(a.V+t*dv, 0), 1)} }
	return at(enter), at(leave), enter <= leave
}
