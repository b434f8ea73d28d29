package tui

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui/internal/view"
)

// checkFrame checks that a frame has its size, and no control characters but colours and line ends.
func checkFrame(t *testing.T, frame string, width, height int) {
	t.Helper()
	lines := strings.Split(ansi.Strip(frame), "\n")
	if len(lines) != max(height, 1) {
		t.Fatalf("%d×%d has %d lines:\n%s", width, height, len(lines), frame)
	}
	for _, line := range lines {
		if ansi.StringWidth(line) > width || strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("%d×%d has the line %q", width, height, line)
		}
	}
}

// unspelled reports whether an ASCII frame has a question mark that does not stand for the help key.
func unspelled(frame string) bool {
	return strings.Contains(regexp.MustCompile(`\? +(help|notes|\d+ more)`).ReplaceAllString(frame, ""), "?")
}

// awkward holds tables that have broken charts elsewhere.
func awkward() fstest.MapFS {
	table := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	return fstest.MapFS{
		"flat":    table("x,y\n1,4.5\n2,4.5\n4,4.5\n7,4.5\n"),
		"two":     table("x,y\n1.5,2\n3,5\n"),
		"repeats": table("x,y\n1,2\n1,3\n1,4\n5,1\n5,7\n"),
		"wild":    table("x,y\n0,0\n1e-7,1\n0.5,0\n0.5000001,-1\n1,0.3\n"),
		"offset":  table("x,y\n1e15,1e7\n1000000000000001,10000000.001\n1000000000000003,10000000.004\n"),
		"tiny":    table("x,y\n1e-300,1e-140\n2e-300,5e-140\n4e-300,2e-140\n"),
		"names":   table("温度🌡️é,\"</text>&\x1b]0;x\a\u202e\"\n1.5,2\n3,5\n4,4\n7,1\n"),
		"gram":    table("a,b,c,y\n2,1,0,1\n1,2,1,3\n0,1,2,2\n"),
		"times":   table("when,y\n2024-02-29T10:00:00.25Z,1\n2024-02-29T10:00:00.5Z,3\n2024-02-29T10:00:01Z,2\n"),
	}
}

func everyState(t *testing.T, visit func(t *testing.T, e *model.Exploration)) {
	t.Helper()
	lines := []string{
		"demo --pin 0.2,0", "demo --gamma 1e300", "demo --width 1e-9 --gamma 1e-300", "demo --width 1e9", "demo --zoom 24 --pan 4",
		"nile --zoom -2", "surface(rows=80)", "moons(rows=80) --pin 1,1", "moons(rows=80) --along x1", "longley", "wild --width 1 --gamma 0",
		"nile --width 1 --holdout last:30 --filter nu --select quasi", "demo --kernel linear", "gram --kernel precomputed",
		"moons(rows=40) --width 1 --loss hinge", "demo --width 1 --penalty l1 --gamma 1e3",
	}
	for name := range awkward() {
		lines = append(lines, name)
	}
	for _, line := range lines {
		for _, v := range view.All() {
			t.Run(fmt.Sprint(line, " --view ", v.ID), func(t *testing.T) {
				t.Parallel()
				visit(t, explore(t, model.World{Files: awkward()}, fmt.Sprint(line, " --view ", v.ID)))
			})
		}
	}
}

func TestNoSizeCrashesOrWraps(t *testing.T) {
	everyState(t, func(t *testing.T, e *model.Exploration) {
		t.Helper()
		for i, size := range [][2]int{{0, 0}, {1, 1}, {7, 3}, {14, 7}, {30, 60}, {200, 5}, {61, 18}, {80, 24}, {161, 47}} {
			term := terminal([]termenv.Profile{termenv.TrueColor, termenv.ANSI, termenv.Ascii}[i%3])
			checkFrame(t, Frame(e, term, size[0], size[1]), size[0], size[1])
		}
	})
}

func TestASCIIFramesKeepToSevenBits(t *testing.T) {
	everyState(t, func(t *testing.T, e *model.Exploration) {
		t.Helper()
		u := seat(t, e, termenv.ANSI256).press("A")
		for _, frame := range []string{u.View(), u.press("?").View()} {
			checkFrame(t, frame, 100, 30)
			if strings.ContainsFunc(frame, func(r rune) bool { return r > unicode.MaxASCII }) {
				t.Errorf("not ASCII:\n%s", frame)
			}
		}
		if e.Settings().Data != "names" && unspelled(u.screen()) {
			t.Errorf("a symbol has no spelling:\n%s", u.screen())
		}
	})
}

func TestExportsAreWellFormedAndFinite(t *testing.T) {
	everyState(t, func(t *testing.T, e *model.Exploration) {
		t.Helper()
		var svg bytes.Buffer
		exportFinitely(t, &svg, e)
		for decoder := xml.NewDecoder(&svg); ; {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAnExportSaysWhatTheScreenSays(t *testing.T) {
	e := explore(t, model.World{}, "nile --width 0.3 --gamma 0.0125")
	images := map[ImageFormat]*bytes.Buffer{SVG: {}, PNG: {}, PDF: {}}
	for format, image := range images {
		if _, err := Export(image, e, format, Figure{}); err != nil {
			t.Fatal(err)
		}
	}
	df := fmt.Sprintf("%.3g", e.State().DF)
	for _, text := range []string{"0.0125", df, "1900", "filter factors"} {
		if !strings.Contains(images[SVG].String(), ">"+text) || !strings.Contains(Frame(e, terminal(termenv.Ascii), 80, 24), text) {
			t.Errorf("%q is not in both", text)
		}
	}
	if _, err := png.Decode(images[PNG]); err != nil || !strings.HasPrefix(images[PDF].String(), "%PDF") {
		t.Errorf("the PNG (%v) or the PDF is not one", err)
	}
}

func TestAxesHoldStillWhileGammaMovesNearItsPick(t *testing.T) {
	u := sitDown(t, nil, "nile --width 0.3")
	axes := func() (lines []string) {
		for line := range strings.SplitSeq(u.screen(), "\n") {
			if strings.Contains(line, "└") {
				lines = append(lines, line[:strings.LastIndex(line, "─")])
			} else if label, _, ok := strings.Cut(line, "┤"); ok {
				lines = append(lines, label[max(strings.LastIndex(label, " "), 0):])
			}
		}
		return lines
	}
	want := strings.Join(axes(), "\n")
	for _, key := range []string{"left", "left", "L", "H"} {
		if u.press(key); strings.Join(axes(), "\n") != want {
			t.Fatalf("the axes moved:\n%s", u.screen())
		}
	}
}

// exportFinitely checks that a page is refused if it has no picture, and otherwise has finite coordinates.
func exportFinitely(t *testing.T, svg *bytes.Buffer, e *model.Exploration) {
	t.Helper()
	_, err := Export(svg, e, SVG, Figure{})
	if state, _ := view.StateOf(e); (err != nil) != (view.PageOf(state).Absent != "") {
		t.Errorf("%q exports with the error %v", e.Args(), err)
	}
	if bytes.Contains(svg.Bytes(), []byte("NaN,")) || bytes.Contains(svg.Bytes(), []byte("Inf,")) {
		t.Errorf("%q has a coordinate that is not finite", e.Args())
	}
}
