package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"regpath/model/saved"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// at returns the cell where a text starts on the screen.
func (u user) at(text string) (x, y int) {
	u.t.Helper()
	for y, line := range strings.Split(u.sees(text).screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			return ansi.StringWidth(before), y
		}
	}
	return 0, 0
}

func (u user) mouse(button tea.MouseButton, action tea.MouseAction, x, y int) user {
	u.View()
	u.Update(tea.MouseMsg{X: x, Y: y, Button: button, Action: action})
	return u.settle()
}

func (u user) clicks(x, y int) user { return u.mouse(tea.MouseButtonLeft, tea.MouseActionPress, x, y) }

func TestRuleFilterAndDFKeys(t *testing.T) {
	u := sitDown(t, nil, fixed)
	u.press("s").has("sine --width 1").press("s", "s").has("sine --width 1 --select evidence").sees("evidence")
	u.press("f").has("sine --width 1 --select evidence --filter tsvd").sees("filter: tsvd", "tikhonov", "LOO est.").press("F")
	u.press("D", "5", "enter").has("sine --width 1 --df 5 --select evidence").sees("5.00")
	u.press("D", "500", "enter").sees("valid range").has("sine --width 1 --df 5 --select evidence")
	u.press("0").has("sine --width 1 --gamma 0 --select evidence").press("0").has("sine --width 1 --df 5 --select evidence")
	u.press("O", "0.25", "enter").sees("held out")
}

func TestKernelAndObjectivePickers(t *testing.T) {
	u := sitDown(t, nil, fixed).press("p", "K", "mat").sees("smoothness", "K(x, 0.5)").press("enter")
	u.has("sine --kernel matern(1.5) --pin 1,0.001,gaussian").sees("pinned").press("p")
	u.press("K", "linear +", "enter").sees("! ").has("sine --kernel matern(1.5) --width " + u.width())
	u.press("K", "linear", "enter", "up").sees("no width").has("sine --kernel linear")
	u.press("m", "hinge", "enter").sees("two").has("sine --kernel linear")
	u.press("m", "3", "enter").has("sine --kernel linear --units 3").sees("weights of the units").press("f").sees("cannot be combined")
}

func (u user) width() string {
	args := u.exploration.Settings().Args()
	return args[slices.Index(args, "--width")+1]
}

func TestLeavingARowOutAndPuttingItBack(t *testing.T) {
	u := sitDown(t, nil, "nile --width 1 --gamma 0.01 --view residuals").sees("worst rows", "›  43")
	u.press("enter").has("nile --omit 43 --width 1 --gamma 0.01 --view residuals --cursor 43").sees("left out", "99 rows")
	u.press(".", "enter").sees("98 rows").press(",", "enter").sees("99 rows").press("R").sees("100 rows")
}

func TestPlayingSweepsThePathAndComesBack(t *testing.T) {
	u := sitDown(t, nil, fixed).press(" ")
	var gammas []float64
	for u.player.before != nil {
		gammas = append(gammas, u.exploration.State().Gamma)
		u.Update(frameDue{u.player.run})
	}
	if u.has(fixed); len(gammas) < 30 || !slices.IsSorted(gammas) || gammas[len(gammas)-1]/gammas[0] < 1e13 {
		t.Errorf("it played %v", gammas)
	}
	due := frameDue{u.press(" ").player.run}
	stopped := u.press(" ").exploration.State().Gamma
	if u.Update(due); u.exploration.State().Gamma != stopped {
		t.Error("a frame came after the play was stopped")
	}
}

func TestTheMousePicksTabsGammasCellsAndRows(t *testing.T) {
	u := sitDown(t, nil, "demo --width 0.56 --gamma 1")
	x, y := u.at("1e-6")
	if gamma := u.clicks(x+2, y-3).exploration.State().Gamma; gamma < 5e-7 || gamma > 2e-6 {
		t.Errorf("a click above 1e-6 gives γ = %v", gamma)
	}
	u.clicks(u.at("Map")).sees("[4 Map]").press("enter")
	best := u.exploration.State().Map()
	x, y = u.at("0.1┤")
	if r := u.clicks(x+20, y).exploration.State(); r.Width < 0.08 || r.Width > 0.13 || r.Gamma >= best.BestGamma {
		t.Errorf("a click beside 0.1 gives width %v and γ = %v", r.Width, r.Gamma)
	}
	u.press("u", "5")
	worst := u.exploration.State().Details()
	if u.clicks(u.at("◆")); u.exploration.Settings().Cursor != worst.Data.RowNumber(worst.Worst[0]) {
		t.Errorf("a click on the worst row selects row %d", u.exploration.Settings().Cursor)
	}
}

func TestTheMouseAddsMovesAndRemovesPoints(t *testing.T) {
	const sparse = "sine(rows=12,noise=0) --width 0.5 --gamma 0.001"
	u := sitDown(t, nil, sparse)
	df := u.exploration.State().DF
	u.clicks(30, 5).sees("13 rows")
	added := u.exploration.Settings().Add
	u.mouse(tea.MouseButtonLeft, tea.MouseActionMotion, 32, 13).sees("13 rows")
	if moved := u.exploration.Settings().Add; len(moved) != 1 || moved[0].X <= added[0].X || moved[0].Y >= added[0].Y || u.exploration.State().DF == df {
		t.Errorf("the point went from %v to %v", added, moved)
	}
	u.mouse(tea.MouseButtonRight, tea.MouseActionPress, 32, 13).has(sparse)
	u.press("u").sees("13 rows").press("u").has(sparse)

	for y := 5; len(u.exploration.Settings().Omit) == 0 && y < 18; y++ {
		for x := 6; len(u.exploration.Settings().Omit) == 0 && x < 70; x++ {
			u.mouse(tea.MouseButtonRight, tea.MouseActionPress, x, y)
		}
	}
	u.sees("11 rows")
}

