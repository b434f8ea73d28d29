package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model/data"
	"regpath/model/internal/jobs"
)

// reading names the reading of a table in reports of progress.
const reading = "reading"

// An origin is all that says which table is read, and how.
type origin struct {
	name      string
	read      datasets.Options
	let, drop []string
}

// Open reads the table that s names. A file wins over a built-in set of the same name.
func Open(ctx context.Context, w World, s Settings) (*data.Source, error) {
	w.given = s.Memory
	return opening{&w, s.origin()}.Run(ctx, nil)
}

// An opening asks for a table.
type opening struct {
	world *World
	origin
}

func (t opening) Run(ctx context.Context, report jobs.Reporter) (*data.Source, error) {
	report.On(reading)(0)
	w := t.world
	if i := slices.IndexFunc(w.Tables, func(table *data.Source) bool { return table.Name == t.name }); i >= 0 {
		source := *w.Tables[i]
		return t.finish(ctx, &source, data.TableBytes(source.Table))
	}
	if recipe, synthetic := datasets.RecipeOf(t.title()); synthetic && w.tooMany(recipe.Rows) != nil {
		return nil, t.named(w.tooMany(recipe.Rows)) // before it is made
	}
	var why string
	t.read.MaxCells, why = w.mostCells()
	source, err := t.open(ctx)
	if err == nil {
		err = w.tooMany(source.Rows())
	} else if errors.Is(err, datasets.ErrCells) && why != "" {
		err = fmt.Errorf("%w; %s", err, why)
	}
	if err != nil {
		return nil, t.named(err)
	}
	return t.finish(ctx, source, 0)
}

// finish derives and drops columns, and charges for the table, less so many bytes that are shared.
func (t opening) finish(ctx context.Context, source *data.Source, shared int64) (_ *data.Source, err error) {
	cells, _ := t.world.mostCells()
	if source.Table, err = t.derive(ctx, source.Table, int64(cells)); err != nil {
		return nil, t.named(err)
	}
	source.Room = t.world.room()
	if own := data.TableBytes(source.Table) - shared; own > 0 {
		jobs.Charge(source.Room.Budget, source.Table, own)
	}
	return source, nil
}

func (w World) tooMany(rows int) error {
	if w.MaxRows > 0 && rows > w.MaxRows {
		return fmt.Errorf("it has %d rows, and the limit here is %d", rows, w.MaxRows)
	}
	return nil
}

func (o origin) title() string { return cmp.Or(o.name, "demo") }

// named puts the name of the data before an error in it.
func (o origin) named(err error) error {
	if o.name == "-" {
		return fmt.Errorf("standard input: %w", err)
	}
	return fmt.Errorf("%s: %w", o.title(), err)
}

func (t opening) open(ctx context.Context) (*data.Source, error) {
	w := t.world
	if t.name == "-" {
		if w.Stdin == nil {
			return nil, errors.New("it cannot be read again; give the reading flags on the command line")
		}
		table, err := datasets.Read(ctx, w.Stdin, t.read)
		return &data.Source{Table: table, Name: "stdin"}, err
	}

	file, fileErr := w.openFile(t.name)
	if fileErr == nil {
		defer file.Close() //nolint:errcheck // It was only read.
		if seekable, ok := file.(io.ReaderAt); ok {
			start := make([]byte, 64)
			if n, _ := seekable.ReadAt(start, 0); IsModelFile(start[:n]) {
				return nil, errors.New("it is a saved model, not a table; use it with predict or describe")
			}
		}
		table, err := datasets.Read(ctx, file, t.read)
		return &data.Source{Table: table, Name: filepath.Base(t.name)}, err
	}
	table, entry, err := datasets.Builtin(t.title())
	switch {
	case !errors.Is(err, datasets.ErrUnknown):
		return &data.Source{Table: table, Name: t.title(), Width: entry.Width}, err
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

// FileFormat is what a model file calls its format.
const FileFormat = "regpath-model"

// IsModelFile reports whether a file's first bytes are those of a model.
func IsModelFile(start []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("{")) && bytes.Contains(start, []byte(`"`+FileFormat+`"`))
}
