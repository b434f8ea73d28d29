package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui"
)

// A scene is a terminal, what the explorer opens on in it, and the keys that are then pressed.
type scene struct {
	columns, lines int
	colours        string
	settings       model.Settings
	// lesson and step, if either is set, replace all of the settings but their look.
	lesson string
	step   int
	keys   []string
}

// anyFile opens files by any path, which [os.DirFS] would not.
type anyFile struct{}

func (anyFile) Open(name string) (fs.File, error) { return os.Open(name) }

// frames returns what the explorer shows once its work is done: at first, and after each key.
func (s scene) frames() ([]string, error) {
	keys, err := parseKeys(s.keys)
	if err != nil {
		return nil, err
	}
	explorer, e, err := s.open()
	if err != nil {
		return nil, err
	}
	var frames []string
	for _, msg := range slices.Insert(keys, 0, tea.Msg(tea.WindowSizeMsg{Width: s.columns, Height: s.lines})) {
		explorer.Update(msg)
		if err := e.Wait(nil); err != nil {
			return nil, err
		}
		frames = append(frames, explorer.View())
	}
	return frames, nil
}

func (s scene) open() (*tui.Explorer, *model.Exploration, error) {
	profile, ok := map[string]termenv.Profile{"full": termenv.TrueColor, "256": termenv.ANSI256, "16": termenv.ANSI, "none": termenv.Ascii}[s.colours]
	if !ok {
		return nil, nil, fmt.Errorf("--colours is full, 256, 16 or none, not %q", s.colours)
	}
	lesson, settings, err := s.opening()
	if err != nil {
		return nil, nil, err
	}
	ctx, world := context.Background(), model.World{Files: anyFile{}}
	data, err := model.Load(ctx, world, settings)
	if err != nil {
		return nil, nil, err
	}
	e := model.Explore(ctx, world, data, settings)
	if err := tui.Finish(e, nil); err != nil {
		return nil, nil, err
	}
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(profile)
	explorer := tui.New(e, tui.Terminal{Renderer: renderer, Dark: true})
	if lesson != nil {
		explorer.Teach(lesson, s.step)
	}
	return explorer, e, nil
}

// opening returns the lesson, or nil, and the settings to open on.
func (s scene) opening() (*tui.Lesson, model.Settings, error) {
	if s.lesson == "" && s.step == 0 {
		return nil, s.settings.ForExplorer(), nil
	}
	lesson, err := tui.BuiltinLesson(s.lesson)
	if err != nil {
		return nil, model.Settings{}, err
	}
	settings, err := lesson.Settings(max(s.step, 1), nil)
	settings.Theme, settings.Charset = s.settings.Theme, s.settings.Charset
	return lesson, settings, err
}

// parseKeys reads words of the form KEY or KEY:TIMES. A rest is a nil message.
func parseKeys(words []string) (keys []tea.Msg, err error) {
	for _, word := range words {
		name, times := word, 1
		if at := strings.LastIndex(word, ":"); at > 0 {
			name = word[:at]
			if times, err = strconv.Atoi(word[at+1:]); err != nil || times < 1 {
				return nil, fmt.Errorf("%q does not end in a number of times", word)
			}
		}
		key, ok := keyNamed(name)
		if !ok {
			return nil, fmt.Errorf("there is no key %q", name)
		}
		keys = append(keys, slices.Repeat([]tea.Msg{key}, times)...)
	}
	return keys, nil
}

func keyNamed(name string) (tea.Msg, bool) {
	if utf8.RuneCountInString(name) == 1 {
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}, true
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if name != "" && kind.String() == name {
			return tea.KeyMsg{Type: kind}, true
		}
	}
	return nil, name == "rest"
}