// desk is a [Writer] that keeps files in memory.
type desk map[string]string

func (d desk) Check(name string, inputs ...string) (bool, error) {
	if slices.Contains(inputs, name) {
		return true, errors.New("that is the data")
	}
	return d[name] != "", nil
}

func (d desk) Write(name string, content []byte) error {
	d[name] = string(content)
	return nil
}

// completes runs the command that the last key asked for.
func (u user) completes() user {
	u.t.Helper()
	if u.command == nil {
		u.t.Fatalf("nothing was started:\n%s", u.screen())
	}
	u.Update(u.command())
	return u
}

func TestExportAndSaveAskBeforeReplacing(t *testing.T) {
	files := desk{"sine-fit.svg": "old"}
	u := sitDown(t, nil, fixed)
	if u.press("e", "E").overlay != nil {
		t.Fatal("an explorer with no writer offers to write")
	}
	u.painter.terminal.Writer, u.actions = files, newActions(false, true)

	if u.press("e", "enter").sees("replace sine-fit.svg?").press("n"); files["sine-fit.svg"] != "old" {
		t.Error("the file was replaced without a yes")
	}
	if u.press("e", "enter", "y").completes().sees("exported"); !strings.Contains(files["sine-fit.svg"], "<svg") {
		t.Error("the file was not replaced")
	}
	u.press("E", "ctrl+u", "sine", "enter").sees("that is the data")
	u.press("E", "enter").completes().sees("training rows")
	if saved, err := saved.Read(strings.NewReader(files["sine-model.json"])); err != nil || float64(saved.Report.DF) != u.exploration.State().DF {
		t.Errorf("the saved model is not the one on show (%v)", err)
	}
}

func TestHoldingOutByKeyTunesWithoutTheHeldOutRows(t *testing.T) {
	byKey, byFlag := sitDown(t, nil, "demo --width 3 --gamma 1").press("O", "0.3", "enter"), sitDown(t, nil, "demo --holdout 0.3")
	if a, b := byKey.exploration.State(), byFlag.exploration.State(); a.HeldOutMSE != b.HeldOutMSE || a.Width != b.Width {
		t.Errorf("the key gives %v at width %v, and the flag %v at %v", a.HeldOutMSE, a.Width, b.HeldOutMSE, b.Width)
	}
}

func TestAMissingValueCodeShowsItsFlagAndCanBeNamed(t *testing.T) {
	table := "hour of the day,temperature at the station\n"
	for i := range 60 {
		table += fmt.Sprintf("%d.5,%v\n", i, []float64{-9999, 10 + float64(i%7)}[min(i%20, 1)])
	}
	u := sitDown(t, fstest.MapFS{"t.csv": {Data: []byte(table)}}, "t.csv -x 1 -y 2 --width 1 --gamma 1").sees("--na=-9999")
	u.press("N", "-9999", "enter").has("t.csv -x 1 -y 2 --width auto --na -9999").sees("57 rows")
}

func TestKeysTypedWhileDataLoadsAreKept(t *testing.T) {
	u := sitDown(t, nil, fixed)
	for _, key := range []string{"dnile", "enter", "g0.5", "enter", "w2", "enter", "L"} {
		u.Update(keyNamed(key))
	}
	u.settle().sees("nile")
	if s := u.exploration.State(); s.Width != 2 || s.Gamma != 5 {
		t.Errorf("the width is %v and γ %v", s.Width, s.Gamma)
	}
}

func TestTheMousePicksTheSliderAndRowsOfTables(t *testing.T) {
	u := sitDown(t, nil, "longley --width 3 --gamma 0.001")
	x, y := u.at("smooth")
	if gamma := u.clicks(x+5, y-1).exploration.State().Gamma; gamma < 1 {
		t.Errorf("the slider's smooth end gives γ = %v", gamma)
	}
	x, y = u.press("3").at("each rule's γ")
	u.clicks(x, y+4).has("longley --width 3 --select evidence --view path")
	x, y = u.press("8").at("name")
	u.clicks(x, y+3).has("longley --width 3 --select evidence --view data --cursor 3")
}

func TestAnObjectiveThatCannotBeFittedIsRefusedInEveryViewAndEveryTime(t *testing.T) {
	u := sitDown(t, nil, fixed+" --view path")
	u.press("m", "hinge", "enter").sees("two values").has(fixed + " --view path")
	u.press("m", "l1", "enter")
	for _, view := range []string{"1", "8", "3"} {
		u.press(view, "0").sees("! ", "above 0")
	}
}

func TestAPinKeepsItsFilter(t *testing.T) {
	u := sitDown(t, nil, fixed).press("f", "p")
	pinned := u.exploration.State().DF
	if r := u.press("f").has("sine --width 1 --gamma 0.001 --filter cutoff --pin 1,0.001 --pin-filter tsvd").exploration.State(); r.Pinned.DF != pinned || r.DF == pinned {
		t.Errorf("df was %v, and is now %v, with %v pinned", pinned, r.DF, r.Pinned.DF)
	}
}
