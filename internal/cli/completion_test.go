package cli

import (
	"bytes"
	"compress/gzip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// completions returns what the shell is offered for the last word of a line.
func completions(t *testing.T, line string) []string {
	t.Helper()
	out, err := exec.Command("regpath", append([]string{"__completeNoDesc"}, strings.Split(line, " ")...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return lines[:len(lines)-1] // the last is the directive
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	large := "dose,depth,level\n" + strings.Repeat("1,2,3\n4,5,7\n", headBytes/10)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write([]byte(large))
	_ = packer.Close()
	for name, content := range map[string]string{
		"costs.csv": large + "\"broken\x00", "large.gz": packed.String(), "plain.txt": "a,b\n1,2\n3,4\n",
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for line, want := range map[string]string{
		"fit co":                            "co2 costs.csv",
		"serve nile su":                     "surface sunspots",
		"fit nile ":                         "",
		"--kernel la":                       "laplace",
		"show --view sp":                    "spectrum",
		"fit --select g":                    "gcv",
		"fit --filter ts":                   "tsvd",
		"fit --format js":                   "json jsonl",
		"fit --dates ":                      "dmy mdy",
		"costs.csv -y ":                     "dose depth level",
		"fit large.gz -x dose,d":            "dose,depth",
		"fit plain.txt --header no -y ":     "col1 col2",
		"fit surface(rows=10000000) --log ": "x1 x2 y",
		"fit - -y ":                         "",
		"fit . -y ":                         "",
	} {
		if got := completions(t, line); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q gives %q", line, got)
		}
	}
}

func TestAFolderIsCompletedWithoutASpace(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("nights", 0o700); err != nil {
		t.Fatal(err)
	}
	for typed, folder := range map[string]bool{"ni": true, "nil": false} {
		if _, directive := completeData(typed); (directive&cobra.ShellCompDirectiveNoSpace != 0) != folder {
			t.Errorf("%q gives the directive %v", typed, directive)
		}
	}
}
