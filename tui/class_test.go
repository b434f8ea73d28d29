package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// hear delivers the class's news, if there is any.
func (u user) hear() user {
	select {
	case <-u.member.news:
		u.Update(ClassNews{})
	default:
	}
	return u.settle()
}

func holdClass(t *testing.T) (presenter, follower user) {
	t.Helper()
	class := new(Class)
	presenter, follower = sitDown(t, nil, fixed), sitDown(t, nil, "demo")
	presenter.Present(class, false)
	follower.Attend(class, true)
	return presenter.hear(), follower.hear().has(fixed)
}

func TestAFollowerKeepsOnlyTheirOwnLook(t *testing.T) {
	p, f := holdClass(t)
	f.press("right", "2", "d", "u", "T", "t").has(fixed + " --theme light")
	f.Update(tea.MouseMsg{Button: tea.MouseButtonWheelDown, Action: tea.MouseActionPress})
	f.has(fixed + " --theme light").sees("you are following").press("?")
	p.press("A", "L", "L")
	f.hear().has("sine --width 1 --gamma 0.1 --theme light").sees("Help")
}

func TestFollowersAreSparedSearchesAndFailures(t *testing.T) {
	p, f := holdClass(t)
	p.press("d", "absent", "enter").sees("no such data")
	p.Update(ticked{})
	f.hear().has(fixed)
	p.press("d", "nile", "enter").Update(ticked{})
	if _, held := f.hear().sees("100 rows").exploration.Settings().Width.Value(); !held {
		t.Error("the follower was left to choose a width")
	}
}

func TestAPresenterCanPause(t *testing.T) {
	p, f := holdClass(t)
	p.press("G", "L").sees("not presenting")
	f.hear().has(fixed).sees("waiting for the presenter")
	p.press("J")
	f.hear().has("sine --width 1 --gamma 0.01")
}

func TestAnExplorerAloneHasNoKeysForAClass(t *testing.T) {
	if u := sitDown(t, nil, fixed).press("G", "J", "?"); strings.Contains(u.screen(), "the class") {
		t.Errorf("the help has them:\n%s", u.screen())
	}
}
