package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// untouched makes a file, and checks at the test's end that it is as it was and alone.
func untouched(t *testing.T, mode os.FileMode) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "model.json")
	if err := os.WriteFile(name, []byte("old"), mode); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		entries, _ := os.ReadDir(filepath.Dir(name))
		if content, _ := os.ReadFile(name); string(content) != "old" || len(entries) != 1 {
			t.Errorf("the file holds %q, and its folder %v", content, entries)
		}
	})
	return name
}

func TestAReadOnlyFileIsNotReplaced(t *testing.T) {
	name := untouched(t, 0o444)
	if _, err := (localWriter{}).Check(name); !errors.Is(err, errReadOnly) {
		t.Errorf("the check gives %v", err)
	}
	if err := writeWhole(name, []byte("new")); !errors.Is(err, errReadOnly) {
		t.Errorf("the write gives %v", err)
	}
}

func TestAnInterruptedWriteLeavesNoDraft(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(signalError{os.Interrupt})
	if err := (localWriter{ctx}).Write(untouched(t, 0o600), []byte("new")); !errors.As(err, new(signalError)) {
		t.Errorf("got %v", err)
	}
}

func TestAReplacedFileKeepsItsMode(t *testing.T) {
	name := filepath.Join(t.TempDir(), "shared.json")
	if err := errors.Join(os.WriteFile(name, nil, 0o600), os.Chmod(name, 0o666), writeWhole(name, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(name); err != nil || info.Mode() != 0o666 {
		t.Errorf("got %v (%v)", info, err)
	}
}
