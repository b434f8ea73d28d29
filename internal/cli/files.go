package cli

import (
	"io/fs"
	"os"
)

// localFiles opens any path that the user may. Unlike [os.DirFS], it takes absolute and ".." paths.
type localFiles struct{}

func (localFiles) Open(name string) (fs.File, error) { return os.Open(name) }

// Stat does not open the file, which would use up a named pipe.
func (localFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// ReadDir refuses at once what is not a folder, where opening a named pipe would wait.
func (localFiles) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// isInput reports whether a path leads to the file that some data is read from.
func isInput(name, data string) bool {
	input, errInput := os.Stat(data)
	if data == "-" {
		input, errInput = os.Stdin.Stat()
	}
	target, errTarget := os.Stat(name)
	return errInput == nil && errTarget == nil && os.SameFile(input, target)
}
