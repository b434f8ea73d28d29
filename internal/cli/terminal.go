package cli

import (
	"os"
	"runtime"

	"github.com/charmbracelet/lipgloss"
	"golang.org/x/term"

	"regpath/internal/shell"
	"regpath/tui"
)

func localTerminal() tui.Terminal {
	renderer := lipgloss.DefaultRenderer() // Bubble Tea has already asked the terminal for its ground through this one.
	return tui.Terminal{Renderer: renderer, Dark: renderer.HasDarkBackground(), ASCII: !shell.SpeaksUTF8(os.Getenv), Suspend: true, Writer: localFiles{}}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// terminalSize returns zeros and false if f is not a terminal.
func terminalSize(f *os.File) (width, height int, ok bool) {
	width, height, err := term.GetSize(int(f.Fd()))
	if err != nil || width <= 0 || height <= 0 {
		return 0, 0, false
	}
	return width, height, true
}

// interactive reports whether there is a screen to draw on and a keyboard to read.
func interactive() bool {
	if _, _, ok := terminalSize(os.Stdout); !ok || os.Getenv("TERM") == "dumb" {
		return false
	}
	if isTerminal(os.Stdin) || runtime.GOOS == "windows" {
		return true
	}
	keyboard, err := os.Open("/dev/tty")
	return err == nil && keyboard.Close() == nil
}
