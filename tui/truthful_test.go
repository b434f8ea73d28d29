package tui

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

func TestTheErrorChartHoldsTheCurrentPoint(t *testing.T) {
	for _, line := range []string{"nile --width 0.1 --gamma 1e-6", "nile --width 0.1 --gamma 1e-11", "demo --width 0.5 --gamma 10", "demo --width 0.5 --gamma 1e-12"} {
		s, _ := view.StateOf(explore(t, model.World{}, line))
		if c := view.PageOf(s).Strip[1].(figure.Chart); !c.Locate(s.Gamma, math.Sqrt(s.LOOMSE)).Inside() {
			t.Errorf("%s: the error %g is off %v by %v", line, math.Sqrt(s.LOOMSE), c.X, c.Y)
		}
	}
	s, _ := view.StateOf(explore(t, model.World{}, "nile --kernel laplace --width 1"))
	if c := view.PageOf(s).Strip[1].(figure.Chart); c.X.Min < 1e4*s.Path.Gammas()[0] {
		t.Errorf("the chart starts at %g, where nothing happens", c.X.Min)
	}
	s, _ = view.StateOf(explore(t, model.World{}, "friedman --kernel linear"))
	if c := view.PageOf(s).Strip[1].(figure.Chart); c.X.Position(s.Gamma) > 0.6 {
		t.Errorf("a fit that cannot overfit has most of %v below its γ of %g", c.X, s.Gamma)
	}
}

func TestAFigureForAPaperHasWholeNamesAndNoPointer(t *testing.T) {
	const name = "concentration_of_dissolved_oxygen_at_the_outlet"
	files := fstest.MapFS{"t": {Data: []byte("x," + name + "\n1.5,2\n3,5\n4,4\n7,1\n8,2\n9,6\n")}}
	for line, label := range map[string]string{"t --panel 1": name, "demo --view path --panel 3": "‖f‖", "demo --view path --panel 2": "", "demo --view map --gamma 1": "width"} {
		var svg bytes.Buffer
		if _, err := Export(&svg, explore(t, model.World{Files: files}, line+" --width 1"), SVG, Figure{FontSize: 8}); err != nil {
			t.Fatal(err)
		}
		_, upright, _ := strings.Cut(svg.String(), "rotate(90")
		upright, _, _ = strings.Cut(upright, "</text>")
		if !strings.HasSuffix(upright, label) || strings.Contains(svg.String(), "…") || strings.Contains(svg.String(), ">now") {
			t.Errorf("%s has a shortened name, a pointer, or the upright label %q", line, upright)
		}
	}
}

func TestTheScreenSpeaksOfWhatIsOnIt(t *testing.T) {
	sitDown(t, nil, "nile --width 0.1").sees("in year)").press("'").sees("derivative")
}

func TestTheConfusionMatrixKeepsItsColumns(t *testing.T) {
	table := "x,label\n"
	for i := range 60 {
		table += fmt.Sprintf("%d.5,%s\n", i, []string{"ant", "bee", "cat", "dog", "eel", "fox"}[i/10])
	}
	e := explore(t, model.World{Files: fstest.MapFS{"t": {Data: []byte(table)}}}, "t -x x -y label --width 0.3")
	if frame := Frame(e, terminal(termenv.Ascii), 80, 24); !strings.Contains(frame, "dog  eel  fox") {
		t.Errorf("a column is lost:\n%s", frame)
	}
}

func TestASmoothDerivativeIsNotFlattenedByTheFrameOfARoughOne(t *testing.T) {
	s, _ := view.StateOf(explore(t, model.World{}, "sunspots --width 0.03 --gamma 1 --rate true"))
	charts := figure.ChartsOf(view.PageOf(s).Main[0])
	c, slopes := charts[len(charts)-1], s.Rate().Mean
	if share := c.Y.Position(slices.Max(slopes)) - c.Y.Position(slices.Min(slopes)); share < 0.25 {
		t.Errorf("the derivative takes %g of its chart's height", share)
	}
}

func TestFiguresInRunningTextAreEquations(t *testing.T) {
	u := sitDown(t, nil, fixed+" --view theory --page inverse")
	u.Update(tea.WindowSizeMsg{Width: 160, Height: 48})
	u.sees("; ‖f‖ = ")
}

func TestTheFeatureMapPlotsNumbersBeforeText(t *testing.T) {
	table := "site,depth,mass,label\n"
	for i := range 30 {
		table += fmt.Sprintf("%c,%d.5,%d,%t\n", 'a'+i%3, i, i*i%7, i < 15)
	}
	sitDown(t, fstest.MapFS{"t": {Data: []byte(table)}}, "t -x site,depth,mass -y label --width 1 --view kernel --page features").sees("─ depth")
}

func TestAFullFigureNamesAFontSizeAtWhichALargerOneHoldsMore(t *testing.T) {
	export := func(f Figure) string {
		notes, err := Export(new(bytes.Buffer), explore(t, model.World{}, "demo --view path --width 1"), SVG, f)
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(notes)
	}
	small, large := export(Figure{Width: 240, Height: 170}), export(Figure{Width: 1200, Height: 850, FontSize: 8})
	if !strings.Contains(small, "--font-size 8 holds more") || strings.Contains(large, "holds more") {
		t.Errorf("a small figure notes %s, and a large one %s", small, large)
	}
}

func TestTheFeatureMapsLegendNamesTheResponse(t *testing.T) {
	files := fstest.MapFS{"t": {Data: []byte("a,b,mass\n1.5,2,1.1\n3,5,2.4\n4,4,3.2\n7,1,4.7\n8,2,5.3\n9,6,6.9\n")}}
	var svg bytes.Buffer
	e := explore(t, model.World{Files: files}, "t -x a,b -y mass --width 1 --view spectrum")
	if _, err := Export(&svg, e, SVG, Figure{Width: 1600, Height: 1000, FontSize: 8}); err != nil || !strings.Contains(svg.String(), "high mass") {
		t.Errorf("the legend lacks the response's name, and the error is %v", err)
	}
}
