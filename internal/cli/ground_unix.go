//go:build unix

package cli

import (
	"context"
	"os"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"regpath/model"
	"regpath/tui"
)

// This file asks a terminal whether its ground is dark.

// groundQuery ends in a question that nearly every terminal answers, so that one that ignores the first is not waited for.
const groundQuery = ansi.RequestBackgroundColor + ansi.RequestPrimaryDeviceAttributes

// groundWait is how long an answer is waited for, so that it does not land at the shell's prompt.
const groundWait = 400 * time.Millisecond

// worthAsking reports whether the ground matters, and the terminal is of a kind that may tell it.
func worthAsking(t tui.Terminal, s model.Settings) bool {
	kind := os.Getenv("TERM")
	for _, silent := range []string{"screen", "tmux", "linux", "dumb"} {
		if strings.HasPrefix(kind, silent) {
			return false
		}
	}
	return s.Theme == model.AutoTheme && isTerminal(os.Stdout) && t.Renderer.ColorProfile() != termenv.Ascii
}

// groundIn reads a reply, and reports whether it is about the ground.
func groundIn(reply string) (dark, ok bool) {
	spec, ok := strings.CutPrefix(strings.TrimRight(reply, "\a\x1b\\"), "\x1b]11;")
	if given := ansi.XParseColor(spec); ok && given != nil {
		colour, _ := colorful.MakeColor(given)
		_, _, lightness := colour.Hsl()
		return lightness < 0.5, true
	}
	return false, false
}

func endsAnswer(reply string) bool { return strings.HasPrefix(reply, "\x1b[?") }

// stillTerminal is the terminal for one frame. It is not asked while keys are waiting, since those are the shell's.
func stillTerminal(s model.Settings) tui.Terminal {
	t := localTerminal()
	if !worthAsking(t, s) {
		return t
	}
	k, err := openKeyboard()
	if err != nil {
		return t
	}
	defer k.close()
	if !k.inForeground() {
		return t
	}
	modes, err := term.MakeRaw(int(k.Fd()))
	if err != nil {
		return t
	}
	defer term.Restore(int(k.Fd()), modes) //nolint:errcheck // The terminal has gone.
	if k.ready(0) {
		return t
	}
	answered := false
	k.keys.Reply = func(reply string) {
		if dark, ok := groundIn(reply); ok {
			t.Dark = dark
		}
		answered = answered || endsAnswer(reply)
	}
	_, err = os.Stdout.WriteString(groundQuery)
	for deadline := time.Now().Add(groundWait); err == nil && !answered && time.Now().Before(deadline) && k.ready(time.Until(deadline)); {
		_, err = k.Read(make([]byte, 256))
	}
	return t
}

// followGround returns the options by which an explorer asks as it starts, and takes the answer with its keys.
func followGround(k *keyboard) []tea.ProgramOption {
	var program *tea.Program
	var asked time.Time
	answer, answered := context.WithCancel(context.Background())
	k.keys.Reply = func(reply string) {
		if dark, ok := groundIn(reply); ok {
			go program.Send(tui.Ground{Dark: dark})
		} else if endsAnswer(reply) {
			answered()
		}
	}
	return []tea.ProgramOption{
		func(p *tea.Program) { program = p },
		tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
			if _, quits := msg.(tea.QuitMsg); quits {
				select {
				case <-answer.Done():
				case <-time.After(time.Until(asked.Add(groundWait))):
				}
			} else if asked.IsZero() { // by the first message, the terminal no longer echoes
				asked = time.Now()
				_, _ = os.Stdout.WriteString(groundQuery)
			}
			return msg
		}),
	}
}
