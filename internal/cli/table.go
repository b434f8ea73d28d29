package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/pflag"

	"regpath/internal/shell"
)

// A table is a result in columns of equal length.
type table []column

// An output holds the flags that choose how a table is written.
type output struct{ csv, json bool }

func (o *output) register(flags *pflag.FlagSet, csv, json string) {
	flags.BoolVar(&o.csv, "csv", false, csv)
	flags.BoolVar(&o.json, "json", false, json)
}

func (o *output) check() error {
	if o.csv && o.json {
		return usagef("--csv and --json exclude each other; give one")
	}
	return nil
}

func (o *output) write(w io.Writer, t table) error {
	out := bufio.NewWriterSize(w, 1<<16)
	switch {
	case o.csv:
		t.writeCSV(out)
	case o.json:
		t.writeJSON(out)
	default:
		t.writeText(out)
	}
	return out.Flush()
}

func printJSON[T any](value T) error { return writeJSON(os.Stdout, value) }

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// The writers below leave errors to the buffer, which keeps the first for Flush.

func (t table) writeCSV(out *bufio.Writer) {
	var line []byte
	for row := -1; row < t[0].rows; row++ {
		for i, c := range t {
			if i > 0 {
				line = append(line, ',')
			}
			switch {
			case row < 0:
				line = appendCSVText(line, c.name)
			case c.literal:
				line = append(line, c.text(row)...)
			case c.text != nil:
				line = appendCSVText(line, c.text(row))
			default:
				line = appendNumber(line, c.number(row), "")
			}
		}
		_, _ = out.Write(append(line, '\n'))
		line = line[:0]
	}
}

// appendCSVText quotes text if need be, and keeps a spreadsheet from running it as a formula.
func appendCSVText(line []byte, text string) []byte {
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune("=+-@", rune(start[0])) {
		text = "'" + text
	}
	if strings.ContainsAny(text, "\",;\t\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(line, text...)
}

// appendNumber writes v with the fewest digits that give it back exactly.
func appendNumber(line []byte, v float64, undefined string) []byte {
	switch size := math.Abs(v); {
	case math.IsNaN(v) || math.IsInf(v, 0):
		return append(line, undefined...)
	case v == 0 || 1e-4 <= size && size < 1e16:
		return strconv.AppendFloat(line, v, 'f', -1, 64)
	default:
		return strconv.AppendFloat(line, v, 'e', -1, 64)
	}
}

// writeJSON writes an array with one object to a line.
func (t table) writeJSON(out *bufio.Writer) {
	line := []byte("[")
	for row := range t[0].rows {
		if row > 0 {
			line = append(line, ',')
		}
		line = append(line, "\n  {"...)
		for i, c := range t {
			if i > 0 {
				line = append(line, ", "...)
			}
			line = append(appendJSONText(line, c.name), ": "...)
			switch {
			case c.literal:
				line = append(line, cmp.Or(c.text(row), "null")...)
			case c.text != nil:
				line = appendJSONText(line, c.text(row))
			default:
				line = appendNumber(line, c.number(row), "null")
			}
		}
		_, _ = out.Write(append(line, '}'))
		line = line[:0]
	}
	_, _ = out.Write(append(line, "\n]\n"...))
}

func appendJSONText(line []byte, text string) []byte {
	if text == "" {
		return append(line, "null"...)
	}
	quoted, _ := json.Marshal(text) // a string always can be
	return append(line, quoted...)
}

// writeText aligns the columns for reading, with numbers shortened and to the right.
func (t table) writeText(out *bufio.Writer) {
	cell := func(c column, row int) string {
		switch {
		case row < 0:
			return c.name
		case c.text != nil:
			return shell.Inert(c.text(row))
		default:
			return brief(c.number(row))
		}
	}
	widths := make([]int, len(t))
	for i, c := range t {
		for row := -1; row < c.rows; row++ {
			widths[i] = max(widths[i], ansi.StringWidth(cell(c, row)))
		}
	}
	for row := -1; row < t[0].rows; row++ {
		cells := make([]string, len(t))
		for i, c := range t {
			text := cell(c, row)
			padding := strings.Repeat(" ", widths[i]-ansi.StringWidth(text))
			cells[i] = padding + text
			if c.text != nil {
				cells[i] = text + padding
			}
		}
		_, _ = out.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
}

// brief writes a whole number in full and any other to five digits.
func brief(v float64) string {
	switch {
	case math.IsNaN(v):
		return "-"
	case v == math.Trunc(v) && math.Abs(v) < 1e12, 1e5 <= math.Abs(v) && math.Abs(v) < 1e12:
		return strconv.FormatFloat(v, 'f', 0, 64)
	default:
		return strconv.FormatFloat(v, 'g', 5, 64)
	}
}
