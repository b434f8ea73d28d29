package chart

import (
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// bars draws, in each column, the bar that stands there. Wide bars are kept apart.
func (p plot) bars(b figure.Bars) {
	barAt := func(x int) int { return max(int(math.Round((p.X.Value(centre(x, p.W))-b.First)/b.Step)), 0) }
	width := int(float64(p.W)*b.Step/(p.X.Max-p.X.Min) + 1e-6)
	apart := p.X.Scale != figure.Log && width >= 2
	for x, start := 0, 0; x < p.W; x++ {
		bar := barAt(x)
		if x > 0 && bar != barAt(x-1) {
			start = x
		}
		if bar >= len(b.Heights) || apart && x-start >= width-1 {
			continue
		}
		height := p.Y.Position(b.Heights[bar]) * float64(p.H)
		floor := 0
		if p.Y.Min < 0 { // so 0 is in the middle of the lowest line
			p.barFoot(x, height-0.5, p.barStyle(b.Role, 0))
			floor++
		}
		for ; float64(floor) < height && floor < p.H; floor++ {
			if glyph := runes.LowerBlockElementFromFloat64(min(height-float64(floor), 1)); glyph != runes.Null {
				p.Set(x, p.H-1-floor, glyph, p.barStyle(b.Role, floor))
			}
		}
	}
}

// barFoot draws the start of a bar that is so many lines high, in the upper half of the lowest line.
func (p plot) barFoot(x int, height float64, style screen.Style) {
	switch {
	case height > 0.35:
		p.Set(x, p.H-1, '▀', style)
	case height > 0.15:
		p.Set(x, p.H-1, '━', style)
	case height > 0.03:
		p.Set(x, p.H-1, '─', style)
	}
}

// barStyle fades the fit's bars towards their foot, so that a wall of them does not glare.
func (p plot) barStyle(role figure.Role, floor int) screen.Style {
	if role != figure.Fit || !p.Tints() {
		return screen.In(role)
	}
	return screen.Style{Fore: screen.Shade(figure.Pillar, centre(floor, p.H))}
}

// onBar returns an ink that can be seen on a bar.
func (p plot) onBar(ink screen.Ink) screen.Ink {
	if p.Tints() {
		return screen.Black
	}
	return ink
}
