package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAShellSplitsTheQuitLineBackIntoItsWords(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("there is no bash to try the line on")
	}
	words := []string{"plain", "", "two words", "it's", "$HOME `id` *", "sine(rows=5)", "~", "温度", "a\x1b[2J'\n\\", "\xff"}
	line := POSIX.Line(words)
	out, err := exec.Command(bash, "-c", `printf '%s\0' `+line).Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, words) {
		t.Errorf("%s gives %q (%v)", line, got, err)
	}
	if strings.ContainsFunc(line, acts) {
		t.Errorf("%q would act on a terminal", line)
	}
}

func TestLocales(t *testing.T) {
	for environment, want := range map[string]bool{
		"LANG=en_US.UTF-8": true, "LANG=C.utf8": true, "LANG=en_US.UTF-8 LC_ALL=C": false,
		"LC_CTYPE=de_DE.ISO-8859-1": false, "TERM=xterm": true, "TERM=vt100": false,
	} {
		getenv := func(name string) string {
			_, rest, _ := strings.Cut(" "+environment, " "+name+"=")
			value, _, _ := strings.Cut(rest, " ")
			return value
		}
		if SpeaksUTF8(getenv) != want {
			t.Errorf("%s: want %v", environment, want)
		}
	}
}

func TestQuotingForWindows(t *testing.T) {
	for word, want := range map[string]string{
		`C:\data\a.csv`: `C:\data\a.csv`, "--gamma": "--gamma", "": `""`, `my data\a.csv`: `"my data\a.csv"`, "sine(rows=5)": `"sine(rows=5)"`,
		"1,2": `"1,2"`, "@x": `"@x"`, "-a.csv": `"-a.csv"`, "it's": `"it's"`, "a&b": `"a&b"`, "cost $": "\"cost `$\"", "a\x1b": `"a$([char]27)"`,
	} {
		if got := Windows.Line([]string{word}); got != want {
			t.Errorf("%q is written %s, want %s", word, got, want)
		}
	}
}
