package tui

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/muesli/termenv"

	"regpath/model"
)

const everyInput = "wide -x 1,2,3,4,5,6,7,8,9,10,11,12 -y y --gaps fill --width 4"

// longNames holds a table of twelve inputs whose names differ only at the end, the first with gaps, and one of twelve such classes.
func longNames() model.World {
	var inputs, classes strings.Builder
	for j := range 12 {
		fmt.Fprintf(&inputs, "reading_of_the_outer_sensor_%d,", j)
	}
	inputs.WriteString("y\n")
	classes.WriteString("wavelength,label,intensity\n")
	for i := range 48 {
		for j := range 12 {
			if j > 0 || i%6 > 0 {
				fmt.Fprint(&inputs, math.Sin(float64(i*(j+1))))
			}
			inputs.WriteString(",")
		}
		fmt.Fprintln(&inputs, 4*math.Sin(float64(i))+math.Cos(7.3*float64(i)))
		fmt.Fprintf(&classes, "%d.5,species_%d,%g\n", i, i/4, math.Sin(float64(i)/5))
	}
	return model.World{Files: fstest.MapFS{"wide": {Data: []byte(inputs.String())}, "classes": {Data: []byte(classes.String())}}}
}

func TestASmallScreenNamesWhatItShows(t *testing.T) {
	for line, wanted := range map[string][]string{
		everyInput:                                       {"…7 ", "…11 "},
		everyInput + " --view effects":                   {"…0 ", " more: "},
		everyInput + " --view data":                      {"…3 "},
		"classes -x wavelength -y label --width 1":       {" …0 ", " …11"},
		"moons --width 0.8 --view residuals":             {"! off the scale", "ROC", "observed frequency", "leverage"},
		"moons --width 1":                                {"filter factors", "▲ best"},
		"classes -x wavelength -y intensity --width 0.1": {"in wavelength)"},
		"classes -x wavelength -y intensity --operator blur(2) --width 0.1 --panel 1": {"─ wavelength"},
		"classes -x wavelength -y intensity --operator integral --width 0.1":          {"in wavelen"},
		"classes -x wavelength -y intensity --operator exp(-s*t/99) --width 0.1":      {"in t)"},
	} {
		frame := Frame(explore(t, longNames(), line), terminal(termenv.Ascii), 80, 24)
		for _, want := range wanted {
			if !strings.Contains(frame, want) {
				t.Errorf("%s lacks %q:\n%s", line, want, frame)
			}
		}
	}
}

func TestAFigureOfEffectsExplainsItself(t *testing.T) {
	var svg bytes.Buffer
	if _, err := Export(&svg, explore(t, longNames(), everyInput+" --view effects"), SVG, Figure{FontSize: 8}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{" of 12 shown<", ">% is importance<", ">missing<"} {
		if !strings.Contains(svg.String(), want) {
			t.Errorf("the figure lacks %q", want)
		}
	}
}
