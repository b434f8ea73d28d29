package chart

import (
	"image"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// A cell has one glyph and one colour, so a series that runs along another hides it. This file lets it show through.

// A trail is the cells that one series has drawn. If it is hidden, it shows in so many columns of every few.
type trail struct {
	prints       []footprint
	shown, every int
	// wins is whether it is of points that may take their cells back from lines.
	wins bool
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

// isHidden reports whether most of a trail has been drawn over.
func (p plot) isHidden(t trail) bool {
	hidden := 0
	for _, f := range t.prints {
		if _, now := p.At(f.at.X, f.at.Y); now.Fore != f.ink {
			hidden++
		}
	}
	return 4*hidden > 3*len(t.prints)
}

// untangle settles which of the series that share cells have them. Small points win, unless they all lie along
// a line, which then shows where they are, or the lines fill an area and would be lost among them.
func (p plot) untangle(lines, clouds []trail) {
	inked := 0
	for _, t := range lines {
		inked += len(t.prints)
	}
	winners := slices.DeleteFunc(slices.Clone(clouds), func(t trail) bool { return !t.wins || inked > 4*p.W || p.isHidden(t) })
	for turn, t := range slices.Concat(clouds, lines) {
		p.surface(t, turn)
	}
	for _, cloud := range winners {
		for _, f := range cloud.prints {
			p.stamp(f.at.X, f.at.Y, f.glyph, screen.Style{Fore: f.ink})
		}
		if !p.Tints() { // so nothing can underlie the points
			for turn, t := range lines {
				p.surface(t, turn)
			}
		}
	}
}

// sparing returns the points of the data that are to take a cell each. If nearly all lie on a fit, and would take most of its cells
// and leave it in flecks, those become dots of its curve instead.
func (p plot) sparing(fits []trail, points cloud, role figure.Role) cloud {
	cells := map[image.Point]bool{}
	for _, t := range fits {
		for _, f := range t.prints {
			cells[f.at] = true
		}
	}
	apart := slices.DeleteFunc(slices.Clone(points.specks), func(s speck) bool { return cells[s.at] })
	if on := len(points.specks) - len(apart); role != figure.Data || on <= 3*len(apart) || 2*on <= len(cells) {
		return points
	}
	for _, s := range points.specks {
		if glyph, style := p.At(s.at.X, s.at.Y); cells[s.at] && runes.IsBraillePattern(glyph) {
			p.Set(s.at.X, s.at.Y, glyph|s.braille, style)
		}
	}
	points.specks = apart
	return points
}

// surface brings back some of a hidden trail. Trails of different turns take different columns.
func (p plot) surface(t trail, turn int) {
	if !p.isHidden(t) {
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

// leastStretch is the fewest columns that read as part of a line, and not as a fleck.
const leastStretch = 3

// isStretch reports whether column x is one of enough neighbours that have the same value.
func isStretch(columns []bool, x int) bool {
	from, to := x, x
	for from > 0 && columns[from-1] == columns[x] {
		from--
	}
	for to < len(columns) && columns[to] == columns[x] {
		to++
	}
	return to-from >= leastStretch
}

// blend keeps a line that runs behind another from showing as flecks. Where it grazes that for a column or two,
// it takes the other's colour, and so has its own only along the stretches where the two part.
func (p plot) blend(t trail) {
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
		glyph, now := p.At(f.at.X, f.at.Y)
		_, above := p.At(f.at.X, f.at.Y-1)
		_, below := p.At(f.at.X, f.at.Y+1)
		if now.Fore == f.ink && over != 0 && !isStretch(shows, f.at.X) && (above.Fore == over || below.Fore == over) {
			now.Fore = over
			p.Set(f.at.X, f.at.Y, glyph, now)
		}
	}
}

// underlay carries the fit's curve on through a stretch where points have taken all its cells, as the ground of those cells.
func (p plot) underlay(t trail) {
	lost := make([]bool, p.W)
	for _, f := range t.prints {
		lost[f.at.X] = true
	}
	for _, f := range t.prints {
		if _, now := p.At(f.at.X, f.at.Y); now.Fore != screen.Of(figure.Data) {
			lost[f.at.X] = false
		}
	}
	for _, f := range t.prints {
		if glyph, now := p.At(f.at.X, f.at.Y); lost[f.at.X] && isStretch(lost, f.at.X) {
			now.Back = screen.Shade(figure.Pillar, 0.05)
			p.Set(f.at.X, f.at.Y, glyph, now)
		}
	}
}

// relabelled returns a line that, if its trail is hidden, names in its label the other line that is never more than a cell away.
func (p plot) relabelled(hidden figure.Line, t trail) figure.Line {
	if !p.isHidden(t) {
		return hidden
	}
	near := func(a, b float64) bool { return math.Abs(p.Y.Position(a)-p.Y.Position(b))*float64(p.H) <= 1 }
	for _, layer := range slices.Backward(p.Layers) {
		over, ok := layer.(figure.Line)
		if ok && over.Label != "" && !over.Behind && slices.Equal(over.X, hidden.X) && slices.EqualFunc(over.Y, hidden.Y, near) {
			hidden.Label += " ≈ " + over.Label
			break
		}
	}
	return hidden
}
