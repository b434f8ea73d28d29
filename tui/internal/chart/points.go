package chart

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// A cloud is a scatter reduced to cells.
type cloud struct {
	// sparse is whether the points are few enough to take a cell each, and crowded whether they outnumber the cells.
	sparse, crowded bool
	specks          []speck
}

// A speck is a cell with points in it.
type speck struct {
	at      image.Point
	braille rune
	density float64 // from 0 to 1
}

// cloudKey identifies a scatter by its storage, which is never written to.
type cloudKey struct {
	x, y   *float64
	count  int
	size   image.Point
	ranges [4]float64
}

func (r *Renderer) cloud(p plot, points figure.Points) cloud {
	if len(points.X) == 0 {
		return cloud{sparse: true}
	}
	key := cloudKey{
		&points.X[0], &points.Y[0], len(points.X),
		image.Pt(p.W, p.H), [4]float64{p.X.Min, p.X.Max, p.Y.Min, p.Y.Max},
	}
	return r.clouds.get(key, func() cloud { return p.gather(points) })
}

// A tally counts the points on each dot of one cell.
type tally struct {
	dots  [dotsAcross * dotsDown]int32
	total int
}

// gather counts the points in each cell. Where they are dense enough to blot
// the chart, a cell keeps only its busiest dots, in proportion to its density.
func (p plot) gather(points figure.Points) cloud {
	tallies := make([]tally, p.W*p.H)
	shown, busiest := 0, 0
	across, up, width, height := p.X.Ruler(), p.Y.Ruler(), p.W*dotsAcross, p.H*dotsDown
	for i, value := range points.X {
		if at := (figure.Point{U: across.Position(value), V: up.Position(points.Y[i])}); at.Inside() {
			x, y := place(at.U, width), height-1-place(at.V, height)
			t := &tallies[y/dotsDown*p.W+x/dotsAcross]
			t.dots[y%dotsDown*dotsAcross+x%dotsAcross]++
			t.total++
			shown, busiest = shown+1, max(busiest, t.total)
		}
	}

	result := cloud{sparse: shown <= min(p.W*p.H/4, 3*p.W) && !points.Fine, crowded: shown > p.W*p.H}
	for i, t := range tallies {
		if t.total == 0 {
			continue
		}
		density, keep := 0.7, len(t.dots)
		if result.crowded && busiest > len(t.dots) {
			density = math.Sqrt(float64(t.total) / float64(busiest))
			keep = int(math.Ceil(density * float64(len(t.dots))))
		}
		var dots runes.PatternDots
		for _, dot := range t.busiest(keep) {
			dots[dotNumbers[dot%dotsAcross][dot/dotsAcross]] = true
		}
		result.specks = append(result.specks, speck{image.Pt(i%p.W, i/p.W), runes.BraillePatternFromPatternDots(dots), density})
	}
	return result
}

// busiest returns up to n of the dots that hold points.
func (t tally) busiest(n int) []int {
	dots := make([]int, 0, len(t.dots))
	for dot, count := range t.dots {
		if count > 0 {
			dots = append(dots, dot)
		}
	}
	slices.SortStableFunc(dots, func(a, b int) int { return cmp.Compare(t.dots[b], t.dots[a]) })
	return dots[:min(n, len(dots))]
}

// isClass reports whether points in a role must keep their own glyph, however many they are.
func isClass(role figure.Role) bool {
	return slices.Contains([]figure.Role{figure.FirstClass, figure.SecondClass, figure.Unit, figure.Truth, figure.Pinned, figure.Warning}, role)
}

// bullet returns the glyph for a lone point.
func bullet(role figure.Role) rune {
	switch role {
	case figure.SecondClass:
		return '×'
	case figure.Unit:
		return '◎'
	case figure.Truth: // these three serve further classes
		return '▲'
	case figure.Pinned:
		return '◆'
	case figure.Warning:
		return '■'
	case figure.HeldOut:
		return '+'
	default:
		return '•'
	}
}

func (p plot) holdsBullet(x, y int) bool {
	glyph, style := p.At(x, y)
	return glyph == bullet(figure.Role(style.Fore))
}

func (p plot) scatter(c cloud, role figure.Role) {
	for _, s := range c.specks {
		glyph, style := s.braille, screen.In(role)
		if role == figure.Data && c.crowded {
			// A few shades are enough, and keep runs of one colour long.
			style.Fore = screen.Shade(figure.Density, math.Round(3*s.density)/3)
		}
		switch {
		case c.sparse || isClass(role):
			glyph = bullet(role)
		case p.ASCII && s.density > 0.75:
			glyph = 'o'
		case p.ASCII:
			glyph = '.'
		}
		p.stamp(s.at.X, s.at.Y, glyph, p.visibleAt(s.at.X, s.at.Y, style))
	}
}
