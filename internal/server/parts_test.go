package server

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/muesli/termenv"
	gossh "golang.org/x/crypto/ssh"
	"pgregory.net/rapid"

	"regpath/internal/shell"
	"regpath/model"
	"regpath/model/data"
)

func TestTheHostKeyIsMadeOnceAndKeptPrivate(t *testing.T) {
	name := filepath.Join(t.TempDir(), "regpath", "host_key")
	first, err := HostKey(name)
	must(t, err)
	again, err := HostKey(name)
	must(t, err)
	if !slices.Equal(first.PublicKey().Marshal(), again.PublicKey().Marshal()) {
		t.Error("the key changed")
	}
	if entries, _ := os.ReadDir(filepath.Dir(name)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	if runtime.GOOS == "windows" {
		return
	}
	if info, err := os.Stat(name); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v (%v)", info, err)
	}
	must(t, os.Chmod(name, 0o644))
	if _, err := HostKey(name); err == nil || !strings.Contains(err.Error(), "chmod 600") {
		t.Errorf("a key that all can read gives %v", err)
	}
}

func TestFaultyKeyFilesAreRefused(t *testing.T) {
	name, key := filepath.Join(t.TempDir(), "keys"), string(gossh.MarshalAuthorizedKey(newKey(t).PublicKey()))
	for content, want := range map[string]string{
		"# no one\n": "holds no key", "\nnonsense\n": "line 2 is not a public key",
		`from="192.0.2.1" ` + key: "does not apply", "cert-authority " + key: "does not apply",
	} {
		must(t, os.WriteFile(name, []byte(content), 0o600))
		if _, err := readAuthorizedKeys(name, slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", content, err)
		}
		if _, err := HostKey(name); err == nil {
			t.Errorf("%q is taken for a host key", content)
		}
	}
}

func TestWordsSurviveBeingJoinedByTheClient(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("ab \t\n\u00a0'\"\\$#(*-温\x1b")), 0, 6, -1)
	for seed := range 500 {
		words := rapid.SliceOfN(word, 1, 4).Example(seed)
		var line []string
		for _, w := range words {
			line = append(line, protected(w, shell.Dialect(seed%2)))
		}
		if got, err := model.SplitArgs(strings.Join(line, " ")); err != nil || !slices.Equal(got, words) {
			t.Fatalf("%q comes back as %q (%v)", words, got, err)
		}
	}
}

func TestTablesGetNamesThatReachThem(t *testing.T) {
	var tables []*data.Source
	for _, name := range []string{"a.csv", "a.csv", "tour", "-x.csv", "a.csv"} {
		tables = append(tables, &data.Source{Name: name})
	}
	var got []string
	for _, table := range named(tables) {
		got = append(got, table.Name)
	}
	if !slices.Equal(got, []string{"a.csv", "a.csv-2", "tour-2", "x.csv", "a.csv-3"}) {
		t.Errorf("got %v", got)
	}
}

func TestTerminalsAreJudgedByWhatTheClientSends(t *testing.T) {
	type look struct {
		colours     termenv.Profile
		dark, ascii bool
	}
	for sent, want := range map[string]look{
		"":                                 {termenv.Ascii, true, false},
		"TERM=xterm":                       {termenv.ANSI, true, false},
		"TERM=linux":                       {termenv.ANSI, true, true},
		"TERM=xterm-kitty COLORFGBG=0;15":  {termenv.ANSI256, false, false},
		"TERM=tmux-256color LANG=C":        {termenv.ANSI256, true, true},
		"TERM=xterm COLORTERM=truecolor":   {termenv.TrueColor, true, false},
		"TERM=xterm-256color NO_COLOR=yes": {termenv.Ascii, true, false},
	} {
		terminal := environment(strings.Fields(sent)).terminal()
		if got := (look{terminal.Renderer.ColorProfile(), terminal.Dark, terminal.ASCII}); got != want {
			t.Errorf("%s: got %+v", sent, got)
		}
	}
}

func TestAKernelThatLostItsQuotesIsRejoined(t *testing.T) {
	got := rejoinKernel(strings.Fields("co2 --kernel poly(2) + features(a, b) * linear --width 1"))
	if want := []string{"co2", "--kernel", "poly(2) + features(a, b) * linear", "--width", "1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
