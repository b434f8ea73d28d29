package chart

import (
	"math"
	"sort"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

// eachBandCell visits the cells that a band touches, with the part of each that
// it covers: from foot to top, where 0 is the cell's floor and 1 its ceiling.
func (p plot) eachBandCell(b figure.Band, visit func(x, y int, foot, top float64)) {
	for x := range p.W {
		at := p.X.Value(centre(x, p.W))
		i := sort.SearchFloat64s(b.X, at)
		if i == 0 || i == len(b.X) {
			continue
		}
		part := (at - b.X[i-1]) / (b.X[i] - b.X[i-1])
		level := func(edge []float64) float64 {
			return min(max(p.Y.Position((1-part)*edge[i-1]+part*edge[i]), 0), 1) * float64(p.H)
		}
		low, high := level(b.Low), level(b.High)
		for floor := math.Floor(low); floor < high; floor++ {
			visit(x, p.H-1-int(floor), max(low-floor, 0), min(high-floor, 1))
		}
	}
}

// band tints the cells that are mostly inside it.
func (p plot) band(b figure.Band) {
	p.eachBandCell(b, func(x, y int, foot, top float64) {
		switch {
		case top-foot < 0.5:
		case p.Tints():
			p.Set(x, y, ' ', screen.Style{Back: screen.Of(b.Role)})
		default:
			p.Set(x, y, '░', screen.In(b.Role))
		}
	})
}

// smoothBands redraws the edges of bands to an eighth of a cell, where nothing
// else has been drawn. Blocks that hang from a cell's ceiling are missing from
// most fonts, so a lower edge is a standing block in reverse.
func (p plot) smoothBands() {
	if !p.Tints() || p.ASCII {
		return
	}
	for _, layer := range p.Layers {
		b, ok := layer.(figure.Band)
		if !ok {
			continue
		}
		p.eachBandCell(b, func(x, y int, foot, top float64) {
			switch glyph, _ := p.At(x, y); {
			case glyph > ' ' || top-foot == 1:
			case foot == 0:
				p.Set(x, y, runes.LowerBlockElementFromFloat64(top), screen.In(b.Role))
			case top == 1:
				p.Set(x, y, runes.LowerBlockElementFromFloat64(foot), screen.Style{Fore: screen.Of(b.Role), Reverse: true})
			}
		})
	}
}
