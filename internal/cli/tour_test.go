package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestALessonFindsItsDataBesideItOrHere(t *testing.T) {
	t.Chdir(t.TempDir())
	require(t, os.Mkdir("theory", 0o700))
	for name, content := range map[string]string{
		"here.csv": doses, "both.csv": doses, "theory/both.csv": doses,
		"theory/week3.txt": "# Beside\nstate: both.csv\n# Here\nstate: here.csv\n",
	} {
		require(t, os.WriteFile(name, []byte(content), 0o600))
	}
	lesson, err := openLesson(t.Context(), "theory/week3.txt")
	require(t, err)
	for i, want := range []string{filepath.Join("theory", "both.csv"), "here.csv"} {
		if s, err := lesson.Settings(i+1, nil); err != nil || s.Data != want {
			t.Errorf("step %d is on %q (%v)", i+1, s.Data, err)
		}
	}
	_, err = openLesson(t.Context(), "theory") // which a folder does not hide
	require(t, err)
}

func TestTourRefusesWhatItCannotOpen(t *testing.T) {
	t.Chdir(t.TempDir())
	require(t, os.WriteFile("week3.txt", []byte("# One\n\nstate: nile -y height\n"), 0o600))
	for line, want := range map[string]string{
		"week3.txt": "week3.txt:3: nile: ", "week4.txt": "no such lesson", ".": "is a folder", "a b": "one lesson",
		"--step 0": "steps 1 to", "theory --step 99": "steps 1 to", "-- nile --gamma x": "finite number",
	} {
		if out, err := exec.Command("regpath", strings.Fields("tour "+line)...).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s gives %s (%v)", line, out, err)
		}
	}
}
