package chart

import (
	"image"

	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

func (p plot) line(l figure.Line) {
	runs := p.Trace(l)
	if spans := p.spansOf(runs); spans != nil && !p.ASCII && l.Stroke <= figure.Thick {
		p.fillSpans(spans, l.Role)
		return
	}
	var dots []image.Point
	for _, run := range runs {
		for i := 1; i < len(run); i++ {
			dots = appendSegment(dots, p.dot(run[i-1]), p.dot(run[i]))
		}
	}
	p.stroke(dots, l.Stroke, l.Role)
}

// appendSegment appends the dots from a to b in that order, each once.
func appendSegment(dots []image.Point, a, b image.Point) []image.Point {
	segment := []image.Point{a, b}
	if step := b.Sub(a); max(step.X, -step.X, step.Y, -step.Y) > 1 { // most are shorter, and need no filling in
		segment = graph.GetLinePoints(a, b)
	}
	for i, dot := range segment {
		if segment[0] != a {
			dot = segment[len(segment)-1-i]
		}
		if len(dots) == 0 || dots[len(dots)-1] != dot {
			dots = append(dots, dot)
		}
	}
	return dots
}

// stroke draws a chain of dots.
func (p plot) stroke(dots []image.Point, stroke figure.Stroke, role figure.Role) {
	if p.ASCII {
		p.strokeASCII(dots, stroke, role)
		return
	}
	if stroke == figure.Thick && len(dots) > 3*p.W*dotsAcross {
		stroke = figure.Thin // a line that wiggles this much would blur
	}
	// A grid costs by its area, so it covers only the lines that the dots are on.
	top, bottom := p.H, 0
	for _, dot := range dots {
		top, bottom = min(top, dot.Y/dotsDown), max(bottom, min((dot.Y+1)/dotsDown+1, p.H))
	}
	grid := graph.NewBrailleGrid(p.W, max(bottom-top, 0), 0, 1, 0, 1)
	for i, dot := range dots {
		dot.Y -= top * dotsDown
		if !inked(stroke, i) {
			continue
		}
		grid.Set(dot)
		if stroke == figure.Thick {
			grid.Set(dot.Add(image.Pt(0, 1)))
		}
	}
	for y, row := range grid.BraillePatterns() {
		for x, glyph := range row {
			if glyph != runes.BrailleBlockOffset && (stroke <= figure.Thick || !p.holdsBullet(x, top+y)) { // a broken line can spare the cell
				glyph, style := p.shared(x, top+y, glyph, p.visibleAt(x, top+y, screen.In(role)))
				p.stamp(x, top+y, glyph, style)
			}
		}
	}
}

// inked reports whether a stroke leaves a mark at its i-th dot.
func inked(stroke figure.Stroke, i int) bool {
	switch stroke {
	case figure.Dashed:
		return i%7 < 4
	case figure.Dotted:
		return i%2 == 0
	default:
		return true
	}
}

// strokeASCII draws a glyph for each cell that the chain passes through.
func (p plot) strokeASCII(dots []image.Point, stroke figure.Stroke, role figure.Role) {
	cellOf := func(dot image.Point) image.Point { return image.Pt(dot.X/dotsAcross, dot.Y/dotsDown) }
	for count := 0; len(dots) > 0; count++ {
		cell, stay := cellOf(dots[0]), 1
		for stay < len(dots) && cellOf(dots[stay]) == cell {
			stay++
		}
		if stroke != figure.Dashed || count%3 < 2 {
			p.stamp(cell.X, cell.Y, asciiStroke(stroke, dots[0], dots[stay-1]), screen.In(role))
		}
		dots = dots[stay:]
	}
}

// asciiStroke returns the glyph most like a line's passage through one cell.
func asciiStroke(stroke figure.Stroke, enter, leave image.Point) rune {
	switch drop := leave.Y - enter.Y; {
	case stroke == figure.Thick:
		return '*'
	case stroke == figure.Dotted:
		return '.'
	case drop > 1:
		return '\\'
	case drop < -1:
		return '/'
	default:
		return [dotsDown]rune{'\'', '-', '-', '_'}[enter.Y%dotsDown]
	}
}
