package server

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	gossh "golang.org/x/crypto/ssh"

	"regpath/internal/shell"
	"regpath/model"
	"regpath/model/data"
)

func hasBraille(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return '⠁' <= r && r <= '⣿' })
}

// extent returns the columns and lines that a screen's text takes.
func extent(screen string) (width, height int) {
	for line := range strings.Lines(strings.TrimRight(screen, " \n")) {
		width, height = max(width, ansi.StringWidth(strings.TrimRight(line, " \n"))), height+1
	}
	return width, height
}

func (v *visitor) fills(width, height int) {
	v.t.Helper()
	v.until(v.t, "a frame of the window's size", func(now string) bool {
		w, h := extent(now)
		return w == width-1 && h == height && strings.Contains(now, "exact")
	})
}

func TestVisitorsHaveTheirOwnTerminalsAndStates(t *testing.T) {
	f := serve(t, nil)
	rich := f.joinWith("", "xterm-256color", 120, 36, "COLORTERM=truecolor")
	plain := f.joinWith("nile --gamma 0.5", "vt100", 80, 24)
	rich.fills(120, 36)
	plain.fills(80, 24)
	if !hasBraille(rich.now()) || !strings.Contains(rich.all(), "38;2;") {
		t.Errorf("no braille or no 24-bit colour in:\n%s", rich.now())
	}
	if strings.ContainsFunc(plain.all(), func(r rune) bool { return r > '~' }) || strings.Contains(plain.all(), "38;") {
		t.Errorf("a VT100 was sent %q", plain.all())
	}

	rich.press("2")
	rich.sees("[2 Spectrum]")
	must(t, rich.session.WindowChange(20, 90))
	rich.mu.Lock()
	rich.screen.Resize(90, 20)
	rich.mu.Unlock()
	rich.fills(90, 20)

	rich.press("q")
	rich.ends(0, "ssh -t -p 2222 example.org demo --kernel", "--view spectrum")
	plain.press("q")
	plain.ends(0, "example.org nile --width", "--gamma 0.5\r\n")
	wantWords(t, f.log.await(t, "msg=left"), "msg=connected", "msg=joined", "user=visitor", "term=vt100")
}

func TestVisitorsOpenOnTheFirstTable(t *testing.T) {
	f := serve(t, func(c *Config) { c.Tables = []*data.Source{source(t, "trial.csv"), source(t, "trial.csv")} })
	for command, want := range map[string]string{
		"": "example.org trial.csv\r\n", "trial.csv-2": "example.org trial.csv-2\r\n",
		"regpath ../study/trial.csv -y 'blood level'": `trial.csv -y '"blood level"'`,
	} {
		v := f.join(command)
		v.sees("blood level ~ dose")
		v.press("q")
		v.ends(0, want)
	}
}

func TestTheTourAndTheHelp(t *testing.T) {
	f := serve(t, nil)
	f.join("tour").sees("enter next")
	for _, command := range []string{"help", "--help", "regpath -h"} {
		out, _, _ := f.run(command, "")
		wantWords(t, out, "ssh -t -p 2222 example.org tour", "co2", "--gamma", "8MiB")
	}
}

func TestPipedDataGivesOneFrameAndIsNotKept(t *testing.T) {
	f := serve(t, nil, func(s *Server) { s.world.Cache = new(model.Cache) })
	out, errs, code := f.run("--size 90x20", table)
	if _, height := extent(out); code != 0 || height != 20 || !hasBraille(out) || strings.Contains(out, "\x1b") {
		t.Errorf("got code %d, %s and:\n%s", code, errs, out)
	}
	wantWords(t, out, "blood level ~ dose")
	if !reflect.ValueOf(f.server.world.Cache).Elem().IsZero() {
		t.Error("the shared cache was used")
	}

	out, errs, _ = f.run("nile", "")
	wantWords(t, out+errs, "100 rows", "to explore this live: ssh -t -p 2222 example.org nile")
}

