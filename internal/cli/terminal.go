package cli

import (
	"cmp"
	"os"
	"runtime"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"golang.org/x/term"

	"regpath/tui"
)

func localTerminal() tui.Terminal {
	renderer := lipgloss.DefaultRenderer() // Bubble Tea has already asked the terminal for its ground through this one.
	return tui.Terminal{Renderer: renderer, Dark: renderer.HasDarkBackground(), ASCII: !speaksUTF8(os.Getenv), Suspend: true, Writer: localFiles{}}
}

// speaksUTF8 goes by the locale or, if none is set, by the kind of terminal.
func speaksUTF8(getenv func(string) string) bool {
	if locale := cmp.Or(getenv("LC_ALL"), getenv("LC_CTYPE"), getenv("LANG")); locale != "" {
		return strings.Contains(strings.ReplaceAll(strings.ToLower(locale), "-", ""), "utf8")
	}
	kind := getenv("TERM")
	return kind != "dumb" && kind != "linux" && !strings.HasPrefix(kind, "vt")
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
