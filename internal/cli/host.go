package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"regpath/datasets"
	"regpath/internal/shell"
	"regpath/model"
)

// This file holds all that a command takes from where it runs: this machine, or a visitor's session on it.

var errNoFiles = errors.New("this server writes no files; take results from standard output")

func (c *command) stdout() io.Writer {
	if c.visitor != nil {
		return c.visitor.Out
	}
	return os.Stdout
}

func (c *command) getenv(name string) string {
	if c.visitor != nil {
		return c.visitor.Getenv(name)
	}
	return os.Getenv(name)
}

func (c *command) world() model.World {
	if c.visitor != nil {
		return c.visitor.world
	}
	return world()
}

func (c *command) startMeter() *meter {
	if c.visitor != nil {
		return &meter{stop: func() {}}
	}
	return startMeter()
}

// beginReading holds the process to --memory, unless it is a server's, which has its own limit.
func (c *command) beginReading(m *meter) {
	m.report(model.Progress{Task: "reading"})
	if c.visitor == nil {
		keepTo(c.settings.Memory)
	}
}

func (c *command) printNotes(lists ...[]datasets.Note) {
	if c.visitor == nil {
		printNotes(lists...)
		return
	}
	for _, note := range slices.Concat(lists...) {
		_, _ = fmt.Fprintln(c.visitor.Err, shell.Note(note))
	}
}

func (c *command) writeWhole(name string, content []byte) error {
	if c.visitor != nil {
		return errNoFiles
	}
	return writeWhole(name, content)
}

func (c *command) stat(name string) (fs.FileInfo, error) {
	if c.visitor != nil {
		return nil, fs.ErrNotExist
	}
	return os.Stat(name)
}

// isInput reports whether a path leads to the data, by its name or as standard input.
func (c *command) isInput(name string) bool {
	return c.visitor == nil && isInput(name, c.settings.Data)
}
