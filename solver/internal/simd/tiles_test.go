package simd

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

// mostPanels is enough for every width of tile, alone and after a wider one, and for the widest twice.
const mostPanels = 10

type stripShape struct{ rows, panels, depth int }

// stripBuffer is the number of entries that stripOver needs, up to a depth of 13.
const stripBuffer = 2100

// stripOver lays the factors and the result of a strip in one buffer, with a different gap between all their parts.
func stripOver(buffer []float64, shape stripShape, alpha, beta float64) *strip {
	return &strip{
		a: buffer, aCol: 2, aRows: rowOffsets(shape.rows, 29),
		b: buffer[200:], bPanel: 107,
		c: buffer[1300:], cPanel: 11, cRows: rowOffsets(shape.rows, 127),
		depth: shape.depth, panels: shape.panels, alpha: alpha, beta: beta,
	}
}

func TestStripMatchesItsTwin(t *testing.T) {
	var shapes []stripShape
	for panels := 1; panels <= mostPanels; panels++ {
		// The depths leave out the unrolled loop or the single steps, or take each once or several times.
		for i, depth := range []int{1, 3, 4, 5, 8, 11, 13} {
			shapes = append(shapes, stripShape{StripRows, panels, depth}, stripShape{1 + i%(StripRows-1), panels, depth})
		}
	}
	eachForm(t, func() {
		for _, shape := range shapes {
			for _, alpha := range []float64{0.3, 1} {
				for _, beta := range []float64{0, 0.7, 1} {
					got, want := slices.Clone(entries[:stripBuffer]), slices.Clone(entries[:stripBuffer])
					stripOver(got, shape, alpha, beta).compute()
					stripPlain(stripOver(want, shape, alpha, beta))
					checkClose(t, fmt.Sprintf("%+v, alpha %v, beta %v", shape, alpha, beta), got, want, shape.depth)
				}
			}
		}
	})
}

func TestStripDoesNotReadCWhenBetaIsZero(t *testing.T) {
	eachForm(t, func() {
		for panels := 1; panels <= mostPanels; panels++ {
			for _, zero := range []float64{0, math.Copysign(0, -1)} {
				s := stripOver(slices.Clone(entries), stripShape{StripRows, panels, 1}, 1, zero)
				s.c[0] = math.NaN()
				s.compute()
				if want := s.a[0] * s.b[0]; s.c[0] != want {
					t.Errorf("%d panels, beta %v: got %v, want %v", panels, zero, s.c[0], want)
				}
			}
		}
	})
}

func TestSymvMatchesItsTwin(t *testing.T) {
	with := func(symv func(tiles, x, y []float64, xRows, yRows *[StripRows]float64)) func(*operands) {
		return func(o *operands) {
			width := max(1, o.n/PanelCols) * PanelCols
			symv(o.a, o.x[:width], o.y, (*[StripRows]float64)(o.x[2:]), (*[StripRows]float64)(o.y[2:]))
		}
	}
	eachForm(t, func() { checkTwins(t, "Symv", with(Symv), with(symvPlain)) })
}

// stairsOf returns stairs with some of a's entries where theirs may differ from zero.
func stairsOf(count int, a []float64) []float64 {
	stairs := make([]float64, count*StairSize)
	for at := range stairs {
		i, j := at%StairSize/StripRows, at%StripRows
		if j <= i && i < j+StairWidth || StairRows <= i && i <= StairRows+j {
			stairs[at] = a[at] / StairWidth
		}
	}
	return stairs
}

func TestApplyReflectorsMatchesItsTwin(t *testing.T) {
	over := func(buffer []float64) Panels { return Panels{Data: buffer[5:], Panel: 531, Row: PanelCols} }
	eachForm(t, func() {
		for panels := range mostPanels + 1 {
			for count := range 4 {
				stairs, got, want := stairsOf(count, entries[2000:]), slices.Clone(entries), slices.Clone(entries)
				ApplyReflectors(stairs, over(got), panels, nil)
				applyReflectorsPlain(stairs, over(want), panels)
				checkClose(t, fmt.Sprintf("%d stairs on %d panels", count, panels), got, want, count)
			}
		}
	})
}
