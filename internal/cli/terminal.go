package cli

import (
	"os"
	"runtime"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"regpath/internal/cli/internal/hush"
	"regpath/internal/shell"
	"regpath/tui"
)

// Bubble Tea has been initialized by now.
func init() { hush.End() }

// localTerminal describes standard output by the environment, without asking it anything.
func localTerminal() tui.Terminal {
	renderer, dark := lipgloss.NewRenderer(os.Stdout), shell.Dark(os.Getenv)
	// Lip Gloss knows Windows' consoles and the CLICOLOR variables, but few kinds of terminal.
	if renderer.ColorProfile() == termenv.Ascii && isTerminal(os.Stdout) && !renderer.Output().EnvNoColor() {
		renderer.SetColorProfile(shell.Colours(os.Getenv))
	}
	renderer.SetHasDarkBackground(dark)
	return tui.Terminal{Renderer: renderer, Dark: dark, ASCII: !shell.SpeaksUTF8(os.Getenv)}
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
