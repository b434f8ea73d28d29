package tui

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

const millimetre = 72 / 25.4

// oneColumn is the size of a figure in one column of a journal.
func oneColumn() Figure { return Figure{Width: 85 * millimetre, Height: 60 * millimetre} }

// everyday holds a monthly series, a table with long names, and one with fourteen classes.
func everyday() model.World {
	sales, flats, many := "month,sales\n", "floor_area_sq_m,distance_to_centre_km,storey,rent\n", "a,b,kind\n"
	for i := range 120 {
		at, noise := float64(i), math.Sin(float64(i*i))
		sales += fmt.Sprintf("%d-%02d,%.1f\n", 2015+i/12, i%12+1, 200+1.5*at+30*math.Sin(at*math.Pi/6)+5*noise)
		flats += fmt.Sprintf("%d.5,%d.5,%d.5,%.1f\n", i*7%31, i*5%23, i%9, float64(3*(i*7%31)-2*(i*5%23))+noise)
		many += fmt.Sprintf("%.2f,%.2f,category_%d\n", noise, math.Sin(float64(i%14))+noise/9, i%14)
	}
	return model.World{Files: fstest.MapFS{"sales": {Data: []byte(sales)}, "flats": {Data: []byte(flats)}, "many": {Data: []byte(many)}}}
}

const seasonal = "sales --kernel linear+periodic(1y) --width 1"

func TestASmallFigureKeepsItsWordsAtFullSize(t *testing.T) {
	for line, wants := range map[string][]string{
		seasonal + " --parts true":                       {">remainder<", ">season<"},
		"flats --width 3 --view effects":                 {">distance_to_centre_km<", "%<"},
		"friedman(rows=60) --width 3":                    {">importance<", ">x10<"},
		"many -x kind -y b --width 1":                    {">category_0<", ">category_13<"},
		"demo --width 1 --gamma 1 --view path --panel 2": {">this fit<"},
	} {
		var svg strings.Builder
		if _, err := Export(&svg, explore(t, everyday(), line), SVG, oneColumn()); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		for _, want := range wants {
			if !strings.Contains(svg.String(), want) {
				t.Errorf("%s lacks %q", line, want)
			}
		}
		for _, found := range regexp.MustCompile(`font-size:([\d.]+)px`).FindAllStringSubmatch(svg.String(), -1) {
			if size, _ := strconv.ParseFloat(found[1], 64); size < 7 {
				t.Fatalf("%s has text of %g points", line, size)
			}
		}
	}
}

func TestAFigureSaysWhichPanelsItHolds(t *testing.T) {
	e := explore(t, model.World{}, "demo --width 1")
	if notes, err := Export(io.Discard, e, SVG, oneColumn()); err != nil || len(notes) != 1 || !strings.Contains(notes[0].Text, "1 of the view's 3") {
		t.Errorf("a small figure has the notes %v (%v)", notes, err)
	}
	if notes, err := Export(io.Discard, e, SVG, Figure{FontSize: 8}); err != nil || notes != nil {
		t.Errorf("a whole figure has the notes %v (%v)", notes, err)
	}
}

func TestAFigureThatIsTooSmallNamesASizeThatServes(t *testing.T) {
	e, f := explore(t, everyday(), seasonal+" --parts true --rate true"), oneColumn()
	_, err := Export(io.Discard, e, SVG, f)
	_, size, _ := strings.Cut(fmt.Sprint(err), "--size ")
	if _, scanned := fmt.Sscanf(size, "%fx%fmm --font-size %f", &f.Width, &f.Height, &f.FontSize); scanned != nil {
		t.Fatalf("the error is %v", err)
	}
	f.Width, f.Height = f.Width*millimetre, f.Height*millimetre
	if _, err := Export(io.Discard, e, SVG, f); err != nil {
		t.Error(err)
	}
}

func TestASmallScreenCutsNothingWithoutAMark(t *testing.T) {
	for line, want := range map[string]string{
		"many -x kind -y b --width 1":             " of 14 named)",
		"many -x a -y kind --width 1":             " of 14 named)",
		"many -x a,b -y kind --width 1 --panel 2": "…12 …13",
		seasonal + " --ahead 18mo":                " forecast",
	} {
		if frame := Frame(explore(t, everyday(), line), terminal(termenv.Ascii), 80, 24); !strings.Contains(frame, want) {
			t.Errorf("%s lacks %q:\n%s", line, want, frame)
		}
	}
}

func TestPointsDoNotBreakAFitIntoFlecks(t *testing.T) {
	frame := Frame(explore(t, everyday(), seasonal+" --ahead 18mo"), terminal(termenv.Ascii), 80, 24)
	if strings.Count(frame, "•") > 30 {
		t.Errorf("the points have taken the curve's cells:\n%s", frame)
	}
}

func TestTheErrorChartIsMostlyNotLevel(t *testing.T) {
	s, _ := view.StateOf(explore(t, model.World{}, "engel"))
	c, level := view.PageOf(s).Strip[1].(figure.Chart), 0.0
	for _, step := range s.Scores.Steps {
		if step.LOOMSE < 1.1*s.LOOMSE {
			level = c.X.Position(step.Gamma)
		}
	}
	if level > 0.5 || !c.Locate(s.Gamma, math.Sqrt(s.LOOMSE)).Inside() {
		t.Errorf("the error is level over %.2f of %v, and γ is %g", level, c.X, s.Gamma)
	}
}
