package tui

import (
	"bytes"
	"fmt"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"github.com/muesli/termenv"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/tui/internal/view"
)

func TestZStepsThroughThePanelsAndBack(t *testing.T) {
	u := sitDown(t, nil, fixed).press("Z", "Z").has(fixed+" --panel 2").sees("filter factors", "Panel 2 of 3")
	if n := strings.Count(u.screen(), "└"); n != 1 {
		t.Errorf("there are %d charts:\n%s", n, u.screen())
	}
	u.press("Z", "Z").has(fixed).press("Z", "!").has(fixed + " --panel 1 --highlight 1").press("esc").has(fixed)
	u.press("Z", "!", "2").has(fixed + " --view spectrum")
}

func TestTheQuitLineNamesThePanelAndTheSeriesOnShow(t *testing.T) {
	u := sitDown(t, nil, fixed+" --panel 9 --highlight 99").has(fixed + " --panel 3 --highlight 3")
	if err := CheckFocus(u.exploration); err != nil {
		t.Error(err)
	}
}

func TestAHighlightIsTheSameOnScreenAndOnPaper(t *testing.T) {
	u := sitDown(t, nil, fixed).sees("95%").press("!", "!").has(fixed+" --highlight 2").sees("series 2 of", ": fit")
	var svg strings.Builder
	if _, err := Export(&svg, u.exploration, SVG, Figure{}); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(u.screen()+svg.String(), "95% for") || !strings.Contains(svg.String(), ">fit<") {
		t.Errorf("the legends do not name the fit alone:\n%s", u.screen())
	}
}

func TestAClassFollowsThePanelAndTheHighlight(t *testing.T) {
	p, f := holdClass(t)
	p.press("Z", "!")
	f.hear().press("Z", "!", "esc").has(fixed + " --panel 1 --highlight 1")
}

func TestTheSpectrumNamesItsNoiseLineAndAloneItsCursorToo(t *testing.T) {
	u := sitDown(t, nil, fixed+" --view spectrum")
	u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	u.sees("⠒ ⠒ noise").press("Z").sees("⠒ ⠒ noise", "│ mode 1")
}

func TestASmallScreenHasNoSlivers(t *testing.T) {
	for v, most := range map[string]int{"fit": 3, "spectrum": 2, "path": 2, "map": 3, "residuals": 2} {
		if frame := Frame(explore(t, model.World{}, fixed+" --view "+v), terminal(termenv.Ascii), 80, 24); strings.Count(frame, "└") > most {
			t.Errorf("%s has slivers:\n%s", v, frame)
		}
	}
}

func TestEveryPanelOfEveryPageIsAScreenAndAFigure(t *testing.T) {
	lines := []string{"friedman(rows=60) --width 3 --view effects", "nile --width 0.3 --parts true", "moons(rows=50) --width 1 --view spectrum --method lda"}
	for _, v := range view.All() {
		lines = append(lines, fmt.Sprint(fixed, " --view ", v.ID))
		for _, page := range v.ID.Pages() {
			lines = append(lines, fmt.Sprint(fixed, " --view ", v.ID, " --page ", page))
		}
	}
	unwanted := regexp.MustCompile(`>\d+/\d+ |In symbols|>width<.*>df<|NaN`)
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			u := sitDown(t, nil, line)
			for panel := 0; panel == 0 || u.exploration.Settings().Panel > 0; panel++ {
				checkFrame(t, u.press("!", "!").View(), 100, 30)
				var svg strings.Builder
				_, err := Export(&svg, u.exploration, SVG, Figure{Width: 240, Height: 200})
				if err != nil && (panel < 2 || !strings.Contains(err.Error(), "only text")) {
					t.Errorf("panel %d: %v", panel, err)
				}
				if found := unwanted.FindString(strings.ReplaceAll(svg.String(), "\n", "")); found != "" && !strings.Contains(svg.String(), "base64") {
					t.Errorf("panel %d has %q", panel, found)
				}
				u.press("Z")
			}
		})
	}
}

func TestAFigureHasTheSizeAndTheTextAskedFor(t *testing.T) {
	e := explore(t, model.World{}, "nile --width 0.3 --gamma 0.0125")
	var svg, picture bytes.Buffer
	if _, err := Export(&svg, e, SVG, Figure{Title: "A <title>", Width: 240, Height: 170, FontSize: 7}); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{`width="240pt" height="170pt"`: true, "A &lt;title&gt;": true, "font-size:7px": true, "0.0125": false, "100 rows": false} {
		if strings.Contains(svg.String(), text) != want {
			t.Errorf("it has %q: %v", text, !want)
		}
	}
	if _, err := Export(&picture, e, PNG, Figure{Width: 0.75 * 401, Height: 0.75 * 299, Pixels: true}); err != nil {
		t.Fatal(err)
	}
	if size, err := png.DecodeConfig(&picture); err != nil || size.Width != 401 || size.Height != 299 {
		t.Errorf("the PNG is %d×%d (%v)", size.Width, size.Height, err)
	}
}
