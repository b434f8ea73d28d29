package tui

import (
	"strings"
	"testing"
	"testing/fstest"
)

// growing returns a table, and a function that gives it so many rows.
func growing() (fstest.MapFS, func(rows int)) {
	files := fstest.MapFS{}
	grow := func(rows int) {
		lines := []string{"a,b", "1.5,2", "3,5", "4,4", "7,1", "8,3", "9,2.5", "11,6"}
		files["t.csv"] = &fstest.MapFile{Data: []byte(strings.Join(lines[:1+rows], "\n"))}
	}
	grow(4)
	return files, grow
}

func TestAFileIsReadAgainHoweverItIsReopened(t *testing.T) {
	for _, keys := range [][]string{
		{"ctrl+r"}, {"o", "t.csv", "enter"}, {"d", "enter"},
		{"d", "nile", "enter", "d", "enter"}, {"d", "nile", "enter", "o", "t.csv", "enter"},
		{"ctrl+r", "d", "nile", "enter", "u"},
	} {
		files, grow := growing()
		u := sitDown(t, files, "t.csv").sees("4 rows")
		for rows, want := range []string{"5 rows", "6 rows"} {
			grow(5 + rows)
			u.press(keys...).sees(want)
		}
	}
}

func TestAReloadKeepsTheSettingsAndTheKeysTypedMeanwhile(t *testing.T) {
	files, grow := growing()
	u := sitDown(t, files, "t.csv -y a --width 1 --gamma 1")
	grow(7)
	u.Update(keyNamed("ctrl+r"))
	u.Update(keyNamed("L"))
	u.sees("4 rows").settle().sees("7 rows").has("t.csv -y a --width 1 --gamma 10")
}

func TestAReloadThatFailsKeepsTheOldRows(t *testing.T) {
	for content, line := range map[string]string{
		"":                            "t.csv",
		"c,d\n1,2\n3,4\n5,7\n":        "t.csv -y b",
		"a,b\n1,2\n3,4\n5,7\n":        "t.csv --omit 4",
		"c,b\n1.5,2\n3,4\n5,7\n6,1\n": "t.csv --kernel features(a)",
	} {
		files, grow := growing()
		u := sitDown(t, files, line)
		before := u.exploration.State().Data
		files["t.csv"].Data = []byte(content)
		if u.press("ctrl+r").sees("! ").press("L"); u.exploration.State().Data != before || u.exploration.State().Stale || u.typedAhead != nil {
			t.Errorf("%s: after %q:\n%s", line, content, u.screen())
		}
		grow(7)
		if u.press("ctrl+r").exploration.State().Data.Source.Rows() != 7 {
			t.Errorf("%s: the mended file was not read", line)
		}
	}
}

func TestOnlyAFileCanBeReloaded(t *testing.T) {
	files, _ := growing()
	sitDown(t, files, "nile").press("ctrl+r").sees("no file of nile")
}