func TestBadCommandsAreExplained(t *testing.T) {
	f := serve(t, nil)
	for command, want := range map[string]string{
		"--gamma x":        "give a finite number",
		"--nothing":        "unknown flag",
		"--df 3 --gamma 1": "give one",
		"'open":            "quote that is not closed",
		"tour":             "needs a terminal",
		"--size 9999x9":    "up to 400x150",
		"-":                "empty",
		"a\x1b[2Jb":        "a\ufffd[2Jb: no such data",
	} {
		if out, errs, code := f.run(command, ""); code == 0 || out != "" || !strings.Contains(errs, want) {
			t.Errorf("%q gives code %d, %q and %q", command, code, out, errs)
		}
	}
}

func TestAVisitorReachesNoFile(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	secret := filepath.Join(folder, "secret.csv")
	must(t, os.WriteFile(secret, []byte(table), 0o600))
	f := serve(t, nil)

	// A file that is there and one that is not get the same answer.
	for _, name := range []string{"secret.csv", filepath.ToSlash(secret), "absent.csv", "."} {
		if out, errs, code := f.run(protected(name, shell.POSIX), ""); code != exitFailure || out != "" || !strings.Contains(errs, "no file can be opened here") {
			t.Errorf("%s gives code %d, %q and %q", name, code, out, errs)
		}
	}
	for _, command := range []string{"cat secret.csv", "export demo -o made.svg", "fit demo --save made.json", "demo > made.txt"} {
		if out, errs, code := f.run(command, ""); code != exitUsage || out != "" {
			t.Errorf("%s gives code %d, %q and %q", command, code, out, errs)
		}
	}

	v := f.joinWith("", "xterm", 160, 60)
	v.sees("exact")
	v.press("?")
	forFiles := regexp.MustCompile(`file|save|export`)
	if help := v.sees("Go further"); forFiles.MatchString(help) {
		t.Errorf("the keys include one for files:\n%s", help)
	}
	// An action's own name would put it first in the palette, as it does the one that picks a dataset.
	v.press(":dataset")
	v.sees("pick a dataset")
	for _, name := range []string{"open", "reload", "export", "save"} {
		v.press("\x15") // clears the line
		v.sees("type a word")
		v.press(name)
		palette := v.sees("› " + name + "│")
		if _, offered, _ := strings.Cut(palette, "› "+name+"│"); forFiles.MatchString(offered) {
			t.Errorf("the palette offers an action for files:\n%s", palette)
		}
	}
	v = f.join("")
	v.sees("exact")
	v.press("odsecret.csv\r")
	v.sees("no file can be opened here")
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestNothingIsForwardedAndThereIsNoSubsystem(t *testing.T) {
	f := serve(t, nil)
	client, session := f.connect()
	if _, err := client.Dial("tcp", f.address); err == nil {
		t.Error("a local forward was allowed")
	}
	if _, err := client.Listen("tcp", "127.0.0.1:0"); err == nil {
		t.Error("a remote forward was allowed")
	}
	if _, err := client.ListenUnix(filepath.Join(t.TempDir(), "socket")); err == nil {
		t.Error("a socket was forwarded")
	}
	if session.RequestSubsystem("sftp") == nil {
		t.Error("SFTP was allowed")
	}
	for _, request := range []string{"auth-agent-req@openssh.com", "x11-req"} {
		if ok, err := session.SendRequest(request, true, nil); ok || err != nil {
			t.Errorf("%s gives %v (%v)", request, ok, err)
		}
	}
	if _, err := client.NewSession(); err == nil || !strings.Contains(err.Error(), "one session") {
		t.Errorf("a second session gives %v", err)
	}
}

func TestLeavingCancelsTheWork(t *testing.T) {
	for name, leave := range map[string]func(*visitor) error{
		"dropped connection": func(v *visitor) error { return v.client.Close() },
		"closed channel":     func(v *visitor) error { return v.session.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, nil)
			other := f.join("--gamma 1")
			other.sees("exact")
			// Had the work been finished, the second round would find it in the cache.
			for range 2 {
				v := f.join("friedman(rows=2500) --width 2")
				v.sees("decomposing")
				other.press("g0.123\r")
				other.sees("0.123")
				must(t, leave(v))
				poll(t, "the work to end", func() bool { return !running("solver.Decompose") })
				other.press("g0.456\r")
				other.sees("0.456")
			}
		})
	}
}

