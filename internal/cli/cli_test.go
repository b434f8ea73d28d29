package cli

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestCommandsAreListedByTheirOwnNames(t *testing.T) {
	for name, build := range commands(func() {}) {
		if got := build().Name(); got != name {
			t.Errorf("%s is listed as %s", got, name)
		}
	}
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	for _, v := range []float64{0, 1e6, 0.1 + 0.2, -1.0 / 3, 5e-324, math.MaxFloat64, 1e16 + 2} {
		text := string(appendNumber(nil, v, ""))
		if got, err := strconv.ParseFloat(text, 64); err != nil || got != v || !json.Valid([]byte(text)) {
			t.Errorf("%v is written %s", v, text)
		}
	}
}

func TestTextStaysTextInCSV(t *testing.T) {
	var out bytes.Buffer
	cells := []string{"=1+1", " @x", "-x", `a"b,c`, "plain"}
	err := (&output{csv: true}).write(&out, table{textOf("+name", cells, func(s string) string { return s })})
	if want := "'+name\n'=1+1\n' @x\n'-x\n\"a\"\"b,c\"\nplain\n"; err != nil || out.String() != want {
		t.Errorf("got %q (%v)", out.String(), err)
	}
}

func TestAFailedWriteLeavesNothingBehind(t *testing.T) {
	folder := t.TempDir()
	if err := writeWhole(filepath.Join(folder, "a"), []byte("first")); err != nil {
		t.Fatal(err)
	}
	if err := writeWhole(filepath.Join(folder, strings.Repeat("long", 100)), nil); err == nil || strings.Contains(err.Error(), ".regpath-") {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}
