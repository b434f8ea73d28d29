//go:build unix

package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// patience only turns a hang into a failure; nothing is timed.
const patience = time.Minute

// A sitting is the program running in a pseudo-terminal, seen through a terminal emulator.
type sitting struct {
	t        *testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	tty      *os.File
	modes    *term.State

	mu       sync.Mutex
	emulator *vt.Emulator
	raw      strings.Builder
	changed  chan struct{}
}

// sit starts regpath in a terminal of 100×30 cells. Its input is stdin, if that is not nil.
func sit(t *testing.T, stdin io.Reader, env []string, args ...string) *sitting {
	t.Helper()
	s := seat(t, exec.Command("regpath", args...), stdin, env)
	s.check(s.cmd.Start())
	return s
}

// seat gives a command its terminal, which answers no query.
func seat(t *testing.T, cmd *exec.Cmd, stdin io.Reader, env []string) *sitting {
	t.Helper()
	s := &sitting{t: t, cmd: cmd, emulator: vt.NewEmulator(100, 30), changed: make(chan struct{}, 1)}
	var err error
	if s.keyboard, s.tty, err = pty.Open(); err != nil {
		t.Skip("there are no pseudo-terminals here:", err)
	}
	s.check(pty.Setsize(s.keyboard, &pty.Winsize{Cols: 100, Rows: 30}))
	s.modes, err = term.GetState(int(s.keyboard.Fd()))
	s.check(err)

	s.cmd.Env = append([]string{"TERM=tmux-256color", "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0"}, env...)
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = s.tty, s.tty, s.tty
	if stdin != nil {
		s.cmd.Stdin = stdin
	}
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	t.Cleanup(func() {
		if s.cmd.Process != nil {
			_ = s.cmd.Process.Kill()
		}
		_, _ = s.tty.Close(), s.keyboard.Close()
	})
	go func() { _, _ = io.Copy(io.Discard, s.emulator) }()
	go func() { _, _ = io.Copy(s, s.keyboard) }()
	return s
}

func (s *sitting) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Write takes the program's output.
func (s *sitting) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.changed <- struct{}{}:
	default:
	}
	s.raw.Write(output)
	return s.emulator.Write(output)
}

func (s *sitting) until(what string, done func() bool) {
	s.t.Helper()
	deadline := time.After(patience)
	for {
		s.mu.Lock()
		ok, screen := done(), s.emulator.String()
		s.mu.Unlock()
		if ok {
			return
		}
		select {
		case <-s.changed:
		case <-deadline:
			s.t.Fatalf("waited in vain for %s:\n%s", what, screen)
		}
	}
}

func (s *sitting) sees(texts ...string) *sitting {
	s.t.Helper()
	for _, text := range texts {
		s.until(text, func() bool { return strings.Contains(s.emulator.String(), text) })
	}
	return s
}

func (s *sitting) types(keys string) *sitting {
	s.t.Helper()
	_, err := s.keyboard.WriteString(keys)
	s.check(err)
	return s
}

// ends waits for the program to exit with a code, and for the terminal to be as it was.
func (s *sitting) ends(code int) *sitting {
	s.t.Helper()
	if err := s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != code {
		s.t.Errorf("want exit code %d, got %v", code, err)
	}
	s.until("the main screen and the cursor", func() bool {
		raw := s.raw.String()
		return !s.emulator.IsAltScreen() && strings.LastIndex(raw, "\x1b[?25h") >= strings.LastIndex(raw, "\x1b[?25l")
	})
	modes, err := term.GetState(int(s.keyboard.Fd()))
	if err != nil || !reflect.DeepEqual(modes, s.modes) {
		s.t.Errorf("the terminal's modes were not restored (%v)", err)
	}
	return s
}

func TestKeysResizeAndQuitInATerminal(t *testing.T) {
	t.Parallel()
	const shiftRight, up = "\x1b[1;2C", "\x1b[A"
	s := sit(t, nil, nil, "nile", "--width", "1", "--gamma", "0.001").sees("100 rows", "filter factors", "1e-3", "exact")
	s.types(shiftRight+shiftRight+up).sees("width  1.2", "γ      0.1")

	s.mu.Lock()
	s.emulator.Resize(60, 14)
	s.mu.Unlock()
	s.check(pty.Setsize(s.keyboard, &pty.Winsize{Cols: 60, Rows: 14}))
	s.sees("γ 0.1  width 1.2").types("q").ends(0).sees("regpath nile --width 1.2 --gamma 0.1")
}

func TestKeysWorkWhenTheDataIsPiped(t *testing.T) {
	t.Parallel()
	s := sit(t, strings.NewReader("dose,effect\n1.5,2\n3,5\n4,4\n7,1\n"), []string{"NO_COLOR=1"})
	s.sees("effect ~ dose", "exact").types("?").sees("Help: Fit").types("\x03").ends(0).sees("regpath -")
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.Contains(s.raw.String(), "38;5;") {
		t.Error("NO_COLOR was not honoured")
	}
}

func TestQuitAnswersDuringSlowWork(t *testing.T) {
	t.Parallel()
	s := sit(t, nil, nil, "friedman(rows=30000)", "--width", "3")
	s.sees("preview", "decomposing").types("L").types("q").ends(0).sees("--gamma")
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		s := sit(t, nil, nil, "--width", "1").sees("exact")
		s.check(s.cmd.Process.Signal(signal))
		s.ends(128 + int(signal))
	}
}

func TestAFailureBeforeTheFirstPictureIsPrinted(t *testing.T) {
	t.Parallel()
	sit(t, nil, nil, "--memory", "100").ends(exitFailure).sees("regpath: ", "100 B")
}

func TestALongCommandShowsProgressAndStopsOnCtrlC(t *testing.T) {
	t.Parallel()
	s := sit(t, nil, nil, "fit", "friedman(rows=30000)", "--width", "3").sees("decomposing [").types("\x03")
	exit, _ := errors.AsType[*exec.ExitError](s.cmd.Wait())
	if exit == nil || !strings.Contains(exit.String(), "interrupt") {
		t.Errorf("it ended with %v", exit)
	}
}
