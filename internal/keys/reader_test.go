package keys

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// A listener notes what Bubble Tea makes of its input, until Ctrl-C.
type listener struct{ heard []string }

func (*listener) Init() tea.Cmd { return nil }
func (*listener) View() string  { return "" }

func (l *listener) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		l.heard = append(l.heard, fmt.Sprint("mouse", msg.X))
	case tea.KeyMsg:
		switch {
		case msg.Type == tea.KeyCtrlC:
			return l, tea.Quit
		case msg.Type == tea.KeyEsc:
			l.heard = append(l.heard, "esc")
		case msg.Type == tea.KeyRunes && !msg.Paste && !msg.Alt:
			l.heard = append(l.heard, strings.Split(msg.String(), "")...)
		default:
			l.heard = append(l.heard, msg.String())
		}
	}
	return l, nil
}

// hear sends parts with a gap after each, on a clock of its own, and returns the keys that they make.
func hear(t *testing.T, gap time.Duration, parts ...string) string {
	t.Helper()
	var l listener
	synctest.Test(t, func(t *testing.T) {
		in, out := io.Pipe()
		go func() {
			for _, part := range parts {
				_, _ = io.WriteString(out, part)
				time.Sleep(gap)
			}
			_, _ = io.WriteString(out, "\x03")
			_ = out.Close()
		}()
		program := tea.NewProgram(&l, tea.WithInput(&Reader{Source: Stream(in)}), tea.WithOutput(io.Discard), tea.WithoutSignalHandler())
		if _, err := program.Run(); err != nil {
			t.Error(err)
		}
	})
	return strings.Join(l.heard, " ")
}

var samples = map[string]string{
	"\x1b[A": "up", "\x1bOA": "up", "\x1bOH": "home", "\x1b[1;2C": "shift+right", "\x1b[Z": "shift+tab", "\x1b[5~": "pgup",
	"\x1b[<0;12;5M": "mouse11", "\x1b[M +%": "mouse10", "温": "温", "\x1b[200~q A\x1b[201~": "[q A]",
	"\x1b]11;rgb:ffff/ffff/ffff\x1b\\": "", "\x1b]11;rgb:0/0/0\a": "", "\x1b[?62;4c": "", "\x1b[3$": "",
}

func TestASequenceIsOneKeyWhereverItIsCut(t *testing.T) {
	for sequence, want := range samples {
		for _, gap := range []time.Duration{time.Millisecond, 300 * time.Millisecond} {
			cuts := [][]string{nil}
			for i := range len(sequence) {
				cuts[0] = append(cuts[0], sequence[i:i+1])
				cuts = append(cuts, slices.DeleteFunc([]string{sequence[:i], sequence[i:]}, func(part string) bool { return part == "" }))
			}
			for _, parts := range cuts {
				got := hear(t, gap, parts...)
				if gap > escapeWait { // the escape has been given up on by then
					got = strings.ReplaceAll(strings.TrimSpace(strings.TrimPrefix(got, "esc")), "\x1b", "")
				}
				if got != want {
					t.Errorf("%q with gaps of %v gives %q, want %q", parts, gap, got, want)
				}
			}
		}
	}
}

func TestABurstLosesNothing(t *testing.T) {
	for sequence, name := range samples {
		for lead := range 7 {
			want := strings.Fields(strings.Repeat("l ", lead) + strings.Repeat(name+" ", 100))
			if got := hear(t, 0, strings.Repeat("l", lead)+strings.Repeat(sequence, 100)); got != strings.Join(want, " ") {
				t.Errorf("%q gives %q", sequence, got)
			}
		}
	}
}

func TestKeysAroundAnEscapeStayThemselves(t *testing.T) {
	const quick, slow = time.Millisecond, 5 * time.Second
	for _, c := range []struct {
		gap   time.Duration
		parts []string
		want  string
	}{
		{slow, []string{"\x1b"}, "esc"},
		{quick, []string{"\x1b", "q"}, "esc q"},
		{quick, []string{"\x1b\x1b[A"}, "esc up"},
		{quick, []string{"\x1bb"}, "alt+b"},
		{slow, []string{"\x1b", "[", "A"}, "esc [ A"},
		{2 * escapeWait, []string{"\x1b", "[", "[", "]"}, "esc [ [ ]"},
		{2 * escapeWait, []string{"\x1b", "O", "0.2"}, "esc O 0 . 2"},
		{quick, []string{"\x1b[[A\x1bOMl"}, "l"},
		{quick, []string{"\x1b[1;"}, ""}, // and Ctrl-C gets through
		{quick, []string{"\x1b[" + strings.Repeat("1;", 500) + "Al"}, "l"},
	} {
		if got := hear(t, c.gap, c.parts...); got != c.want {
			t.Errorf("%q with gaps of %v gives %q, want %q", c.parts, c.gap, got, c.want)
		}
	}
}

// A flood is always ready.
type flood struct{ io.Reader }

func (flood) Ready(time.Duration) bool { return true }

func TestAnyInputFitsTheBuffer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{"\x1b", "\x1b\x1b\x1b[O]M1;?A\a\\\xe6\xb8", "\x1b[" + strings.Repeat("1", 60) + "A"} {
		input := make([]byte, 50_000)
		for i := range input {
			input[i] = alphabet[random.IntN(len(alphabet))]
		}
		r, p := Reader{Source: flood{strings.NewReader(string(input))}}, make([]byte, leastBuffer)
		for {
			n, err := r.Read(p)
			if n > len(p) || len(r.held) > longest+1 {
				t.Fatalf("%d bytes are given and %d held", n, len(r.held))
			}
			if errors.Is(err, io.EOF) {
				break
			}
		}
	}
}
