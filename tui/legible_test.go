package tui

import (
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/screen"
	"regpath/tui/internal/view"
)

func plainCanvas(width int) screen.Canvas {
	return screen.New(screen.NewTheme(terminal(termenv.Ascii).Renderer), width, 1)
}

func TestTabsKeepApartAndOutlastALongHeading(t *testing.T) {
	for width := 70; width < 200; width++ {
		c := plainCanvas(width)
		tabs := drawHeader(c, []string{strings.Repeat("y", 67), "100 rows", "gaussian"}, model.PathView)
		if got := c.String(); len(tabs) != len(view.All()) || !strings.Contains(got, " [3 Path] ") {
			t.Fatalf("%d tabs in %q", len(tabs), got)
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
	u := sitDown(t, nil, "demo --view map").sees("now, the best")
	if strings.Contains(u.screen(), "▲ best") {
		t.Errorf("a worse cell is marked:\n%s", u.screen())
	}
	u.press("H", "H").sees("▲ best")
}
