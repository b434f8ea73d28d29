package tui

import (
	"io"
	"io/fs"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"regpath/model"
)

func terminal(profile termenv.Profile) Terminal {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	return Terminal{Renderer: renderer, Dark: true}
}

// settingsOf reads a command line of DATA and then pairs of a flag and its value.
func settingsOf(t *testing.T, line string) model.Settings {
	t.Helper()
	words := strings.Fields(line)
	s := model.Settings{Data: words[0]}
	for i := 1; i < len(words); i += 2 {
		var err error
		if s, err = s.With(strings.NewReplacer("--", "", "-x", "inputs", "-y", "response").Replace(words[i]), words[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func explore(t *testing.T, w model.World, line string) *model.Exploration {
	t.Helper()
	return exploreFrom(t, w, settingsOf(t, line))
}

func exploreFrom(t *testing.T, w model.World, s model.Settings) *model.Exploration {
	t.Helper()
	data, err := model.Load(t.Context(), w, s)
	if err != nil {
		t.Fatal(err)
	}
	e := model.Explore(t.Context(), w, data, s)
	if err := Finish(e, nil); err != nil {
		t.Fatal(err)
	}
	return e
}

// A user sits at an explorer of 100×30 cells, and waits for it after each key.
type user struct {
	*Explorer
	t *testing.T
}

func sitDown(t *testing.T, files fs.FS, line string) user {
	t.Helper()
	return seat(t, explore(t, model.World{Files: files, Cache: model.NewCache(1 << 28)}, line), termenv.TrueColor)
}

func seat(t *testing.T, e *model.Exploration, profile termenv.Profile) user {
	t.Helper()
	u := user{New(e, terminal(profile)), t}
	u.Update(tea.WindowSizeMsg{Width: 100, Height: 30})
	return u
}

// keyNamed returns the key of that name, or else a burst of those letters.
func keyNamed(name string) tea.KeyMsg {
	for kind := tea.KeyType(-100); kind < 128; kind++ {
		if kind != tea.KeyRunes && kind.String() == name {
			return tea.KeyMsg{Type: kind, Runes: []rune(strings.Trim(name, "abcdefghijklmnopqrstuvwxyz+"))}
		}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

func (u user) press(keys ...string) user {
	for _, name := range keys {
		u.Update(keyNamed(name))
		if len(name) > 1 && name[0] == ':' { // an action of the palette
			u.Update(keyNamed("enter"))
		}
		u.settle()
	}
	return u
}

func (u user) settle() user {
	for u.exploration.Busy() {
		if err := u.exploration.Wait(nil); err != nil {
			u.fail(err)
		}
		u.catchUp()
	}
	return u
}

func (u user) screen() string { return ansi.Strip(u.View()) }

func (u user) sees(texts ...string) user {
	u.t.Helper()
	for _, text := range texts {
		if !strings.Contains(u.screen(), text) {
			u.t.Fatalf("the screen lacks %q:\n%s", text, u.screen())
		}
	}
	return u
}

// has checks the settings, as a command line. What a learning would find again is not spelled out.
func (u user) has(line string) user {
	u.t.Helper()
	got := strings.Join(u.exploration.Settings().Args(), " ")
	if u.exploration.Settings().Learned() && got != line {
		got = strings.Join(u.exploration.Args(), " ")
	}
	if got != line {
		u.t.Fatalf("the settings are %q, want %q", got, line)
	}
	return u
}
