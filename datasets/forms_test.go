package datasets

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the expected readings in testdata")

// TestForms reads each file in the archives of testdata, and compares the reading with the text that follows
// it there. Flags may follow a file's name. In a file, → stands for a tab.
func TestForms(t *testing.T) {
	for _, path := range archives(t) {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var updated []txtar.File
		for i, f := range archive.Files {
			if f.Name == "reads as" {
				continue
			}
			got := reading(Read(t.Context(), bytes.NewReader(content(f)), options(t, f.Name)))
			updated = append(updated, f, txtar.File{Name: "reads as", Data: []byte(got + "\n")})
			if !*update && (i+1 == len(archive.Files) || string(archive.Files[i+1].Data) != got+"\n") {
				t.Errorf("%s: %s now reads as\n%s", path, f.Name, got)
			}
		}
		if archive.Files = updated; *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func archives(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no archives: %v", err)
	}
	return paths
}

func content(f txtar.File) []byte { return bytes.ReplaceAll(f.Data, []byte("→"), []byte("\t")) }

func options(t *testing.T, name string) Options {
	t.Helper()
	var opt Options
	char := func(r *rune) func(string) error {
		return func(s string) error { *r = []rune(s)[0]; return nil }
	}
	flags := flag.NewFlagSet(name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.TextVar(&opt.Format, "format", FormatAuto, "")
	flags.TextVar(&opt.Header, "header", HeaderAuto, "")
	flags.TextVar(&opt.Dates, "dates", DatesAuto, "")
	flags.IntVar(&opt.Skip, "skip", 0, "")
	flags.StringVar(&opt.Sheet, "sheet", "", "")
	flags.Func("delimiter", "", char(&opt.Delimiter))
	flags.Func("decimal", "", char(&opt.Decimal))
	flags.Func("na", "", func(s string) error { opt.NA = append(opt.NA, s); return nil })
	flags.Func("not-na", "", func(s string) error { opt.NotNA = append(opt.NotNA, s); return nil })
	if i := strings.Index(name, " --"); i >= 0 {
		if err := flags.Parse(strings.Fields(name[i:])); err != nil {
			t.Fatal(err)
		}
	}
	return opt
}

// reading writes out all that a table holds, with its default columns.
func reading(t *Table, err error) string {
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	var out strings.Builder
	notes := func(indent string, notes []Note) {
		for _, n := range notes {
			out.WriteString(indent + map[bool]string{false: "note: ", true: "warning: "}[n.Warning] + n.Text + "\n")
		}
	}
	out.WriteString(t.Format + "; " + defaults(t) + "\n")
	notes("", t.Notes)
	for _, c := range t.Columns {
		out.WriteString(cells(c) + "\n")
		notes("    ", c.Notes)
	}
	return out.String()
}

func defaults(t *Table) string {
	s, err := t.Select(nil, "")
	if err != nil {
		return "no default"
	}
	return strings.TrimSpace(t.Columns[s.Y].Name + " ~ " + t.list(s.X))
}

// cells writes a column's name, unit and values, with _ for a gap.
func cells(c Column) string {
	out := c.Name
	if c.Unit != "" {
		out += " [" + c.Unit + "]"
	}
	if !c.Zone.IsZero() {
		out += " (" + c.Zone.String() + ")"
	}
	if out += ":"; c.Err != nil {
		return out + " error: " + c.Err.Error()
	}
	for _, v := range c.Values {
		switch {
		case math.IsNaN(v):
			out += " _"
		case c.Kind == Text:
			out += fmt.Sprintf(" %q", c.Levels[int(v)])
		case c.Kind == Time:
			out += " " + strings.TrimSuffix(time.UnixMilli(int64(math.Round(v*1e3))).UTC().Format("2006-01-02T15:04:05.999"), "T00:00:00")
		default:
			out += fmt.Sprintf(" %.15g", v)
		}
	}
	return out
}
