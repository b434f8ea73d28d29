package tui

import (
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
)

func plainCanvas(width int) screen.Canvas {
	return screen.New(screen.NewTheme(terminal(termenv.Ascii).Renderer), width, 1)
}

func TestTabsHaveTheirNamesAtEveryWidth(t *testing.T) {
	const all = "1 Fit 2 Spectrum [3 Path] 4 Map 5 Residuals 6 Kernel 7 Theory 8 Data 9 Effects"
	for width := 14; width < 200; width++ {
		c := plainCanvas(width)
		drawTabs(c, model.PathView)
		got := strings.Join(strings.Fields(c.String()), " ")
		if !strings.Contains(all, strings.Trim(got, "… ")) || !strings.Contains(got, "[3 Path]") || (got == all) == strings.Contains(got, "…") {
			t.Fatalf("%d columns have %q", width, got)
		}
		if width >= 78 && got != all {
			t.Fatalf("%d columns have only %q", width, got)
		}
	}
}

func TestANoteLeavesTheHintsOfOtherViews(t *testing.T) {
	hint := "hint " + strings.Repeat("x", 60)
	for _, test := range []struct {
		width        int
		view         model.View
		role         figure.Role
		remark, hint bool
	}{
		{78, model.FitView, figure.Muted, true, false},
		{78, model.PathView, figure.Muted, false, true},
		{78, model.PathView, figure.Warning, true, false},
		{158, model.FitView, figure.Warning, true, true},
	} {
		c := plainCanvas(test.width)
		drawFoot(c, test.view, []figure.Cell{{Text: "found trend + season", Role: test.role}}, hint)
		if got := c.String(); strings.Contains(got, "found") != test.remark || strings.Contains(got, hint) != test.hint {
			t.Errorf("%v: %q", test, got)
		}
	}
}

func TestADoubtDoesNotSqueezeTheRules(t *testing.T) {
	frame := Frame(explore(t, model.World{}, "nile --width 0.3 --view path"), terminal(termenv.Ascii), 80, 24)
	_, axis, _ := strings.Cut(frame, "└")
	axis, _, _ = strings.Cut(axis, "γ")
	if !strings.Contains(frame, " no ") || len([]rune(axis)) < 28 {
		t.Errorf("there is no doubt, or a narrow chart:\n%s", frame)
	}
}

func TestTheMapsBestIsNoWorseThanNow(t *testing.T) {
	u := sitDown(t, nil, "demo --view map").sees("● best")
	if strings.Contains(u.screen(), "▲ best") {
		t.Errorf("a worse cell is marked:\n%s", u.screen())
	}
	u.press("H", "H").sees("▲ best")
}
