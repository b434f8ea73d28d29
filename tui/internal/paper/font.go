package paper

import (
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	plottext "gonum.org/v1/plot/text"
)

// sans has the mathematical signs that gonum's own font lacks. It is also wider than any
// font that is likely to stand in for it, so text that is laid out for it has room in an SVG.
func sans() font.Font { return font.Font{Typeface: "DejaVu", Variant: "Sans"} }

var typesetter = sync.OnceValue(func() plottext.Handler {
	face, _ := opentype.Parse(dejavusans.TTF) // the font is embedded, and sound
	return plottext.Plain{Fonts: font.NewCache(font.Collection{{Font: sans(), Face: face}})}
})
