package shell

import (
	"slices"
	"strings"

	"github.com/muesli/termenv"
)

// Colours goes by a terminal's environment. It takes 24 bits only from one that claims them, since their codes are the longest.
func Colours(getenv func(string) string) termenv.Profile {
	kind := getenv("TERM")
	isOneOf := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(kind, name) })
	}
	monochrome := strings.HasPrefix(kind, "vt") && !strings.HasPrefix(kind, "vte") && !isOneOf("color") || strings.HasSuffix(kind, "-m") || isOneOf("mono")
	switch claim := getenv("COLORTERM"); {
	case getenv("NO_COLOR") != "", kind == "", kind == "dumb", monochrome:
		return termenv.Ascii
	case claim == "truecolor", claim == "24bit", isOneOf("direct", "truecolor"):
		return termenv.TrueColor
	case isOneOf("256", "kitty", "alacritty", "wezterm", "ghostty", "foot", "contour", "rio"):
		return termenv.ANSI256
	default:
		return termenv.ANSI
	}
}

// Dark goes by COLORFGBG, whose last field is the ground's colour, and otherwise takes the ground to be dark.
func Dark(getenv func(string) string) bool {
	colours := getenv("COLORFGBG")
	return !strings.HasSuffix(colours, ";7") && !strings.HasSuffix(colours, ";15")
}
