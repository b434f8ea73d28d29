package chart

import (
	"image"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/screen"
)

// A cell has one glyph and one colour, so a series that runs along another hides it. This file lets it show through.

// A trail is the cells that one series has drawn. If it is hidden, it shows in so many columns of every few.
type trail struct {
	prints       []footprint
	shown, every int
}

type footprint struct {
	at    image.Point
	glyph rune
	ink   screen.Ink
}

// tracked draws a series, and returns its trail.
func (p plot) tracked(shown, every int, draw func(plot)) trail {
	p.trail = &trail{shown: shown, every: every, prints: make([]footprint, 0, 2*p.W)}
	draw(p)
	return *p.trail
}

// surface brings back some of a trail, if most of it has been drawn over. Trails of different turns take different columns.
func (p plot) surface(t trail, turn int) {
	hidden := 0
	for _, f := range t.prints {
		if _, now := p.At(f.at.X, f.at.Y); now.Fore != f.ink {
			hidden++
		}
	}
	if 4*hidden <= 3*len(t.prints) {
		return
	}
	for _, f := range t.prints {
		if (f.at.X+3*turn)%t.every >= t.shown {
			continue
		}
		if over, _ := p.At(f.at.X, f.at.Y); p.Colours() && runes.IsBraillePattern(over) && runes.IsBraillePattern(f.glyph) {
			f.glyph |= over // so that the curve on top keeps its shape
		}
		p.stamp(f.at.X, f.at.Y, f.glyph, screen.Style{Fore: f.ink})
	}
}

// blend keeps a line that runs behind another from showing as flecks. Where it grazes that for a column or two,
// it takes the other's colour, and so has its own only along the stretches where the two part.
func (p plot) blend(t trail) {
	const leastStretch = 3
	var over screen.Ink
	shows := make([]bool, p.W)
	for _, f := range t.prints {
		if _, now := p.At(f.at.X, f.at.Y); now.Fore == f.ink {
			shows[f.at.X] = true
		} else {
			over = now.Fore
		}
	}
	for _, f := range t.prints {
		from, to := f.at.X, f.at.X
		for from > 0 && shows[from-1] {
			from--
		}
		for to < p.W && shows[to] {
			to++
		}
		glyph, now := p.At(f.at.X, f.at.Y)
		_, above := p.At(f.at.X, f.at.Y-1)
		_, below := p.At(f.at.X, f.at.Y+1)
		if now.Fore == f.ink && over != 0 && to-from < leastStretch && (above.Fore == over || below.Fore == over) {
			now.Fore = over
			p.Set(f.at.X, f.at.Y, glyph, now)
		}
	}
}
