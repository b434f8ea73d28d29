package main

import (
	"image"
	"image/color"
	"math"
	"strings"
)

// A shape says whether it covers a point, given in pixels from the middle of a cell, with y downwards.
// Shapes stand in for the characters that must join their neighbours, and those that the font lacks.
type shape func(x, y float64) bool

// mask smooths the edges by sampling each pixel on a grid.
func (s shape) mask() *image.Alpha {
	const grid = 4
	mask := image.NewAlpha(image.Rect(0, 0, cellWidth, cellHeight))
	for y := range cellHeight {
		for x := range cellWidth {
			covered := 0
			for i := range grid * grid {
				if s(float64(x-cellWidth/2)+(float64(i%grid)+0.5)/grid, float64(y-cellHeight/2)+(float64(i/grid)+0.5)/grid) {
					covered++
				}
			}
			mask.SetAlpha(x, y, color.Alpha{uint8(255 * covered / (grid * grid))})
		}
	}
	return mask
}

// shapeOf returns nil for a character that is left to the font.
func shapeOf(glyph rune) shape {
	switch {
	case '⠀' <= glyph && glyph <= '⣿':
		return braille(glyph - '⠀')
	case '▁' <= glyph && glyph <= '█':
		return func(_, y float64) bool { return y > cellHeight*(0.5-float64(glyph-'▀')/8) }
	case '░' <= glyph && glyph <= '▓':
		return func(x, y float64) bool { return rune(math.Floor(4*x)+math.Floor(4*y))&3 <= glyph-'░' }
	case '─' <= glyph && glyph <= '╿':
		return boxLine(glyph)
	default:
		return symbol(glyph)
	}
}

func braille(dots rune) shape {
	bits := [4][2]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	return func(x, y float64) bool {
		const pitch, radius = cellWidth / 2, 2.7
		x, y = x+cellWidth/2, y+cellHeight/2
		return dots&bits[int(y/pitch)][int(x/pitch)] != 0 && math.Hypot(math.Mod(x, pitch)-pitch/2, math.Mod(y, pitch)-pitch/2) < radius
	}
}

// boxLine draws arms from the middle of the cell to its sides.
func boxLine(glyph rune) shape {
	among := func(glyphs string) bool { return strings.ContainsRune(glyphs, glyph) }
	left, right := among("─━┐┘┤┬┴┼╮╯"), among("─━┌└├┬┴┼╭╰")
	up, down := among("│└┘├┤┴┼╯╰"), among("│┌┐├┤┬┼╭╮")
	if !left && !right && !up && !down {
		return nil
	}
	half := 1.0
	if among("━") {
		half = 2
	}
	return func(x, y float64) bool {
		across := math.Abs(y) < half && (left && x < half || right && x > -half)
		along := math.Abs(x) < half && (up && y < half || down && y > -half)
		return across || along
	}
}

func symbol(glyph rune) shape {
	return map[rune]shape{
		' ': func(_, _ float64) bool { return false },
		'‖': func(x, y float64) bool { return math.Abs(math.Abs(x)-3) < 1 && math.Abs(y) < 12 },
		'ᵀ': func(x, y float64) bool {
			return math.Abs(y+10) < 1 && math.Abs(x) < 5 || math.Abs(x) < 1 && -10 < y && y < 0
		},
		'▀': func(_, y float64) bool { return y < 0 },
		'⇧': func(x, y float64) bool { return y < 0 && math.Abs(x) < y+8 || y >= 0 && y < 8 && math.Abs(x) < 3 },
		'●': func(x, y float64) bool { return math.Hypot(x, y) < 7 },
		'◎': func(x, y float64) bool { r := math.Hypot(x, y); return r < 3 || 5.5 < r && r < 7.5 },
		'◆': func(x, y float64) bool { return math.Abs(x)+math.Abs(y) < 8 },
		'▲': func(x, y float64) bool { return y < 6.5 && 2*math.Abs(x) < y+7.8 },
	}[glyph]
}

// lowered makes a subscript of a character.
func lowered(full *image.Alpha) shape {
	const scale, drop = 0.7, 6
	return func(x, y float64) bool {
		return full.AlphaAt(int(math.Floor(x/scale+cellWidth/2)), int(math.Floor((y-drop)/scale+cellHeight/2))).A >= 0x80
	}
}
