package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"regpath/datasets"
)

// A World is all that an exploration may use beyond itself.
// The zero World has the built-in data, every core, and nothing else.
type World struct {
	// Files opens data by the name that the user gave. If it is nil, no file can be read.
	Files fs.FS
	// Stdin is the data named "-".
	Stdin io.Reader
	// Cache keeps recent solutions. Explorations may share one.
	Cache *Cache
	// Budget limits the work of all the explorations that share it.
	Budget *Budget
	// Tables have been read already, and are offered by their names. They win over files.
	Tables []*Source
	// MaxMemory, unless it is 0, is the most bytes that one decomposition may take, whatever the settings allow.
	MaxMemory int64
	// MaxRows, unless it is 0, is the most rows that other data may have, and a hundredth of the most cells.
	MaxRows int
}

// cellsPerRow turns [World.MaxRows] into a limit on cells.
const cellsPerRow = 100

// A Source is a table and where it came from.
type Source struct {
	*datasets.Table
	// Name is short, for titles.
	Name string

	// identity tells whether other settings would read the same table.
	identity string
	// openingWidth is a built-in set's own width, or 0.
	openingWidth float64
}

// NotesOn returns the notes on a column, each led by its name.
func (source *Source) NotesOn(column int) []datasets.Note {
	c := source.Columns[column]
	notes := slices.Clone(c.Notes)
	for i := range notes {
		notes[i].Text = c.Name + ": " + notes[i].Text
	}
	return notes
}

// sourceIdentity returns a string that is equal for settings that read the same table.
func (s Settings) sourceIdentity() string {
	return fmt.Sprintf("%q %#v", s.source(), s.Read)
}

// Open reads the table that s names. A file wins over a built-in set of the same name.
func Open(ctx context.Context, w World, s Settings) (*Source, error) {
	if i := slices.IndexFunc(w.Tables, func(t *Source) bool { return t.Name == s.Data }); i >= 0 {
		source := *w.Tables[i]
		source.identity = s.sourceIdentity()
		return &source, nil
	}
	if recipe, synthetic := datasets.RecipeOf(s.source()); synthetic && w.tooMany(recipe.Rows) != nil {
		return nil, s.blame(w.tooMany(recipe.Rows)) // before it is made
	}
	bounded := s
	bounded.Read.MaxCells = cellsPerRow * w.MaxRows
	source, err := open(ctx, w, bounded)
	if err == nil {
		err = w.tooMany(source.Rows())
	}
	if err != nil {
		return nil, s.blame(err)
	}
	source.identity = s.sourceIdentity()
	return source, nil
}

func (w World) tooMany(rows int) error {
	if w.MaxRows > 0 && rows > w.MaxRows {
		return fmt.Errorf("it has %d rows, and the limit here is %d", rows, w.MaxRows)
	}
	return nil
}

// blame puts the name of the data before an error in it.
func (s Settings) blame(err error) error {
	if s.Data == "-" {
		return fmt.Errorf("standard input: %w", err)
	}
	return fmt.Errorf("%s: %w", s.source(), err)
}

func open(ctx context.Context, w World, s Settings) (*Source, error) {
	if s.Data == "-" {
		if w.Stdin == nil {
			return nil, errors.New("it cannot be read again; give the reading flags on the command line")
		}
		table, err := datasets.Read(ctx, w.Stdin, s.Read)
		return &Source{Table: table, Name: "stdin"}, err
	}

	file, fileErr := w.openFile(s.Data)
	if fileErr == nil {
		defer file.Close() //nolint:errcheck // It was only read.
		if seekable, ok := file.(io.ReaderAt); ok {
			start := make([]byte, 64)
			if n, _ := seekable.ReadAt(start, 0); startsModel(start[:n]) {
				return nil, errors.New("it is a saved model, not a table; use it with predict or describe")
			}
		}
		table, err := datasets.Read(ctx, file, s.Read)
		return &Source{Table: table, Name: filepath.Base(s.Data)}, err
	}
	table, entry, err := datasets.Builtin(s.source())
	switch {
	case !errors.Is(err, datasets.ErrUnknown):
		return &Source{Table: table, Name: s.source(), openingWidth: entry.Width}, err
	case w.Files == nil:
		return nil, fmt.Errorf("no such data, and no file can be opened here; choose from %s", w.names())
	case errors.Is(fileErr, fs.ErrNotExist):
		return nil, fmt.Errorf("no such file or built-in data; the built-in sets are %s", w.names())
	default:
		return nil, fileErr
	}
}

func (w World) openFile(name string) (fs.File, error) {
	if w.Files == nil || name == "" {
		return nil, fs.ErrNotExist
	}
	if info, err := fs.Stat(w.Files, name); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder; name a file in it")
	}
	file, err := w.Files.Open(name)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathErr.Err
	}
	return file, err
}

// names lists the data that can be opened without a file.
func (w World) names() string {
	var names []string
	for _, table := range w.Tables {
		names = append(names, table.Name)
	}
	for _, entry := range datasets.Catalog() {
		names = append(names, entry.Name)
	}
	return strings.Join(names, ", ")
}
