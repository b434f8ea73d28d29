package tui

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"regpath/model"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

// eachPage turns through both views' pages.
func eachPage(u user, visit func(page model.Page)) {
	for _, v := range []model.View{model.KernelView, model.TheoryView} {
		u.press(fmt.Sprint(int(v) + 1))
		for _, page := range v.Pages() {
			if s := u.exploration.State(); s.Settings.Shown() != page || s.Stale || u.exploration.Busy() {
				u.t.Fatalf("page %v is not ready in its turn:\n%s", page, u.screen())
			}
			visit(page)
			u.press("]")
		}
	}
}

func TestEveryPageDrawsAwkwardData(t *testing.T) {
	files := awkward()
	files["gram"] = &fstest.MapFile{Data: []byte("a,b,c,y\n2,1,0,1.5\n1,2,1,2.5\n0,1,2,0.5\n")}
	files["words"] = &fstest.MapFile{Data: []byte("kind,y\nant,1.5\nbee,2.5\nant,1\ncat,4\n")}
	lines := []string{
		"demo --gamma 1e300 --at 1", "demo --width 1e9 --at 0", "nile --width 1e-9 --gamma 1e-300", "demo --zoom 24 --pan 4", "nile --zoom -2",
		"demo(noise=0) --kernel linear --no-intercept true", "gap(rows=5) --kernel sobolev --rank 40", "sine --kernel periodic(1) --filter tsvd",
		"demo --penalty l2", "demo --rank 3", "moons(rows=30) --width 4", "surface(rows=30) --inputs x2 --width 1", "longley", "wild --width 1 --gamma 0",
		"gram --kernel precomputed --inputs a,b,c", "words --inputs kind",
	}
	for name := range awkward() {
		lines = append(lines, name)
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			u := sitDown(t, files, line).press("A")
			eachPage(u, func(page model.Page) {
				for _, size := range [][2]int{{0, 0}, {14, 7}, {61, 18}, {161, 47}} {
					checkFrame(t, Frame(u.exploration, terminal(termenv.Ascii), size[0], size[1]), size[0], size[1])
				}
				screen := u.screen()
				if strings.ContainsFunc(screen, func(r rune) bool { return r > unicode.MaxASCII }) || line != "names" && unspelled(screen) {
					t.Errorf("%v has a symbol with no spelling:\n%s", page, screen)
				}
				exportFinitely(t, new(bytes.Buffer), u.exploration)
			})
		})
	}
}

func TestEveryPageHoldsItsAxesStill(t *testing.T) {
	u := sitDown(t, nil, "demo --width 0.5")
	eachPage(u, func(page model.Page) {
		axes := func() (labels []string) {
			for line := range strings.SplitSeq(u.screen(), "\n") {
				if label, _, ok := strings.Cut(line, "┤"); ok {
					labels = append(labels, label[max(strings.LastIndex(label, " "), 0):])
				} else if _, axis, ok := strings.Cut(line, "└"); ok {
					labels = append(labels, axis[:strings.LastIndex(axis, "─")])
				}
			}
			return labels
		}
		want := fmt.Sprint(axes())
		for _, key := range []string{"HHHH", "0", "0", "LLLLLL", "HH"} {
			if u.press(key); fmt.Sprint(axes()) != want {
				t.Fatalf("the axes of %v moved:\n%s", page, u.screen())
			}
		}
	})
}

func TestEveryPageButGramMovesWithGamma(t *testing.T) {
	u := sitDown(t, nil, "moons(rows=60) --inputs x1 --width 0.5 --gamma 1e-3")
	eachPage(u, func(page model.Page) {
		picture := func() string { return fmt.Sprint(view.PageOf(view.Of(u.exploration.State())).Main) }
		before := picture()
		if u.press("LL"); (picture() == before) != (page == model.GramPage) {
			t.Errorf("%v:\n%s", page, u.screen())
		}
		u.press("HH")
	})
}

func TestKeysTurnPagesAndMoveThePoint(t *testing.T) {
	u := sitDown(t, nil, "demo --width 0.5 --view kernel").sees("1/6 The modified kernel")
	u.press("[").sees("6/6").has("demo --width 0.5 --view kernel --page features")
	u.press("...").sees("1/6").has("demo --width 0.5 --view kernel --at 0.575")
	u.press(strings.Repeat(",", 30), "]]").sees("Gram matrix").has("demo --width 0.5 --view kernel --page gram --at 0")
	u.press("].").sees("4/6").press("].").sees("5/6").has("demo --width 0.5 --view kernel --page mercer --at 0.05")
	u.press("7").sees("1/7 The inverse problem").press("]]]]").sees("5/7 Bias and variance")
}

func TestThePaletteFindsAPageByItsTopic(t *testing.T) {
	sitDown(t, nil, fixed).press(":", "double descent", "enter").has(fixed + " --view theory --page rows")
}