func TestAPanicEndsOnlyItsOwnConnection(t *testing.T) {
	faulty, err := model.Open(t.Context(), model.World{}, model.Settings{Data: "sine"})
	must(t, err)
	faulty.Name = "faulty"
	faulty.Truth.Func = func([]float64) float64 { panic("a fault in a job") }
	f := serve(t, func(c *Config) { c.Tables = []*data.Source{faulty} }, func(s *Server) {
		s.options = append(s.options, tea.WithFilter(func(_ tea.Model, msg tea.Msg) tea.Msg {
			if key, ok := msg.(tea.KeyMsg); ok && key.String() == "!" {
				panic("a fault in the event loop")
			}
			return msg
		}))
	})
	other := f.join("demo")
	other.sees("exact")

	f.join("faulty").ends(exitFailure, "internal error")
	if _, errs, code := f.run("faulty", ""); code != exitFailure || !strings.Contains(errs, "internal error") || strings.Contains(errs, ".go") {
		t.Errorf("a still frame gives code %d and %q", code, errs)
	}
	v := f.join("demo")
	v.sees("exact")
	v.press("!")
	v.ends(exitFailure, "internal error")

	wantWords(t, f.log.all(), "msg=panic", "a fault in a job")
	other.press("2")
	other.sees("[2 Spectrum]")
}

func TestShutdownRestoresTerminalsAndLeavesNothingRunning(t *testing.T) {
	f := serve(t, nil)
	v := f.join("")
	v.sees("exact")
	f.connect() // one who has started nothing
	stopped := make(chan struct{})
	go func() { f.stop(); close(stopped) }()
	v.ends(exitFailure, "the server is shutting down", "ssh -t -p 2222 example.org demo")
	<-stopped
	if _, err := f.dial(); err == nil {
		t.Error("the server still listens")
	}
	poll(t, "every goroutine to end", func() bool {
		return !running("charmbracelet/") && !running("server.(*session)") && !running("server.screened")
	})
}

func TestOnlyListedKeysAreAdmitted(t *testing.T) {
	listed, stranger, file := newKey(t), newKey(t), filepath.Join(t.TempDir(), "keys")
	list := func(key gossh.Signer) {
		must(t, os.WriteFile(file, append([]byte("# the class\n\nrestrict,pty "), gossh.MarshalAuthorizedKey(key.PublicKey())...), 0o600))
	}
	list(listed)
	f := serve(t, func(c *Config) { c.AuthorizedKeys = file })

	var told string
	listen := gossh.KeyboardInteractive(func(_, instruction string, _ []string, _ []bool) ([]string, error) {
		told += instruction
		return nil, nil
	})
	if _, err := f.dial(gossh.PublicKeys(stranger), gossh.Password("guess"), listen); err == nil {
		t.Error("a stranger was admitted")
	}
	wantWords(t, told, "none of your keys is listed")
	wantWords(t, f.log.await(t, "no listed key"), gossh.FingerprintSHA256(stranger.PublicKey()))
	if _, err := f.dial(); err == nil {
		t.Error("someone without a key was admitted")
	}
	_, err := f.dial(gossh.PublicKeys(stranger, listed))
	must(t, err)

	list(stranger)
	if _, err := f.dial(gossh.PublicKeys(listed)); err == nil {
		t.Error("a key that was taken off the list was admitted")
	}
}
