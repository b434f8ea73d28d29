package main

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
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

// paint draws a terminal's screen.
func paint(screen *vt.Emulator, dark bool) (image.Image, error) {
	regular, err := newFace(gomono.TTF)
	if err != nil {
		return nil, err
	}
	heavy, err := newFace(gomonobold.TTF)
	if err != nil {
		return nil, err
	}
	var ink, ground color.Color = color.RGBA{0xe4, 0xe7, 0xec, 0xff}, color.RGBA{0x11, 0x15, 0x1c, 0xff}
	if !dark {
		ink, ground = ground, color.White
	}
	picture := image.NewRGBA(image.Rect(0, 0, screen.Width()*cellWidth+2*margin, screen.Height()*cellHeight+2*margin))
	draw.Draw(picture, picture.Bounds(), image.NewUniform(ground), image.Point{}, draw.Src)
	for y := range screen.Height() {
		for x := range screen.Width() {
			cell, face := screen.CellAt(x, y), regular
			fore, back := cmp.Or(cell.Style.Fg, ink), cmp.Or(cell.Style.Bg, ground)
			if cell.Style.Attrs&reverse != 0 {
				fore, back = back, fore
			}
			if cell.Style.Attrs&bold != 0 {
				face = heavy
			}
			area := image.Rect(0, 0, cellWidth, cellHeight).Add(image.Pt(margin+x*cellWidth, margin+y*cellHeight))
			draw.Draw(picture, area, image.NewUniform(back), image.Point{}, draw.Src)
			glyph, _ := utf8.DecodeRuneInString(cell.Content)
			mask, err := maskOf(glyph, face)
			if err != nil {
				return nil, err
			}
			draw.DrawMask(picture, area, image.NewUniform(fore), image.Point{}, mask, image.Point{}, draw.Over)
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
