package tui

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	tea "github.com/charmbracelet/bubbletea"

	"regpath/model"
	"regpath/tui/internal/view"
)

func TestThePaletteFindsEveryActionByNameFromEveryView(t *testing.T) {
	table := append(classActions(), newActions(true, true)...)
	for _, v := range view.All() {
		options := paletteOptions(table, v.ID, func(view.View) bool { return true })
		for _, a := range table {
			name := strings.ReplaceAll(string(a.Name), "-", " ")
			if a.Name != paletteAction && !slices.ContainsFunc(options, func(o option) bool { return strings.HasPrefix(o.name, name) }) {
				t.Errorf("%v lacks %s", v.ID, name)
			}
		}
		for _, o := range options {
			if first := matching(options, o.name)[0]; first.name != o.name || first.key != o.key {
				t.Errorf("in %v, %q (key %q) finds %q", v.ID, o.name, o.key, first.name)
			}
		}
	}
}

func TestThePaletteDoesWhatTheKeyDoes(t *testing.T) {
	for typed, keys := range map[string][]string{
		"dcdup": {"L"}, "γ down": {"left"}, "dark": {"t"}, "zmin": {"+"}, "view res": {"5"}, "Z": {"Z"}, "enlarge": {"Z"}, "mode next": {"2", "."}, "page gram": {"6", "]", "]"},
	} {
		want := strings.Join(sitDown(t, nil, fixed).press(keys...).exploration.Settings().Args(), " ")
		sitDown(t, nil, fixed).press(":", typed, "enter").has(want)
	}
	sitDown(t, nil, fixed).press(":", "decade").sees("decade up", "⇧→").press("qqq").sees("nothing matches").press("enter", "esc").has(fixed)
}

func TestAFollowersPaletteHasOnlyTheirOwnActions(t *testing.T) {
	_, f := holdClass(t)
	f.press(":", "gamma up").sees("nothing matches").press("esc", ":", "theme", "enter").has(fixed + " --theme light")
}

func TestThePaletteKnowsTheFieldsWords(t *testing.T) {
	options := paletteOptions(newActions(true, true), model.FitView, func(view.View) bool { return true })
	for typed, want := range map[string]string{
		"L-curve": "view path", "TSVD": "filter tsvd", "ridge": "objective square", "lasso": "objective lasso", "SVM": "objective hinge",
		"coefficients": "view path", "derivative": "rate", "bandwidth": "width down", "regularisation": "gamma down", "deconvolution": "operator",
		"deblur": "operator", "blur": "operator", "predict": "save",
	} {
		if found := matching(options, typed); len(found) == 0 || found[0].name != want {
			t.Errorf("%q does not find %q first", typed, want)
		}
	}
	sitDown(t, nil, fixed).press(":tsvd").has(fixed + " --filter tsvd")
}

func TestThePaletteOffersSyntheticRowsOnlyForASyntheticSet(t *testing.T) {
	sitDown(t, nil, fixed).press(":", "synthetic rows").sees("rows fewer")
	if screen := sitDown(t, nil, "nile --width 1").press(":", "synthetic rows").screen(); strings.Contains(screen, "rows fewer") {
		t.Errorf("real data is offered more rows:\n%s", screen)
	}
}

func TestHelpHasTheKeysThatApplyHere(t *testing.T) {
	for line, want := range map[string]map[string]bool{
		fixed + " --view residuals":    {"next row": true, "regularization": true, "every other action": true, "light or dark": false, "↓ more": false},
		fixed:                          {"forecast": true, "next input": false, "rises with γ": true, "↓ more": false},
		"longley --width 3":            {"forecast": false, "next input": true},
		"nile --width 1 --view theory": {"turn the page": true, "synthetic rows": false},
	} {
		u := sitDown(t, fstest.MapFS{}, line)
		u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		screen := u.press("?").screen()
		for text, shown := range want {
			if strings.Contains(screen, text) != shown {
				t.Errorf("%q shows: %v\n%s", text, !shown, screen)
			}
		}
		u.press(":").sees("Actions")
	}
}

func TestAViewThatRefusesAFitOffersNoKeys(t *testing.T) {
	u := sitDown(t, nil, "peaks --width 0.1 --view theory")
	for _, screen := range []string{u.screen(), u.press("?").screen(), u.press(":", "page").screen()} {
		if strings.Contains(screen, "] page") || strings.Contains(screen, "turn the page") && !strings.Contains(screen, "in spectrum") {
			t.Errorf("the pages are on offer:\n%s", screen)
		}
	}
}

func TestEveryViewTurnsItsPagesWithTheSameKeys(t *testing.T) {
	for _, name := range []string{"spectrum", "path", "residuals", "kernel", "theory"} {
		u := sitDown(t, nil, fixed+" --view "+name).sees("[ ] page")
		first, gamma := u.screen(), u.exploration.State().Gamma
		if u.press("]").screen() == first || u.exploration.State().Gamma != gamma {
			t.Errorf("in %s, ] turns no page, or moves γ", name)
		}
		u.press("[").sees(strings.Split(first, "\n")[3])
	}
	sitDown(t, nil, fixed+" --view path").press("[").has(fixed + " --view path --panel 4")
}

func TestEachWayOfAnActionHasItsOwnDescription(t *testing.T) {
	for _, a := range newActions(true, true) {
		if len(a.Ways) == 2 && a.HelpFor(0) == a.HelpFor(1) || strings.ContainsAny(a.Summary()+a.HelpFor(0), "{|}") {
			t.Errorf("%s is %q, and %q", a.Name, a.HelpFor(0), a.HelpFor(1))
		}
	}
	sitDown(t, nil, fixed).press(":").sees("less regularization γ", " more ─")
}
