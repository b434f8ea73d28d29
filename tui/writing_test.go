package tui

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/datasets"
)

// fullDisk is a [Writer] that always fails.
type fullDisk struct{ desk }

func (fullDisk) Write(string, []byte) error { return errors.New("the disk is full") }

// saving returns a user who has begun to save, and the command that would finish that.
func saving(t *testing.T, w Writer) (user, tea.Cmd) {
	t.Helper()
	u := sitDown(t, nil, fixed)
	u.painter.terminal.Writer, u.actions = w, newActions(false, true)
	return u, u.press("E", "enter").command
}

func (u user) quits() bool { return u.command != nil && u.command() == tea.Quit() }

func TestQuitWaitsForASave(t *testing.T) {
	for _, key := range []string{"q", "ctrl+c"} {
		files := desk{}
		u, save := saving(t, files)
		if u.press(key).sees("quitting once sine-model.json is written").quits() {
			t.Errorf("%s did not wait", key)
		}
		if u.Update(save()); !u.quits() || files["sine-model.json"] == "" || u.abandonWriting() != nil {
			t.Errorf("after %s, it did not write and quit", key)
		}
	}
}

func TestAFailedSaveOrAnotherKeyCallsTheQuitOff(t *testing.T) {
	u, save := saving(t, fullDisk{})
	if u.press("q").Update(save()); u.sees("the disk is full").quits() {
		t.Error("it quit over the error")
	}
	u, save = saving(t, desk{})
	if u.press("q", "esc").Update(save()); u.sees("saved").quits() {
		t.Error("it quit all the same")
	}
}

func TestAQuitInTheSameBurstKeepsTheSave(t *testing.T) {
	files := desk{"sine-model.json": "old"}
	u, _ := saving(t, files)
	if u.press("yq").completes(); !u.quits() || files["sine-model.json"] == "old" {
		t.Error("the save was dropped")
	}
}

func TestASaveThatIsGivenUpIsNamed(t *testing.T) {
	for _, keys := range []string{"q\x03", ""} {
		files := desk{}
		u, _ := saving(t, files)
		job := u.writing[0]
		job.make = func(io.Writer) ([]datasets.Note, error) { return nil, nil }
		ctx, cancel := context.WithCancel(t.Context())
		if keys == "" { // as a signal does
			cancel()
		}
		err := u.Run(ctx, tea.WithInput(strings.NewReader(keys)), tea.WithOutput(io.Discard))
		cancel()
		if job.run(files); !errors.Is(err, ErrUnwritten) || err.Error() != "sine-model.json was not written" || len(files) > 0 {
			t.Errorf("%q ends with %v, and the files %v", keys, err, files)
		}
	}
}
