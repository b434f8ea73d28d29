package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A localWriter is the explorer's [tui.Writer]. It gives up when its context ends.
type localWriter struct{ ctx context.Context }

func (localWriter) Check(name string, inputs ...string) (exists bool, err error) {
	if slices.ContainsFunc(inputs, func(input string) bool { return isInput(name, input) }) {
		return true, fmt.Errorf("%s is the data itself, which is never overwritten", name)
	}
	if info, err := os.Stat(name); err == nil && readOnly(name, info) {
		return true, cannotWrite(name, errReadOnly)
	}
	_, err = os.Lstat(name)
	return err == nil, nil
}

func (w localWriter) Write(name string, content []byte) error {
	return cannotWrite(name, replace(w.ctx, name, content))
}

// writeWhole gives a file its content all at once, or leaves it as it was, whatever signal comes meanwhile.
func writeWhole(name string, content []byte) error {
	return uninterrupted(func(ctx context.Context) error { return localWriter{ctx}.Write(name, content) })
}

func cannotWrite(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is that of the draft
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

var errReadOnly = errors.New("it is read-only; choose another name, or make it writable")

// readOnly reports whether a file is protected from writing. A rename would not heed that, and nor would root.
func readOnly(name string, info fs.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return false
	}
	if info.Mode().Perm()&0o222 == 0 {
		return true
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

func replace(ctx context.Context, name string, content []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	mode := fs.FileMode(0o666)
	old, err := os.Stat(name)
	switch {
	case err != nil:
	case !old.Mode().IsRegular(): // a pipe or a device must not be replaced
		return await(ctx, func() error { return os.WriteFile(name, content, mode) })
	case readOnly(name, old):
		return errReadOnly
	default:
		mode = old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(name), ".regpath-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		_ = file.Chmod(mode) // whatever the umask, where the file system has modes
	}
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Sync(), file.Close(), context.Cause(ctx)); err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// await waits for work that may never end, such as writing to a pipe that no one reads, until ctx does.
func await(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
