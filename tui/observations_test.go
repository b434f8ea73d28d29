package tui

import (
	"io"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"regpath/model"
)

func TestEachKindOfObservationHasItsPicture(t *testing.T) {
	for line, words := range map[string][]string{
		"spirals(rows=60) --width 0.7":                                {"true class", "first", "third", "% wrong"},
		"spirals(rows=60) --width 0.7 -x x1":                          {"predicted", "true class"},
		"spirals(rows=60) --width 1 --let r=x1*x2 -x x1,x2,r":         {"discriminant 2", "second"},
		"spirals(rows=60) --width 0.7 --view residuals":               {"LOO residual", "1/3, keys ( )"},
		"sine(rows=40) --width 0.5 --add 1,50 --loss huber":           {"◎ outlier", "outliers", "huber loss"},
		"sine(rows=40) --width 0.5 --let s=0.1+x -x x -y y --sigma s": {"±σ", "weighted"},
		"moons(rows=40) --width 1 --loss logistic --view effects":     {"log odds"},
		"moons(rows=40) --width 1 --loss logistic --view path":        {"deviance", "degrees of freedom"},
		"nile --width 1 --loss poisson --band new":                    {"for a new point", "deviance"},
	} {
		u := sitDown(t, nil, line)
		u.Update(tea.WindowSizeMsg{Width: 140, Height: 40})
		u.sees(words...)
	}
}

func TestAPinKeepsItsLoss(t *testing.T) {
	u := sitDown(t, nil, "nile --width 1 --loss poisson").press("p", "right")
	if s := u.exploration.State(); s.Pinned == nil || s.Pinned.Method.Spectral() || s.Pinned.Gamma >= s.Gamma {
		t.Errorf("the settings are %q, and the pinned fit is %+v", s.Settings.Args(), s.Pinned)
	}
}

func TestARefusalIsSeenAfterALearning(t *testing.T) {
	sitDown(t, nil, "nile --auto true").press("/", "y", "e", "a", "r", "<", "0", "enter").sees("--where")
}

func TestTheForecastKeyGivesWhatTheFlagDoes(t *testing.T) {
	pressed, given := sitDown(t, nil, "nile --auto true").press("B"), sitDown(t, nil, "nile --auto true --ahead auto")
	if got, want := pressed.exploration.Settings().Args(), given.exploration.Settings().Args(); !slices.Equal(got, want) {
		t.Errorf("the key gives %q, and the flag %q", got, want)
	}
	moved := sitDown(t, nil, "nile --auto true").press("right")
	if before := moved.exploration.Settings(); moved.press("B").exploration.Settings().Gamma != before.Gamma {
		t.Error("the key undid a move of γ")
	}
}

func TestAPageOfComponentsOpensOnDialsThatSuitIt(t *testing.T) {
	s := settingsOf(t, "signals(rows=120) --view spectrum --method ica")
	s.Auto = model.AutoIfOpen
	got, want := seat(t, exploreFrom(t, model.World{}, s), termenv.Ascii).exploration.Settings(), sitDown(t, nil, "signals(rows=120)").press("C").exploration.Settings()
	if !slices.Equal(got.Args(), want.Args()) {
		t.Errorf("the flags give %q, and the key %q", got.Args(), want.Args())
	}
}

func TestAFigureOfAPageWithNoPictureIsRefused(t *testing.T) {
	_, err := Export(io.Discard, explore(t, model.World{}, "nile --width 1 --view spectrum --method lda --panel 1"), "svg", Figure{})
	if err == nil || !strings.Contains(err.Error(), "needs classes") {
		t.Errorf("got %v", err)
	}
}
