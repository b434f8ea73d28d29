package tui

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"regpath/model"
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
				var svg bytes.Buffer
				if err := Export(&svg, u.exploration, SVG); err != nil || bytes.Contains(svg.Bytes(), []byte("NaN,")) || bytes.Contains(svg.Bytes(), []byte("Inf,")) {
					t.Errorf("%v does not export, or not finitely (%v)", page, err)
				}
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

func TestKeysTurnPagesAndMoveThePoint(t *testing.T) {
	u := sitDown(t, nil, "demo --width 0.5 --view kernel").sees("1/4 The modified kernel")
	u.press("[").sees("4/4").has("demo --width 0.5 --view kernel --page weights")
	u.press("...").sees("1/4").has("demo --width 0.5 --view kernel --at 0.575")
	u.press(strings.Repeat(",", 30), "]]").sees("Gram matrix").has("demo --width 0.5 --view kernel --page gram --at 0")
	u.press("7").sees("1/7").press("]").sees("2/7 Bias and variance")
}

func TestKeysDrawASyntheticSetAgain(t *testing.T) {
	u := sitDown(t, nil, "sine --width 0.5 --omit 90")
	u.press("r").sees("50 rows").has("sine(rows=50) --width 0.5")
	u.press("7", "RR", "V", "c").has("sine(rows=200,noise=0.5,seed=2) --width 0.5 --view theory")
	u.press("vvvvvvvv", "rrrrrrrr").sees("as far as the key goes").has("sine(rows=5,noise=0,seed=2) --width 0.5 --view theory")

	u = sitDown(t, nil, "demo")
	width := u.exploration.State().Width()
	if r := u.press("R").exploration.State(); r.Data.Rows() != 100 || r.Width() != width {
		t.Errorf("%d rows at width %g, want 100 at %g", r.Data.Rows(), r.Width(), width)
	}
	sitDown(t, nil, "nile").press("c").sees("only a synthetic set").has("nile")
	sitDown(t, fstest.MapFS{"sine": awkward()["two"]}, "sine").press("c").sees("only a synthetic set").has("sine")
}

func TestPagesSayWhatIsAbsent(t *testing.T) {
	for line, why := range map[string]string{
		"nile --view theory":                                "Only a synthetic set",
		"surface --inputs x1 --view theory --page bias":     "only for the columns",
		"demo --kernel linear --view kernel --page fourier": "not a function of x − y",
		"longley --view kernel --page fourier":              "needs a single input",
		"demo --kernel poly(3) --view theory --page picard": "is degenerate",
		"step --width 0.5 --view theory --page picard":      "still climbing",
		"sine --width 0.5 --view theory --page picard":      "levels off",
		"nile --width 1e-9 --view kernel --page fourier":    "narrower than",
	} {
		sitDown(t, nil, line).sees(why)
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
