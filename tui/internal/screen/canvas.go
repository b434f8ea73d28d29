package screen

import (
	"image"
	"strings"
	"unicode/utf8"
)

// A cell holds one character. The zero cell is blank.
type cell struct {
	glyph rune
	style Style
	// rest holds what follows glyph in a character of several code points.
	rest string
}

// covered is the glyph of a cell under the right half of a wide character.
const covered = -1

// A Canvas is a rectangle of a screen, with its origin at the top left.
// Whatever is drawn outside it is dropped.
type Canvas struct {
	*Theme
	// W and H are the width and height in cells.
	W, H int

	rows   [][]cell
	origin image.Point
}

// New returns a blank screen.
func New(theme *Theme, width, height int) Canvas {
	width, height = max(width, 0), max(height, 0)
	cells := make([]cell, width*height)
	rows := make([][]cell, height)
	for y := range rows {
		rows[y] = cells[y*width : (y+1)*width]
	}
	return Canvas{Theme: theme, W: width, H: height, rows: rows}
}

// Part returns the canvas for a rectangle of c, cut to fit.
func (c Canvas) Part(x, y, width, height int) Canvas {
	x, y = min(max(x, 0), c.W), min(max(y, 0), c.H)
	c.origin = c.origin.Add(image.Pt(x, y))
	c.W, c.H = min(max(width, 0), c.W-x), min(max(height, 0), c.H-y)
	return c
}

// Row returns the canvas for one line of c, which is empty if there is no such line.
func (c Canvas) Row(y int) Canvas {
	if y < 0 {
		return c.Part(0, 0, c.W, 0)
	}
	return c.Part(0, y, c.W, 1)
}

// Bounds returns the place of c on its screen.
func (c Canvas) Bounds() image.Rectangle {
	return image.Rectangle{Min: c.origin, Max: c.origin.Add(image.Pt(c.W, c.H))}
}

func (c Canvas) holds(x, y int) bool { return 0 <= x && x < c.W && 0 <= y && y < c.H }

// At returns the glyph, 0 if blank, and the style of a cell.
func (c Canvas) At(x, y int) (rune, Style) {
	if !c.holds(x, y) {
		return 0, Style{}
	}
	at := c.rows[c.origin.Y+y][c.origin.X+x]
	return at.glyph, at.style
}

// Set draws a glyph that is one cell wide.
func (c Canvas) Set(x, y int, glyph rune, style Style) {
	if c.ASCII && glyph >= utf8.RuneSelf {
		glyph = asciiGlyph(glyph)
	}
	c.put(x, y, cell{glyph: glyph, style: style})
}

// Fill sets every cell.
func (c Canvas) Fill(glyph rune, style Style) {
	for y := range c.H {
		for x := range c.W {
			c.Set(x, y, glyph, style)
		}
	}
}

// put replaces a cell, and blanks the other half of a wide character that it cuts.
func (c Canvas) put(x, y int, with cell) {
	if !c.holds(x, y) {
		return
	}
	row, x := c.rows[c.origin.Y+y], c.origin.X+x
	if row[x].glyph == covered {
		row[x-1] = cell{}
	}
	if x+1 < len(row) && row[x+1].glyph == covered {
		row[x+1] = cell{}
	}
	row[x] = with
}

// String returns the whole screen, without trailing blanks or a final newline.
func (c Canvas) String() string {
	var out strings.Builder
	out.Grow(4 * c.W * c.H)
	for y, row := range c.rows {
		if y > 0 {
			out.WriteByte('\n')
		}
		for len(row) > 0 && row[len(row)-1].invisible() {
			row = row[:len(row)-1]
		}
		c.writeRow(&out, row)
	}
	return out.String()
}

func (c cell) invisible() bool {
	return (c.glyph == 0 || c.glyph == ' ') && c.style.Back == 0 && !c.style.Reverse
}

// writeRow changes style only where the change would show.
func (c Canvas) writeRow(out *strings.Builder, row []cell) {
	var current Style
	var active codes
	for _, at := range row {
		if at.glyph == covered {
			continue
		}
		blends := at.invisible() && current.Back == 0 && !current.Reverse
		if at.style != current && !blends {
			out.WriteString(active.off)
			current, active = at.style, c.codesFor(at.style)
			out.WriteString(active.on)
		}
		out.WriteRune(max(at.glyph, ' '))
		out.WriteString(at.rest)
	}
	out.WriteString(active.off)
}
