package tui

import (
	"slices"
	"testing"

	"github.com/muesli/termenv"

	"regpath/model"
)

func TestHoldingLeftOnTheDemoInterpolates(t *testing.T) {
	byName := seat(t, exploreFrom(t, model.World{}, model.Settings{Data: "demo"}.ForExplorer()), termenv.Ascii)
	picked := sitDown(t, nil, "sine").press("d", "demo", "enter")
	for _, u := range []user{byName, picked} {
		if s := u.press(slices.Repeat([]string{"left"}, 200)...).exploration.State(); s.DF < 59.9 || s.TrainMSE > 1e-6 {
			t.Errorf("the fit ends with %g degrees of freedom and a training error of %g", s.DF, s.TrainMSE)
		}
	}
}

func TestDataThatIsOpenedAfterTheDemoIsLearned(t *testing.T) {
	u := seat(t, exploreFrom(t, model.World{}, model.Settings{Data: "demo"}.ForExplorer()), termenv.Ascii)
	if !u.press("right", "d", "nile", "enter").exploration.Settings().Learned() {
		t.Errorf("it is fitted with %v", u.exploration.Settings().Args())
	}
}
