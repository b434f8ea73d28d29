package tui

import (
	"fmt"
	"math"
	"testing"
	"testing/fstest"
)

func grove() fstest.MapFS {
	table := "a,kind,y\n"
	for i := range 60 {
		y := math.Sin(float64(i)/9) + float64(i%3)
		if i%20 == 7 {
			y = -9999
		}
		table += fmt.Sprintf("%g,%s,%g\n", float64(i)/10, []string{"oak", "elm", "ash"}[i%3], y)
	}
	return fstest.MapFS{"t.csv": {Data: []byte(table)}}
}

func TestSlashKeepsSomeRows(t *testing.T) {
	u := sitDown(t, grove(), "t.csv -x a --width 1 --gamma 1")
	u.press("/", "knd == 'elm'", "enter").sees(`did you mean "kind"`, "where │knd")
	u.press("right", "i", "enter").has("t.csv -x a --where kind == 'elm' --width auto").sees("· where kind == 'elm'")
	u.press("8").sees("20 of 60 rows", "1 value").press("1", "/").sees("where kind == 'elm'│")
	u.press("ctrl+u", "enter").has("t.csv -x a --width auto").sees("60 rows")
}

func TestMissingOpensOnTheCodeThatWasFound(t *testing.T) {
	u := sitDown(t, grove(), "t.csv -x a --width 1 --gamma 1").sees("--na=-9999 (press N)")
	u.press("N").sees("missing = -9999").press("enter").has("t.csv -x a --width auto --na -9999").sees("57 rows")
}

func TestByNamesEachLevelInEveryView(t *testing.T) {
	u := sitDown(t, grove(), "t.csv -x a --by kind --na -9999 --where a>1 --let h=2*a --width 1").sees("• ash", "× elm", "+ oak")
	u.press("p", "right", "2", "3", "4", "5", "6", "7", "8", "9", "1").sees("pinned")
}
