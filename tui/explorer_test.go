package tui

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/model/fit"
)

const fixed = "sine --width 1 --gamma 0.001"

func TestDialKeys(t *testing.T) {
	u := sitDown(t, nil, fixed)
	u.press("shift+right").has("sine --width 1 --gamma 0.01").press("H", "H").has("sine --width 1 --gamma 0.0001")
	u.press("up").has("sine --width 1.2 --gamma 0.0001").press("j", "j").has("sine --width 0.83 --gamma 0.0001")
	u.press("0").has("sine --width 0.83 --gamma 0").press("0").has("sine --width 0.83 --gamma 0.0001")
	u.press("g", "2.5e-3", "enter", "w", "0.77", "enter").has("sine --width 0.77 --gamma 0.0025").sees("2.5e-3", "0.77")
	u.press("p").has("sine --width 0.77 --gamma 0.0025 --pin 0.77,0.0025").sees("pinned").press("p")
	u.press("a").has("sine --width auto").sees("auto")
	u.press("u").has("sine --width 0.77 --gamma 0.0025")
}

func TestABurstOfLettersIsSoManyKeysButAPasteIsNone(t *testing.T) {
	single, burst := sitDown(t, nil, fixed).press("right", "right", "right"), sitDown(t, nil, fixed).press("lll")
	burst.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("hhq"), Paste: true})
	if a, b := single.exploration.Settings().Gamma, burst.exploration.Settings().Gamma; a != b || a == model.Fixed(0.001) || burst.command != nil {
		t.Errorf("three keys give %v, and a burst %v", a, b)
	}
}

func TestBadValuesShowAMessageAndKeepTheState(t *testing.T) {
	u := sitDown(t, nil, fixed)
	u.press("g", "-1", "enter").sees(`gamma cannot be "-1"`).has(fixed)
	u.press("w", "NaN", "enter").sees(`width cannot be "NaN"`).has(fixed)
	u.press("d", "sine(rows=-3)", "enter").sees("rows").has(fixed)
	u.press("g", "5", "esc", "u").sees("nothing to undo").has(fixed)
}

func TestPickingData(t *testing.T) {
	files := fstest.MapFS{
		"first.csv":      {Data: []byte("a,b\n1,2\n3,5\n4,4\n7,1\n")},
		"more/other.csv": {Data: []byte("c,d\n1,2\n3,5\n4,4\n8,2\n")},
		"more/words.csv": {Data: []byte("c,d\nred,fox\nblue,owl\ngreen,elk\n")},
	}
	u := sitDown(t, files, "first.csv --gamma 0.5")
	u.press("d").sees("sunspots").press("nil", "enter").has("nile").sees("100 rows")
	u.press("o", "mo", "enter").sees("other.csv").press("enter").has("more/other.csv").sees("d ~ c")
	u.press("o", "words", "enter").sees("numeric", "d ~ c").has("more/other.csv")
	u.press("d", "enter").has("first.csv --gamma 0.5")
}

func TestAnExplorerWithNoFilesOffersNone(t *testing.T) {
	u := sitDown(t, nil, fixed).press("o")
	if u.overlay != nil || strings.Contains(u.press("?").screen(), "open a file") {
		t.Error("a file can be asked for")
	}
	u.press("esc", "d", "explorer.go", "enter").sees("no file can be opened").has(fixed)
}

func TestChoosingColumns(t *testing.T) {
	table := "a,b,kind,c\n1.5,9,u,2\n2,7,v,5\n4,8,u,4\n7,2,v,9\n8,3,u,7\n9,1,v,12\n"
	u := sitDown(t, fstest.MapFS{"t.csv": {Data: []byte(table)}}, "t.csv").sees("c ~ a + b")
	u.press("x").sees("c ~ a ").press("x").sees("c ~ b ").press("x").sees("c ~ a + b")
	u.press("y").sees("a ~ b + c").press("n").sees("log(a) ~").press("n")
	u.press("8").sees("4 columns", "R² alone", "#1").press("down", "down", "x").sees("a ~ 3 inputs")
	u.press("down", "y").sees("c ~ b + kind").press("enter").sees("! ", "c ~ b + kind")
	u.press("up", "y", "up", "up", "enter").sees("kind ~ a ", "wrong", "[1 Fit]")
}