func TestKeysDrawASyntheticSetAgain(t *testing.T) {
	u := sitDown(t, nil, "sine --width 0.5 --omit 90")
	u.press("r").sees("50 rows").has("sine(rows=50) --width 0.5")
	u.press("7", "RR", "V", "c").has("sine(rows=200,noise=0.5,seed=2) --width 0.5 --view theory")
	u.press("vvvvvvvv", "rrrrrrrr").sees("the end of the range").has("sine(rows=5,noise=0,seed=2) --width 0.5 --view theory")

	u = sitDown(t, nil, "demo")
	width := u.exploration.State().Width
	if r := u.press("R").exploration.State(); r.Data.Rows() != 100 || r.Width != width {
		t.Errorf("%d rows at width %g, want 100 at %g", r.Data.Rows(), r.Width, width)
	}
	sitDown(t, nil, "nile").press("c").sees("only a synthetic set").has("nile")
	sitDown(t, fstest.MapFS{"sine": awkward()["two"]}, "sine").press("c").sees("only a synthetic set").has("sine")
}

// wordsOf returns the hint and all the prose of the page on show.
func wordsOf(u user) string {
	page := view.PageOf(view.Of(u.exploration.State()))
	words := []string{page.Hint}
	for _, panel := range page.Panels() {
		prose, _ := panel.(figure.Prose)
		for _, paragraph := range prose.Paragraphs {
			words = append(words, paragraph.Text)
		}
	}
	return strings.Join(words, "\n")
}

func TestPagesUseTheTextbooksWordsAndSymbols(t *testing.T) {
	coined := regexp.MustCompile(`wander|price|endless|blind|law of|= mean|integral of|inner product of`)
	for _, line := range []string{"demo --width 0.5", "nile --width 0.5", "moons(rows=60) --width 1"} {
		u := sitDown(t, nil, line)
		eachPage(u, func(page model.Page) {
			if word := coined.FindString(wordsOf(u) + u.screen()); word != "" {
				t.Errorf("%s: %v says %q", line, page, word)
			}
		})
	}
}

func TestTheBiasPageSetsThePickBesideTheBestGamma(t *testing.T) {
	u := sitDown(t, nil, "demo(seed=2) --width 0.5 --gamma 1 --view theory --page bias").sees("best γ", "picked")
	if !strings.Contains(wordsOf(u), "can pick a γ far from") {
		t.Errorf("the pick is taken for the best: %s", wordsOf(u))
	}
}

func TestASecondTopicCanBeReachedOnASmallScreen(t *testing.T) {
	for page, second := range map[string]string{
		"kernel --page fourier": "sobolev", "kernel --page weights": "spikes", "kernel --page mercer": "modes above γ",
		"theory --page inverse": "‖f − f⁺‖", "theory --page representer": "above the minimum", "theory --page bias": "f∞",
	} {
		u := sitDown(t, nil, "demo --width 0.5 --view "+page)
		u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		if strings.Contains(u.screen(), "chart 2") {
			t.Errorf("%s has figures for a chart that is out of sight", page)
		}
		u.sees("Z shows each").press("Z", "Z").sees(second)
	}
}

func TestTheRowsPageDefinesPOnlyWhereItIsDrawn(t *testing.T) {
	for data, drawn := range map[string]bool{"demo --width 0.5": false, "friedman --kernel linear": true} {
		screen := sitDown(t, nil, data+" --view theory --page rows").screen()
		if strings.Contains(screen, "p: the number") != drawn || strings.Contains(screen, "For a clear peak") == drawn {
			t.Errorf("p is drawn: %v\n%s", drawn, screen)
		}
	}
}

func TestPagesSayWhatIsAbsent(t *testing.T) {
	for line, why := range map[string]string{
		"nile --view theory --page bias":                        "Only a synthetic set",
		"surface --inputs x1 --view theory --page bias":         "known only for the",
		"demo --kernel linear --view kernel --page fourier":     "not a function of x − y",
		"longley --view kernel --page fourier":                  "needs a single input",
		"demo --kernel poly(3) --view theory --page picard":     "is degenerate",
		"longley --view theory --page representer":              "single numeric input",
		"demo --kernel linear --view theory --page representer": "No function of this kernel",
		"demo --view theory --page losses":                      "Only a response of two classes",
		"demo --view kernel --page features":                    "Two rings stand in",
		"demo --width 1e12 --view theory":                       "kernel is constant",
		"nile --width 1e-9 --view kernel --page fourier":        "narrower than",
		"sine(rows=3) --view theory --page rows":                "too few rows",
		"moons --loss logistic --view kernel --page mercer":     "change with γ",
	} {
		if words := wordsOf(sitDown(t, nil, line)); !strings.Contains(words, why) {
			t.Errorf("%s lacks %q: %s", line, why, words)
		}
	}
}

