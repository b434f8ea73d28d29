//go:build unix

package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// script starts a POSIX shell in a terminal, with some keys typed ahead.
func script(t *testing.T, env []string, typed, text string) *sitting {
	t.Helper()
	s := seat(t, exec.Command("sh", "-c", text), nil, append(env, "PATH="+os.Getenv("PATH")))
	s.types(typed).check(s.cmd.Start())
	return s
}

func (s *sitting) output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.raw.String()
}

func TestCommandsAskNothingAndLeaveTypedKeysAlone(t *testing.T) {
	t.Parallel()
	s := script(t, []string{"TERM=xterm-256color"}, "ahead\n", `regpath --version; regpath fit nile; regpath show nile; read line; echo "kept $line"`)
	if s.sees("kept ahead"); strings.Contains(s.output(), "\x1b]11;") {
		t.Error("the terminal was asked for its ground")
	}
}

func TestFramesFollowTheGroundThatTheTerminalReports(t *testing.T) {
	t.Parallel()
	const white, onLight = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\\x1b[?62c", "38;5;26m"
	s := sit(t, nil, []string{"TERM=xterm-256color"}, "nile", "--width", "1", "--gamma", "1").sees("exact").types("L").sees("γ      10")
	if !strings.Contains(s.output(), groundQuery) || strings.Contains(s.output(), onLight) {
		t.Error("a silent terminal was not asked, or not taken for dark")
	}
	s.types(white).until("light colours", func() bool { return strings.Contains(s.raw.String(), onLight) })
	if s.types("q").ends(0).sees("regpath nile --width 1 --gamma 10"); strings.Contains(s.output(), "--gamma 10 --") {
		t.Error("the answer was taken for keys")
	}
	sit(t, nil, []string{"TERM=xterm-256color"}, "show", "nile").sees("exact").ends(0) // though it is never answered
}

func TestColoursGoByTheKindOfTerminal(t *testing.T) {
	t.Parallel()
	for environment, want := range map[string]bool{
		"TERM=screen": true, "TERM=tmux": true, "TERM=foot": true, "TERM=rxvt-unicode": true, "TERM=st CI=true": true,
		"TERM=vt100": false, "TERM=xterm-mono": false, "TERM=foot NO_COLOR=1": false, "TERM=foot CLICOLOR=0": false,
	} {
		s := sit(t, nil, strings.Fields(environment), "show", "nile", "--width", "1", "--theme", "dark").sees("exact").ends(0)
		if regexp.MustCompile(`\x1b\[[0-9;]*[39]\d`).MatchString(s.output()) != want {
			t.Errorf("%s: want colour to be %v", environment, want)
		}
	}
}

func TestCutSequencesAreNotCommands(t *testing.T) {
	t.Parallel()
	s := sit(t, nil, nil, "nile", "--width", "1", "--gamma", "0.001").sees("exact")
	s.types(strings.Repeat("\x1b[1;2C\x1b[1;2D", 50) + "L\x1b[").sees("γ      0.01").types("A").sees("width  1.2")
	if s.types("q").ends(0).sees("regpath nile --width 1.2 --gamma 0.01"); strings.Contains(s.output(), "--gamma 0.01 --") {
		t.Errorf("something else was set: %s", s.emulator)
	}
}

func TestCtrlZSuspendsOnlyUnderAShell(t *testing.T) {
	t.Parallel()
	const explorer = "regpath nile --width 1 --gamma 1"
	script(t, nil, "", explorer).sees("exact").types("\x1a").sees("no shell").types("q").ends(0)

	s := script(t, nil, "", "set -m; "+explorer+"; echo stopped; read line; fg").sees("exact")
	s.types("\x1a").sees("stopped").types("\n").sees("exact").types("q").ends(0).sees(explorer)

	s = script(t, nil, "", `set -m; sh -c "trap '' TSTP; exec `+explorer+`"; :`).sees("exact").types("\x1a")
	s.until("the screen to come back", func() bool { return strings.Count(s.raw.String(), "\x1b[?1049h") == 2 })
	s.types("q").ends(0)
}

func TestASignalDuringAWriteIsHeldOffAndNamed(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := exec.Command("mkfifo", pipe).Run(); err != nil {
		t.Skip("there are no named pipes here:", err)
	}
	// The picture is larger than a pipe holds, so the write lasts until the signal.
	var said strings.Builder
	cmd := exec.Command("regpath", "export", "sine(rows=3000)", "--width", "1", "-o", pipe+".svg")
	cmd.Stderr = &said
	if err := errors.Join(os.Symlink(pipe, pipe+".svg"), cmd.Start()); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close() //nolint:errcheck // It was only read.
	_, _ = io.ReadFull(reader, make([]byte, 1))
	_, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()
	if cmd.ProcessState.ExitCode() != 128+int(syscall.SIGTERM) || !strings.Contains(said.String(), "cannot write") {
		t.Errorf("it ended with %v, and said %q", cmd.ProcessState, said.String())
	}
}
