package server

import (
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/ssh"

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
	renderer, dark := lipgloss.NewRenderer(io.Discard), shell.Dark(e.get)
	renderer.SetColorProfile(shell.Colours(e.get))
	renderer.SetHasDarkBackground(dark)
	return tui.Terminal{Renderer: renderer, Dark: dark, ASCII: !shell.SpeaksUTF8(e.get)}
}

// fit returns the part of a window that is drawn in. A window of no size is taken to be 80×24.
func (l Limits) fit(w ssh.Window) ssh.Window {
	if w.Width <= 0 || w.Height <= 0 {
		w = ssh.Window{Width: 80, Height: 24}
	}
	return ssh.Window{Width: min(w.Width, l.Width), Height: min(w.Height, l.Height)}
}
