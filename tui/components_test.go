package tui

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOneKeyOpensThePageThatASetIsFor(t *testing.T) {
	for name, want := range map[string][]string{
		"rings(rows=80)":    {"Kernel PCA", "c2 against c1", "of variance"},
		"spirals(rows=60)":  {"Kernel LDA", "• first  × second  ▲ third"},
		"linked(rows=60)":   {"Kernel CCA", "g(y1, y2)", "45 fitted", "15 held out"},
		"signals(rows=150)": {"Kernel ICA", "before", "after", "contrast"},
	} {
		u := sitDown(t, nil, name+" --auto false").press("C").sees(want...)
		u.press("right")        // which clears the message
		body := func() string { // without the readout, which names γ
			var charts strings.Builder
			for line := range strings.Lines(u.screen()) {
				charts.WriteString(string([]rune(line + strings.Repeat(" ", 76))[:76]))
			}
			return charts.String()
		}
		before := body()
		if u.press("L").sees(want...); body() == before {
			t.Errorf("%s does not move with γ", name)
		}
	}
}

func TestKeysSetTheFlagsOfComponents(t *testing.T) {
	const dials = "linked(rows=40) --width 2 --gamma 0.1"
	u := sitDown(t, nil, dials)
	u.press("C").has(dials + " --view spectrum --method cca")
	u.press(".").sees("pair 2").press("=", "y1", "enter").sees("g(y1)").has(dials + " --view spectrum --method cca --with y1")
	u.press("C").has("linked(rows=40) --width 0.99 --gamma 0.01 --view spectrum --method cca --with y1")
	u.press("]", "]").sees("Picard", "up to mode 1").press("]", ".").sees("c3 against c1")
}

func TestAPageSaysWhyItHasNoPicture(t *testing.T) {
	u := sitDown(t, nil, "friedman(rows=30) --width 3 --view spectrum --method lda").sees("LDA needs classes")
	u.press("]", "=", "nope", "enter").sees(`no column "nope"`).press(".", "]").sees("from 2 to 4 columns")
	sitDown(t, nil, "demo --width 1e30 --view spectrum --method pca").sees("constant on these rows").press(".", "]", "]", "]")
	sitDown(t, nil, "moons(rows=40) --width 1 --gamma 9 --filter tsvd --view spectrum --method lda").sees("keeps no mode").press("]", ".").sees("pair 1")
}

func TestLDADrawsAnyNumberOfClasses(t *testing.T) {
	sitDown(t, nil, "moons(rows=40) --width 1 --view spectrum --method lda").sees("discriminant", "• 0  × 1")
	table := "x,k\n"
	for i := range 1600 {
		table += fmt.Sprintf("%d.5,k%d\n", i%8+i%3, i%8)
	}
	sitDown(t, fstest.MapFS{"t": {Data: []byte(table)}}, "t -x x -y k --width 1 --view spectrum --method lda").sees("■ k4", "3 more", "600 of 1,600 rows")
}
