// Package screen is a grid of styled terminal cells. All that the explorer
// shows passes through it, so a frame cannot wrap, overflow, or carry control
// characters from a file.
package screen

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"regpath/tui/internal/figure"
)

// An Ink is one of a theme's colours. The zero Ink is the terminal's own.
type Ink uint8

// shades is the number of inks in each ramp.
const shades = 32

// Black and White are for marks on a heat map, which is the same on any ground.
// Stripe is a ground just off the terminal's own.
const (
	Black = Ink(figure.Roles) + iota
	White
	Stripe
	firstShade
)

// Of returns the ink of a role.
func Of(role figure.Role) Ink { return Ink(role) }

// Shade returns the ink at a place between 0 and 1 on a ramp.
func Shade(ramp figure.Ramp, shade float64) Ink {
	return firstShade + Ink(ramp)*shades + Ink(min(max(shade, 0), 1)*(shades-1)+0.5)
}

// A Style is the look of a cell.
type Style struct {
	Fore, Back    Ink
	Bold, Reverse bool
}

// In returns the style of text in a role.
func In(role figure.Role) Style { return Style{Fore: Of(role)} }

// Strong returns the style of bold text in a role.
func Strong(role figure.Role) Style { return Style{Fore: Of(role), Bold: true} }

// A Theme turns styles into escape codes for one terminal.
// It is not safe for concurrent use.
type Theme struct {
	// Dark is whether the terminal's ground is dark, and ASCII whether
	// frames keep to seven bits. Either may change between frames.
	Dark, ASCII bool

	renderer *lipgloss.Renderer
	codes    map[look]codes
}

type look struct {
	Style
	dark bool
}

// codes switch a style on and off.
type codes struct{ on, off string }

// NewTheme returns a theme that writes colours as renderer's terminal takes them.
func NewTheme(renderer *lipgloss.Renderer) *Theme {
	return &Theme{renderer: renderer, codes: map[look]codes{}}
}

// Colours reports whether there are any.
func (t *Theme) Colours() bool { return t.renderer.ColorProfile() != termenv.Ascii }

// Tints reports whether there are colours enough for soft backgrounds.
// Without them, areas are shaded with glyphs.
func (t *Theme) Tints() bool { return t.renderer.ColorProfile() <= termenv.ANSI256 }

// Gradients reports whether there are colours enough for a smooth ramp of one hue.
func (t *Theme) Gradients() bool { return t.renderer.ColorProfile() == termenv.TrueColor }

// codesFor asks Lip Gloss once for each style: rendering every run of cells
// through it would take most of a frame's time.
func (t *Theme) codesFor(s Style) codes {
	key := look{s, t.Dark}
	c, ok := t.codes[key]
	if !ok {
		style := t.renderer.NewStyle().Foreground(t.colour(s.Fore)).Background(t.colour(s.Back))
		c.on, c.off, _ = strings.Cut(style.Bold(s.Bold).Reverse(s.Reverse).Render("x"), "x")
		t.codes[key] = c
	}
	return c
}

func (t *Theme) colour(ink Ink) lipgloss.TerminalColor {
	switch {
	case ink == Of(figure.Plain):
		return lipgloss.NoColor{}
	case ink == Black:
		return lipgloss.Color("#000000")
	case ink == White:
		return lipgloss.Color("#ffffff")
	case ink == Stripe && t.Dark:
		return lipgloss.CompleteColor{TrueColor: "#222833", ANSI256: "235"}
	case ink == Stripe:
		return lipgloss.CompleteColor{TrueColor: "#edf0f4", ANSI256: "255"}
	case ink >= firstShade && t.Tints():
		ramp, shade := figure.Ramp((ink-firstShade)/shades), float64((ink-firstShade)%shades)/(shades-1)
		return lipgloss.CompleteColor{TrueColor: ramp.At(shade, t.Dark).Hex(), ANSI256: strconv.Itoa(int(ramp.Of256(shade, t.Dark)))}
	case ink >= firstShade:
		ink = Of(figure.Data)
	}
	c := figure.Role(ink).Colour(t.Dark)
	return lipgloss.CompleteColor{
		TrueColor: c.Full().Hex(),
		ANSI256:   strconv.Itoa(int(c.Of256)),
		ANSI:      strconv.Itoa(int(c.Of16)),
	}
}