func TestZoomAndPanMoveTheAxis(t *testing.T) {
	u := sitDown(t, nil, "nile --width 0.3").sees("1880", "1960")
	u.press("++", strings.Repeat(".", 12)).has("nile --width 0.3 --zoom 2 --pan 0.375").sees("1955")
	if strings.Contains(u.screen(), "1880") {
		t.Errorf("the start is still in sight:\n%s", u.screen())
	}
	u.press("z").has("nile --width 0.3")
}

func TestTwoExplorersShareNothingButTheCache(t *testing.T) {
	world := model.World{Cache: model.NewCache(1 << 28)}
	coloured, plain := seat(t, explore(t, world, fixed), termenv.TrueColor), seat(t, explore(t, world, fixed), termenv.Ascii)
	if fit.SpectrumOf(coloured.exploration.State().Path).Spectrum != fit.SpectrumOf(plain.exploration.State().Path).Spectrum {
		t.Error("the same data was decomposed twice")
	}
	var both sync.WaitGroup
	both.Go(func() { coloured.press("L", "t", "up", "p").View() })
	both.Go(func() { plain.press("A", "H", "up", "down", "down").View() })
	both.Wait()
	coloured.has("sine --width 1.2 --gamma 0.01 --pin 1.2,0.01 --theme light").sees("γ")
	plain.has("sine --width 0.83 --gamma 0.0001 --ascii").sees("gamma")
	if !strings.Contains(coloured.View(), "\x1b[") || strings.Contains(plain.View(), "\x1b") {
		t.Error("the explorers do not have their own colours")
	}
}

func TestKeysBeforeTheFirstPictureWaitButQuitDoesNot(t *testing.T) {
	data, err := model.Load(t.Context(), model.World{}, model.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	u := seat(t, model.Explore(t.Context(), model.World{}, data, model.Settings{}), termenv.TrueColor)
	u.Update(keyNamed("lk8p?"))
	u.has("").sees("regpath")
	if u.Update(keyNamed("q")); u.command == nil {
		t.Error("q does not quit")
	}
}

func TestAPanicInAJobEndsTheProgramWithItsCause(t *testing.T) {
	u := sitDown(t, nil, fixed)
	u.Update(guarded(func() tea.Msg { panic("on purpose") })())
	crash, ok := errors.AsType[*PanicError](u.failure)
	if !ok || u.command == nil || crash.Cause != "on purpose" || !strings.Contains(crash.Stack, "explorer_test.go") {
		t.Errorf("the explorer ends with %v", u.failure)
	}
}

// faulty is an overlay that cannot be drawn.
type faulty struct{ overlay }

func TestAPanicWhileDrawingRestoresTheTerminal(t *testing.T) {
	u := sitDown(t, nil, fixed)
	u.overlay = faulty{}
	var out strings.Builder
	err := u.Run(t.Context(), tea.WithInput(strings.NewReader("")), tea.WithOutput(&out))
	const enter, leave = "\x1b[?1049h", "\x1b[?1049l"
	if _, after, entered := strings.Cut(out.String(), enter); !errors.Is(err, tea.ErrProgramPanic) || !entered || !strings.Contains(after, leave) {
		t.Errorf("it ends with %v, having written %q", err, out.String())
	}
}

func TestTheMouseComesBackAfterASuspend(t *testing.T) {
	u := sitDown(t, nil, fixed)
	if u.Update(tea.ResumeMsg{}); u.command == nil || u.command() != tea.EnableMouseCellMotion() {
		t.Error("the mouse stays off")
	}
}
