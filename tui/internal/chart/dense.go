package chart

import (
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// This file draws a line that swings too often to be followed, as the envelope that it fills.

// A span is the dots from top to just before bottom, in one column.
type span struct{ top, bottom int }

func (s *span) cover(a, b int) {
	if s.top == s.bottom {
		*s = span{a, a}
	}
	*s = span{min(s.top, a, b), max(s.bottom, a+1, b+1)}
}

// spansOf returns what a line covers in each column of dots. It is nil unless the line runs rightward, and far more up and down.
func (p plot) spansOf(runs [][]figure.Point) []span {
	travel := 0.0
	for _, run := range runs {
		for i := 1; i < len(run); i++ {
			if run[i].U < run[i-1].U {
				return nil
			}
			travel += max(run[i].V-run[i-1].V, run[i-1].V-run[i].V)
		}
	}
	if travel*float64(p.H*dotsDown) < float64(8*p.W*dotsAcross) {
		return nil
	}
	spans := make([]span, p.W*dotsAcross)
	for _, run := range runs {
		for i := 1; i < len(run); i++ {
			a, b := p.dot(run[i-1]), p.dot(run[i])
			for k, n := 0, b.X-a.X+1; k < n; k++ {
				spans[a.X+k].cover(a.Y+(b.Y-a.Y)*k/n, a.Y+(b.Y-a.Y)*(k+1)/n)
			}
		}
	}
	return spans
}

func (p plot) fillSpans(spans []span, role figure.Role) {
	for x := range p.W {
		pair := spans[x*dotsAcross:][:dotsAcross]
		for y := range (max(pair[0].bottom, pair[1].bottom) + dotsDown - 1) / dotsDown {
			var dots runes.PatternDots
			for side, s := range pair {
				for dot := max(s.top, y*dotsDown); dot < min(s.bottom, (y+1)*dotsDown); dot++ {
					dots[dotNumbers[side][dot%dotsDown]] = true
				}
			}
			if dots != (runes.PatternDots{}) {
				p.stamp(x, y, runes.BraillePatternFromPatternDots(dots), p.visibleAt(x, y, screen.In(role)))
			}
		}
	}
}
