package server

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// frame returns what Bubble Tea writes to get from one screen to the next.
func frame(before, after []string) []byte {
	text := ansi.CursorHomePosition
	for y, line := range after {
		end := "\n"
		if before == nil || before[y] != line {
			text, end = text+line+ansi.EraseLineRight, "\r\n"
		}
		if y < len(after)-1 {
			text += end
		}
	}
	return []byte(text + ansi.CursorPosition(0, len(after)))
}

// looks describes each cell of a screen, less the styles that a blank does not show.
func looks(screen *vt.Emulator) (cells []string) {
	for y := range screen.Height() {
		for x := range screen.Width() {
			c := *screen.CellAt(x, y)
			const bold = 1
			if c.Content == " " && c.Style.Bg == nil && c.Style.Attrs&^bold == 0 {
				c.Style.Fg, c.Style.Attrs = nil, 0
			}
			cells = append(cells, fmt.Sprint(c.Content, c.Style))
		}
	}
	return cells
}

func TestPatchesDrawWhatTheFramesWould(t *testing.T) {
	const width, height, runs = 30, 4, 6
	styles := []string{"", "", "31", "1;38;5;75", "38;5;7", "38;2;1;2;3", "38;5;75;48;5;236", "7", "44", "1"}
	texts := []string{"", " ", "   ", "a", "a b", "⣿⠒", "γ─", "█", "ab", "温"}
	random := rand.New(rand.NewPCG(1, 1))
	whole, patched := vt.NewEmulator(width, height), vt.NewEmulator(width, height)
	p := patcher{out: patched}

	var parts [height][runs]string
	var before []string
	for range 500 {
		for range 3 {
			run := texts[random.IntN(len(texts))]
			if style := styles[random.IntN(len(styles))]; style != "" {
				run = "\x1b[" + style + "m" + run + "\x1b[0m"
			}
			parts[random.IntN(height)][random.IntN(runs)] = run
		}
		var after []string
		for _, line := range parts {
			after = append(after, strings.Join(line[:], ""))
		}
		data := frame(before, after)
		if before = after; random.IntN(50) == 0 {
			data, before = []byte(ansi.EraseEntireScreen), nil
		}
		_, err := io.MultiWriter(whole, &p).Write(data)
		must(t, err)
		if fmt.Sprint(looks(whole)) != fmt.Sprint(looks(patched)) {
			t.Fatalf("after %q, want\n%q\ngot\n%q", data, whole.Render(), patched.Render())
		}
	}
}

// This fails if Bubble Tea comes to write its frames in another way.
func TestAKeySendsOnlyWhatChanged(t *testing.T) {
	v := serve(t, nil).join("--width 1 --gamma 1")
	v.sees("linear")
	v.press("g12")
	v.sees("= 12")
	v.press("3")
	v.sees("= 123")
	if strings.Contains(v.all(), "123") {
		t.Errorf("the whole line was sent again: %q", v.all())
	}
}

func TestWritesWaitForASlowLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		arrive := make(chan struct{})
		p := pacer{ctx: t.Context(), out: io.Discard, ping: func() { <-arrive }}
		var sent atomic.Int64
		go func() {
			for range 10 {
				_, _ = p.Write(bytes.Repeat([]byte{' '}, stretch))
				sent.Add(1)
			}
		}()
		for want := range int64(3) {
			if synctest.Wait(); sent.Load() != want+1 {
				t.Errorf("with %d stretches arrived, %d writes have returned", want, sent.Load())
			}
			arrive <- struct{}{}
		}
		close(arrive)
	})
}

// A counter is a model that counts its messages.
type counter struct {
	tea.Model
	messages int
}

func (c *counter) Update(tea.Msg) (tea.Model, tea.Cmd) { c.messages++; return c, nil }

func TestNewsFromTheBackgroundIsDrawnOnce(t *testing.T) {
	type news struct{}
	var r redrawer
	var c counter
	var passed []string
	for _, msg := range []tea.Msg{news{}, news{}, redraw{}, news{}, tea.KeyMsg{}, redraw{}, tea.QuitMsg{}} {
		switch got := r.filter(&c, msg).(type) {
		case tea.BatchMsg:
			passed = append(passed, fmt.Sprint(len(got)))
		default:
			passed = append(passed, fmt.Sprintf("%T", got))
		}
	}
	// A batch of two holds the timer of a redraw.
	if got := strings.Join(passed, " "); got != "2 1 server.redraw 2 tea.KeyMsg <nil> tea.QuitMsg" || c.messages != 3 {
		t.Errorf("%d messages were delivered, and these passed on: %s", c.messages, got)
	}
}
