package server

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/ssh"
	"github.com/muesli/termenv"

	"regpath/internal/shell"
	"regpath/tui"
)

// An environment is what a client has sent, as NAME=VALUE, with its TERM last.
type environment []string

func (e environment) get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// terminal describes the client's terminal without asking it anything, since it may never answer.
func (e environment) terminal() tui.Terminal {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(e.colours())
	renderer.SetHasDarkBackground(e.dark())
	return tui.Terminal{Renderer: renderer, Dark: e.dark(), ASCII: !shell.SpeaksUTF8(e.get)}
}

// colours takes 24 bits only from a client that claims them, since their codes are the longest.
func (e environment) colours() termenv.Profile {
	kind := e.get("TERM")
	isOneOf := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(kind, name) })
	}
	switch claim := e.get("COLORTERM"); {
	case e.get("NO_COLOR") != "", kind == "", kind == "dumb", strings.HasPrefix(kind, "vt") && !isOneOf("color"):
		return termenv.Ascii
	case claim == "truecolor", claim == "24bit", isOneOf("direct", "truecolor"):
		return termenv.TrueColor
	case isOneOf("256", "kitty", "alacritty", "wezterm", "ghostty", "foot", "contour", "rio"):
		return termenv.ANSI256
	default:
		return termenv.ANSI
	}
}

// dark goes by COLORFGBG, whose last field is the ground's colour, and otherwise takes the ground to be dark.
func (e environment) dark() bool {
	colours := e.get("COLORFGBG")
	return !strings.HasSuffix(colours, ";7") && !strings.HasSuffix(colours, ";15")
}

// fit returns the part of a window that is drawn in. A window of no size is taken to be 80×24.
func (l Limits) fit(w ssh.Window) ssh.Window {
	if w.Width <= 0 || w.Height <= 0 {
		w = ssh.Window{Width: 80, Height: 24}
	}
	return ssh.Window{Width: min(w.Width, l.Width), Height: min(w.Height, l.Height)}
}
