package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// localFiles opens any path that the user may. Unlike [os.DirFS], it takes absolute and ".." paths.
type localFiles struct{}

func (localFiles) Open(name string) (fs.File, error) { return os.Open(name) }

// Stat does not open the file, which would use up a named pipe.
func (localFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// ReadDir refuses at once what is not a folder, where opening a named pipe would wait.
func (localFiles) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// Check implements [tui.Writer].
func (localFiles) Check(name string, inputs ...string) (exists bool, err error) {
	if slices.ContainsFunc(inputs, func(input string) bool { return isInput(name, input) }) {
		return true, fmt.Errorf("%s is the data itself, which is never overwritten", name)
	}
	_, err = os.Lstat(name)
	return err == nil, nil
}

// Write implements [tui.Writer].
func (localFiles) Write(name string, content []byte) error { return writeWhole(name, content) }

// isInput reports whether a path leads to the file that some data is read from.
func isInput(name, data string) bool {
	input, errInput := os.Stat(data)
	if data == "-" {
		input, errInput = os.Stdin.Stat()
	}
	target, errTarget := os.Stat(name)
	return errInput == nil && errTarget == nil && os.SameFile(input, target)
}

// writeWhole gives a file its content all at once, or leaves it as it was.
func writeWhole(name string, content []byte) error {
	err := replace(name, content)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is that of the temporary file
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

func replace(name string, content []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(name); err == nil {
		if !info.Mode().IsRegular() {
			return os.WriteFile(name, content, mode) // a pipe or a device must not be replaced
		}
		mode = info.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(name), ".regpath-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}
