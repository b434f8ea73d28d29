package main

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/vt"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// The measures, in pixels. They suit a display of double density.
const (
	cellWidth, cellHeight = 16, 32
	fontSize, baseline    = 26, 25
	margin                = 24
)

// The attributes of a cell, as the emulator numbers them.
const (
	bold    = 1 << 0
	reverse = 1 << 5
)

// The font lacks these subscripts.
const subscripts, subscripted = "ᵢⱼₖₘₙ", "ijkmn"

// A brush paints the frames of one terminal.
type brush struct {
	columns, lines int
	ink, ground    color.Color
	regular, heavy font.Face
	masks          map[letter]*image.Alpha
}

type letter struct {
	glyph rune
	face  font.Face
}

func newBrush(columns, lines int, dark bool) (*brush, error) {
	if columns < 1 || lines < 1 {
		return nil, fmt.Errorf("a terminal cannot be %d×%d", columns, lines)
	}
	b := &brush{
		columns: columns, lines: lines, masks: map[letter]*image.Alpha{},
		ink: color.RGBA{0xe4, 0xe7, 0xec, 0xff}, ground: color.RGBA{0x11, 0x15, 0x1c, 0xff},
	}
	if !dark {
		b.ink, b.ground = b.ground, color.White
	}
	var err error
	if b.regular, err = newFace(gomono.TTF); err == nil {
		b.heavy, err = newFace(gomonobold.TTF)
	}
	return b, err
}

// paint draws the screen that a terminal makes of a frame.
func (b *brush) paint(frame string) (*image.RGBA, error) {
	screen := vt.NewEmulator(b.columns, b.lines)
	if _, err := screen.WriteString(strings.ReplaceAll(frame, "\n", "\r\n")); err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, b.columns*cellWidth+2*margin, b.lines*cellHeight+2*margin))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(b.ground), image.Point{}, draw.Src)
	for y := range b.lines {
		for x := range b.columns {
			cell, l := screen.CellAt(x, y), letter{face: b.regular}
			fore, back := cmp.Or(cell.Style.Fg, b.ink), cmp.Or(cell.Style.Bg, b.ground)
			if cell.Style.Attrs&reverse != 0 {
				fore, back = back, fore
			}
			if cell.Style.Attrs&bold != 0 {
				l.face = b.heavy
			}
			l.glyph, _ = utf8.DecodeRuneInString(cell.Content)
			if b.masks[l] == nil {
				var err error
				if b.masks[l], err = maskOf(l.glyph, l.face); err != nil {
					return nil, err
				}
			}
			area := image.Rect(0, 0, cellWidth, cellHeight).Add(image.Pt(margin+x*cellWidth, margin+y*cellHeight))
			draw.Draw(picture, area, image.NewUniform(back), image.Point{}, draw.Src)
			draw.DrawMask(picture, area, image.NewUniform(fore), image.Point{}, b.masks[l], image.Point{}, draw.Over)
		}
	}
	return picture, nil
}

func newFace(ttf []byte) (font.Face, error) {
	parsed, err := opentype.Parse(ttf)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72})
}

// maskOf returns how much of each pixel of a cell a character covers.
func maskOf(glyph rune, face font.Face) (*image.Alpha, error) {
	if covers := shapeOf(glyph); covers != nil {
		return covers.mask(), nil
	}
	if _, ok := face.GlyphAdvance(glyph); !ok {
		at := slices.Index([]rune(subscripts), glyph)
		if at < 0 {
			return nil, fmt.Errorf("neither the font nor shapeOf has %q", glyph)
		}
		full, err := maskOf(rune(subscripted[at]), face)
		return lowered(full).mask(), err
	}
	mask := image.NewAlpha(image.Rect(0, 0, cellWidth, cellHeight))
	(&font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: fixed.P(0, baseline)}).DrawString(string(glyph))
	return mask, nil
}