func TestPagesSayOnlyWhatIsTrue(t *testing.T) {
	for _, data := range []string{"runge --width 2", "sinc --width 2"} {
		screen := wordsOf(sitDown(t, nil, data+" --view theory --page picard"))
		if !strings.Contains(screen, "may look level") || strings.Contains(screen, "truth is in") || strings.Contains(screen, "not hold") {
			t.Errorf("a finite sum is taken for a verdict:\n%s", screen)
		}
	}
	for page, intercepts := range map[string]string{"kernel --page mercer": "centred", "kernel --page modified": "= 1 + Σ"} {
		sitDown(t, nil, "demo --width 0.5 --view "+page).sees(intercepts)
		if screen := sitDown(t, nil, "demo --width 0.5 --no-intercept true --view "+page).screen(); strings.Contains(screen, intercepts) {
			t.Errorf("there is no intercept:\n%s", screen)
		}
	}
	// 1/(2π·0.5) = 0.318, whatever γ.
	sitDown(t, nil, "demo --kernel sinc --width 0.5 --scale none --gamma 1e-3 --view kernel --page fourier").sees("0.318 cycles").press("HHH").sees("0.318 cycles")
}

func TestEveryPageFitsASmallScreen(t *testing.T) {
	for _, line := range []string{"demo --width 0.5", "nile --width 0.5", "moons(rows=60) --width 1", "step --kernel poly(3) --width 1 --filter tsvd"} {
		u := sitDown(t, nil, line)
		eachPage(u, func(page model.Page) {
			lines := strings.Split(ansi.Strip(Frame(u.exploration, terminal(termenv.Ascii), 80, 24)), "\n")
			body := strings.NewReplacer(", …", "").Replace(strings.Join(lines[1:22], "\n"))
			if strings.Contains(body, "…") || strings.Contains(strings.Join(lines[15:], ""), "┤") {
				t.Errorf("%s: %v is cut short, or has a sliver of a chart:\n%s", line, page, body)
			}
			if hint := view.PageOf(view.Of(u.exploration.State())).Hint; utf8.RuneCountInString(hint) > 78 {
				t.Errorf("the hint of %v is too long: %s", page, hint)
			}
		})
	}
}

// leadChart returns the first chart of a page.
func leadChart(t *testing.T, line string) figure.Chart {
	t.Helper()
	c, _ := view.PageOf(view.Of(sitDown(t, nil, line).exploration.State())).Main[0].(figure.Chart)
	return c
}

func TestATinyFirstTermDoesNotFlattenPicard(t *testing.T) {
	if y := leadChart(t, "sinc --width 0.46 --view theory --page picard").Y; y.Max/y.Min > 1e6 {
		t.Errorf("the axis runs from %g to %g", y.Min, y.Max)
	}
}

func TestPicardKeepsASmootherFitInSight(t *testing.T) {
	line := "nile --kernel laplace --width 20 --gamma 0.01 --view theory --page picard"
	if y, norm := leadChart(t, line).Y, sitDown(t, nil, line).exploration.State().Norm; y.Min > norm*norm {
		t.Errorf("the axis starts at %g, above the fit's sum %g", y.Min, norm*norm)
	}
}

func TestTheTruthShowsUnderACloseFit(t *testing.T) {
	u := sitDown(t, nil, "sine(noise=0) --width 0.5 --view theory --page inverse")
	screen := Frame(u.exploration, terminal(termenv.Ascii), 80, 24)
	if !strings.Contains(screen, "░░ truth") || strings.Count(screen, "░") < 100 {
		t.Errorf("the truth is hidden:\n%s", screen)
	}
}

func TestNothingCutsTheBarsOfUnits(t *testing.T) {
	c := leadChart(t, "demo --width 0.56 --view theory --page representer --panel 2")
	for _, layer := range c.Layers {
		bars, ok := layer.(figure.Bars)
		if !ok || slices.ContainsFunc(bars.Heights, func(height float64) bool { return height <= c.Y.Min }) {
			t.Errorf("%+v lies over the bars, or sinks under their foot", layer)
		}
	}
}

// BenchmarkPage times a γ key to a finished frame on each page, beside the same in the fit view.
func BenchmarkPage(b *testing.B) {
	for _, s := range []model.Settings{
		{Data: "demo"}, {Data: "co2"}, {Data: "sine(rows=200000)", Width: model.Fixed(0.5)}, {Data: "friedman(rows=1000)", Width: model.Fixed(5)},
	} {
		d, err := model.Load(b.Context(), model.World{}, s)
		if err != nil {
			b.Fatal(err)
		}
		x := New(model.Explore(b.Context(), model.World{Cache: model.NewCache(1 << 30)}, d, s), terminal(termenv.TrueColor))
		x.width, x.height = 120, 40
		run := func(name string, v model.View, page model.Page) {
			b.Run(s.Data+"/"+name, func(b *testing.B) {
				x.display(func(d *model.Display) { d.View, d.Study.Page = v, page })
				if err := x.exploration.Wait(nil); err != nil {
					b.Fatal(err)
				}
				keys := []tea.KeyMsg{keyNamed("h"), keyNamed("l")}
				for i := 0; b.Loop(); i++ {
					x.Update(keys[i%2])
					_ = x.View()
				}
			})
		}
		run("fit", model.FitView, 0)
		for _, v := range []model.View{model.KernelView, model.TheoryView} {
			for _, page := range v.Pages() {
				run(page.String(), v, page)
			}
		}
	}
}
