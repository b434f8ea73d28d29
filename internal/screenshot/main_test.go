package main

import (
	"bytes"
	"image/gif"
	"slices"
	"strings"
	"testing"

	"regpath/model"
)

func small() scene {
	return scene{columns: 60, lines: 18, colours: "full", settings: model.Settings{Data: "demo", Width: model.Fixed(0.5)}}
}

func TestAnAnimationHasAFrameForEachKeyAndWaitsOnARest(t *testing.T) {
	s := small()
	s.keys = []string{"right:2", "rest:3"}
	content, err := shoot(s, ".gif")
	if err != nil {
		t.Fatal(err)
	}
	film, err := gif.DecodeAll(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{frameTime, frameTime, 4 * frameTime}; !slices.Equal(film.Delay, want) {
		t.Errorf("the delays are %v, want %v", film.Delay, want)
	}
}

func TestAStepIsDrawnInTheColoursAskedFor(t *testing.T) {
	for colours, want := range map[string][2]bool{"full": {true, false}, "256": {false, true}, "none": {}} {
		s := small()
		s.colours, s.step = colours, 2
		frames, err := s.frames()
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]bool{strings.Contains(frames[0], "38;2;"), strings.Contains(frames[0], "38;5;")}; got != want || !strings.Contains(frames[0], "2/") {
			t.Errorf("%s:\n%q", colours, frames[0])
		}
	}
}

func TestFaultyKeysAreRefused(t *testing.T) {
	for _, word := range []string{"", "sideways", "left:0", "left:x"} {
		if _, err := parseKeys([]string{word}); err == nil {
			t.Errorf("%q is taken", word)
		}
	}
}
