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
		options := paletteOptions(table, v.ID)
		for _, a := range table {
			name := strings.ReplaceAll(string(a.Name), "-", " ")
			if a.Name != paletteAction && !slices.ContainsFunc(options, func(o option) bool { return strings.HasPrefix(o.name, name) }) {
				t.Errorf("%v lacks %s", v.ID, name)
			}
		}
		for _, o := range options {
			if first := matching(options, o.name)[0]; first.name != o.name || first.key != o.key || o.key == "" {
				t.Errorf("in %v, %q (key %q) finds %q", v.ID, o.name, o.key, first.name)
			}
		}
	}
}

func TestThePaletteDoesWhatTheKeyDoes(t *testing.T) {
	for typed, keys := range map[string][]string{
		"dcdup": {"L"}, "γ down": {"left"}, "dark": {"t"}, "zmin": {"+"}, "view res": {"5"}, "Z": {"Z"}, "enlarge": {"Z"}, "mode next": {"2", "]"}, "page gram": {"6", "]", "]"},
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

func TestHelpLeadsWithTheViewsOwnKeys(t *testing.T) {
	u := sitDown(t, fstest.MapFS{}, fixed+" --view residuals")
	u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	lead, _, _ := strings.Cut(u.press("?").screen(), view.Find(model.ResidualsView).About[:20])
	for text, want := range map[string]bool{"select a row": true, "γ down, up": true, "find any action": true, "light or dark": false} {
		if strings.Contains(lead, text) != want {
			t.Errorf("%q leads: %v\n%s", text, !want, lead)
		}
	}
	u.Update(tea.WindowSizeMsg{Width: 80, Height: 60})
	u.sees("ctrl+r read the file again", "t      light or dark").press(":").sees("Actions")
}
