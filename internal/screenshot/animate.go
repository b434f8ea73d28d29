package main

import (
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
)

// frameTime is in hundredths of a second.
const frameTime = 10

// animate writes pictures as a GIF that loops. Each frame holds only the pixels that have changed.
func animate(w io.Writer, pictures []*image.RGBA) error {
	palette, nearest := paletteOf(pictures), map[color.RGBA]uint8{}
	var film gif.GIF
	var before *image.RGBA
	for _, picture := range pictures {
		frame, changed := image.NewPaletted(picture.Rect, palette), image.Rectangle{}
		for i := range frame.Pix {
			x, y := i%frame.Stride, i/frame.Stride
			c := picture.RGBAAt(x, y)
			if before != nil && before.RGBAAt(x, y) == c {
				continue
			}
			if nearest[c] == 0 {
				nearest[c] = uint8(1 + palette[1:].Index(c))
			}
			frame.Pix[i], changed = nearest[c], changed.Union(image.Rect(x, y, x+1, y+1))
		}
		before = picture
		if !changed.Empty() {
			film.Image, film.Delay = append(film.Image, frame.SubImage(changed).(*image.Paletted)), append(film.Delay, 0)
		}
		film.Delay[len(film.Delay)-1] += frameTime
	}
	film.Config = image.Config{ColorModel: palette, Width: before.Rect.Dx(), Height: before.Rect.Dy()}
	return gif.EncodeAll(w, &film)
}

// paletteOf returns transparency, and then the commonest colours. Few shades at the edges of glyphs keep a file small.
func paletteOf(pictures []*image.RGBA) color.Palette {
	const size = 32
	counts := map[color.RGBA]int{}
	for _, picture := range pictures {
		for p := range slices.Chunk(picture.Pix, 4) {
			if c := (color.RGBA{p[0], p[1], p[2], p[3]}); c != picture.RGBAAt(0, 0) {
				counts[c]++
			}
		}
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	palette := color.Palette{color.Transparent, pictures[0].RGBAAt(0, 0)}
	for _, c := range colours[:min(len(colours), size-len(palette))] {
		palette = append(palette, c)
	}
	return palette
}
