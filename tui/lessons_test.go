package tui

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	tea "github.com/charmbracelet/bubbletea"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"regpath/model"
	"regpath/model/analysis"
	"regpath/model/fit"
	"regpath/tui/internal/view"
)

// A trial is a user at one step of a lesson.
type trial struct {
	user
	key string
	// last is how the step before it opened.
	last reading
}

// A reading is what the fit on show is like.
type reading struct {
	*model.State
	curve []float64
	// miss is from the truth, and band the band's mean half-width.
	miss, band float64
}

func (u user) read() reading {
	s := u.exploration.State()
	p, truth := s.Drawn, s.Viewport.Truth
	r := reading{State: s, curve: slices.Clone(p.Mean)}
	if truth != nil {
		r.miss = apart(p.Mean, truth)
	}
	if p.SD != nil {
		r.band = stat.Mean(p.SD, nil)
	}
	return r
}

func apart(a, b []float64) float64 { return floats.Distance(a, b, 2) / math.Sqrt(float64(len(a))) }

func (r reading) swing() float64 { return floats.Max(r.curve) - floats.Min(r.curve) }

// turns counts the curve's peaks.
func turns(curve []float64) (n int) {
	for i := 1; i < len(curve)-1; i++ {
		if curve[i-1] < curve[i] && curve[i] > curve[i+1] {
			n++
		}
	}
	return n
}

// try presses the step's key so many times. The first must be heeded.
func (u trial) try(times int) reading {
	u.t.Helper()
	before := u.exploration.Settings().Args()
	if u.press(u.key); slices.Equal(before, u.exploration.Settings().Args()) {
		u.t.Fatalf("the key does nothing:\n%s", u.screen())
	}
	return u.press(slices.Repeat([]string{u.key}, times-1)...).read()
}

func (u trial) shows(promise string, holds bool) {
	u.t.Helper()
	if !holds {
		u.t.Errorf("it is not so that %s:\n%s", promise, u.screen())
	}
}

// promises holds a check of what each step's text says, by its title. It is given the step as it opens.
type promises map[string]func(trial, reading)

func basicPromises() promises {
	return promises{
		"Interpolation is unstable": func(u trial, was reading) {
			is := u.try(1)
			u.shows("the fit passes through every point", was.TrainMSE < 1e-9 && is.TrainMSE < 1e-4)
			u.shows("it swings, and differently for another sample", was.swing() > 4 && apart(was.curve, is.curve) > 1)
		},
		"γ repairs it": func(u trial, was reading) {
			u.shows("the points and the width are the same", was.Settings.Data == u.last.Settings.Data && was.Width == u.last.Width)
			u.shows("it is repaired", was.miss < u.last.miss/2 && was.LOOMSE < u.last.LOOMSE/2)
			u.shows("it melts to a flat line", u.try(40).swing() < was.swing()/20)
		},
		"Filter factors": func(u trial, was reading) {
			first := u.try(1)
			least := first.DF
			for range 1000 {
				if u.Update(frameDue{u.player.run}); u.player.before == nil {
					break
				}
				now := u.settle().read()
				u.shows("the bars fall, on one decomposition", now.DF <= least && fit.SpectrumOf(now.Path) == fit.SpectrumOf(was.Path))
				least = now.DF
			}
			u.shows("every γ is played", first.DF > was.DF && least < 1.1 && u.read().Gamma == was.Gamma)
		},
		"Eigenfunctions": func(u trial, was reading) {
			values, coefficients := fit.SpectrumOf(was.Path).Eigenvalues(), fit.SpectrumOf(was.Path).Coefficients()
			u.shows("the next mode is selected", view.SelectedMode(view.Of(u.try(1).State)) == view.SelectedMode(view.Of(was.State))+1)
			u.shows("the eigenvalues fall fast", values[20] < 1e-6*values[0])
			u.shows("the first few carry the signal", floats.Norm(coefficients[:10], 2) > 5*floats.Norm(coefficients[10:], 2))
		},
		"Mode by mode": func(u trial, was reading) {
			lacks := func(r reading) float64 {
				_, sum, _ := r.Modes().Mode(view.SelectedMode(view.Of(r.State)))
				return apart(sum, r.curve)
			}
			u.sees("up to mode 1")
			few := lacks(u.try(3))
			u.shows("the fit builds up, and is whole at ten", few < lacks(was)/2 && lacks(u.try(6)) < lacks(was)/25)
		},
		"The width": func(u trial, was reading) {
			narrow := u.try(12)
			wide := u.press(strings.Repeat("k", 28)).read()
			u.shows("γ is chosen afresh", narrow.Gamma != was.Gamma && wide.Gamma != was.Gamma)
			u.shows("too narrow and too wide are worse", narrow.Width < was.Width && narrow.miss > 1.3*was.miss && wide.miss > 1.3*was.miss)
		},
		"Choosing γ": func(u trial, was reading) {
			is := u.try(1)
			u.shows("the next rule chooses, and agrees", is.Settings.Select != was.Settings.Select && math.Abs(is.DF-was.DF) < 2)
			u.shows("the training error favours a smaller γ", u.press("H").read().TrainMSE < is.TrainMSE)
		},
		"More data": func(u trial, was reading) {
			is := u.try(4)
			u.shows("more modes pass", is.Data.Rows() > was.Data.Rows() && is.DF > was.DF)
			u.shows("the band narrows and the fit closes in", is.band < was.band/2 && is.miss < was.miss/2)
		},
		"Real data": func(u trial, was reading) {
			u.shows("a handful of seasons are followed", 4 <= turns(was.curve) && turns(was.curve) <= 8 && was.TrainMSE < 0.5)
			is := u.try(36)
			u.shows("the trend is left", turns(is.curve) <= 1 && is.curve[len(is.curve)-1]-is.curve[0] > 5 && is.TrainMSE < 9)
			u.press("z").sees("1960", "2000")
		},
	}
}

func theoryPromises() promises {
	return promises{
		"Learning is an inverse problem": func(u trial, was reading) {
			pseudo, _ := was.Inverse()
			is := u.try(1)
			u.shows("the fit is f⁺, far from the truth", apart(is.curve, pseudo.Pseudo.Y) < 1e-6 && is.miss > 5*was.miss)
		},
		"Stability": func(u trial, was reading) {
			before, _ := was.Stability()
			after, _ := u.try(12).Stability()
			u.shows("the bound is δ/(2√γ)", math.Abs(before.Bound*2*math.Sqrt(was.Gamma)/before.Delta-1) < 1e-9)
			u.shows("the fan opens, within the bound", after.Move > 3*before.Move && before.Move <= before.Bound && after.Move <= after.Bound)
		},
		"The limit": func(u trial, was reading) {
			before, _ := was.Limit()
			is := u.try(40)
			after, _ := is.Limit()
			u.shows("the norm grows and the fit arrives", is.Norm > was.Norm && is.Gamma < after.Least && after.Gap < before.Gap/20)
		},
		"Picard's sum": func(u trial, was reading) {
			u.shows("the fit's sum ends lower", u.try(12).Norm < was.Norm/2)
			u.shows("the data's explodes", u.press("0").read().Norm > 1000*was.Norm)
		},
		"Bias and variance": func(u trial, was reading) {
			best := func(r reading) float64 {
				b, _ := r.Bias()
				sums := make([]float64, len(b.Path))
				for i, risk := range b.Path {
					sums[i] = risk.Bias + risk.Variance
				}
				at, end := floats.MinIdx(sums), b.Path[len(sums)-1]
				u.shows("the least lies between variance and bias", 0 < at && at < len(sums)-1 && b.Path[0].Variance > b.Path[0].Bias && end.Bias > end.Variance)
				return b.Path[at].Gamma
			}
			before := best(was)
			u.shows("more noise calls for a larger γ", best(u.try(1)) > before)
		},
		"Double descent": func(u trial, was reading) {
			before, _ := was.LearningCurves()
			after, _ := u.try(24).LearningCurves()
			peak := func(c analysis.Curve) float64 { return c.X[floats.MaxIdx(c.Y)] }
			u.shows("the peak at γ = 0 is at p = 11 rows", before.Parameters == 11 && peak(before.Unregularized) == 11)
			u.shows("only a small γ has it", peak(before.Test) < 5 && peak(after.Test) == 11)
		},
		"The modified kernel": func(u trial, was reading) {
			before, _ := was.Modified()
			after, _ := u.try(20).Modified()
			u.shows("it narrows and rings", after.Own > 1.5*before.Own && turns(after.Modified.Y) > turns(before.Modified.Y))
		},
		"Frequencies": func(u trial, was reading) {
			before, _ := was.Fourier()
			after, _ := u.try(12).Fourier()
			edge := func(pass []float64) int {
				return slices.IndexFunc(pass, func(share float64) bool { return share < 0.5 })
			}
			u.shows("the edge moves up", 0 < edge(before.Pass.Y) && edge(before.Pass.Y) < edge(after.Pass.Y))
		},
		"Slope is complexity": func(u trial, was reading) {
			along := was.Viewport.Along
			u.shows("the norm is the slope", math.Abs(was.swing()/(along[len(along)-1]-along[0])-was.Norm) < 1e-6)
			u.sees("0.800 margin")
			u.shows("it gets gentler", u.try(16).Norm < 0.8*was.Norm)
			u.shows("the top of γ's range is not called flat", !strings.Contains(u.press("LLLLLL").sees("top of its range").screen(), "flat"))
		},
		"Closer classes": func(u trial, was reading) {
			u.shows("it is twice as steep", math.Abs(was.Norm/u.last.Norm-2) < 0.01)
			u.shows("the margin widens past the points at 0.4", 1/u.try(12).Norm > 0.8)
		},
	}
}

func TestEveryStepsKeyDoesWhatItsTextPromises(t *testing.T) {
	for name, checks := range map[string]promises{"basics": basicPromises(), "theory": theoryPromises(), "inverse": inversePromises()} {
		lesson, err := BuiltinLesson(name)
		if err != nil {
			t.Fatal(err)
		}
		u, last := sitDown(t, nil, fixed), reading{}
		u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		u.lesson = lesson
		u.press("T")
		for _, step := range lesson.steps {
			t.Run(step.title, func(t *testing.T) {
				u, words := user{u.Explorer, t}, strings.Fields(step.text)
				u.has(strings.Join(step.settings.Args(), " ")).sees(step.title, "try "+step.key+" "+step.try, words[len(words)-1], "enter next", "exact", "└")
				if lines := u.painter.theme.Wrap(step.text, 78); len(lines) > 3 {
					t.Errorf("the text takes %d lines", len(lines))
				}
				if counters := regexp.MustCompile(`\b\d+/\d+ [A-Zγ]`).FindAllString(u.screen(), -1); len(counters) != 1 || strings.Contains(u.screen(), "In symbols") {
					t.Errorf("a second text or counter is on show:\n%s", u.screen())
				}
				check, ok := checks[step.title]
				if !ok {
					t.Fatal("the step needs a check of what it promises")
				}
				opened := u.read()
				check(trial{u, step.pressed(), last}, opened)
				last = opened
			})
			u.press("enter")
		}
		if u.tour != nil {
			t.Errorf("%s does not end", name)
		}
	}
}

func TestTheTourGoesBackAndLeaves(t *testing.T) {
	sitDown(t, nil, fixed).press("T", "enter").sees("2/").press("backspace", "backspace").sees("1/").press("t", "esc").has(fixed + " --theme light")
}

func readLesson(t *testing.T, text string) (*Lesson, error) {
	t.Helper()
	files := fstest.MapFS{"my data.csv": {Data: []byte("a,b\n1,2\n3,5\n4,4\n7,1\n")}}
	return ReadLesson(t.Context(), model.World{Files: files}, "week3.txt", strings.NewReader(text), func(data string) string { return data })
}

func TestALessonFileIsReadAsPeopleWriteIt(t *testing.T) {
	l, err := readLesson(t, "\ufeff// A comment\r\n\r\n## First  \r\nNote: two\r\n\r\n  lines.\r\nState: regpath 'my data.csv' --na 'not known'\r\ntry:  ⇧→  for a decade\r\n#Second\r\nstate: regpath")
	if err != nil {
		t.Fatal(err)
	}
	first := l.steps[0]
	got := []string{first.title, first.text, first.pressed(), first.try, strings.Join(first.settings.Args(), "|"), l.steps[1].settings.Data}
	if !slices.Equal(got, []string{"First", "Note: two lines.", "shift+right", "for a decade", "my data.csv|--na|not known", "demo"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFaultyLessonIsRefusedWithItsLine(t *testing.T) {
	const good = "# One\nstate: nile\n"
	for text, want := range map[string]string{
		"":                                        ":1: there is no step",
		"\nWords.\n" + good:                       ":2: a lesson begins with",
		good + "#\n":                              ":3: a step needs a title",
		good + "# Two\nWords.\n":                  ":3: this step has no state",
		good + "state: co2":                       ":3: this step has a state line already",
		good + "try: c\ntry: c":                   ":4: this step has a try line already",
		good + "try: hold →":                      `:3: "hold" is no key of the fit view`,
		good + "try:":                             `:3: "" is no key`,
		good + "try: enter":                       ":3: enter moves through the lesson",
		good + "\xff":                             ":3: this is not text",
		good + strings.Repeat("ten bytes\n", 60):  ":53: this step's text passes 500",
		good + strings.Repeat("\n", 1<<20):        ": it is over 1 MiB",
		"# One\ntry: z\nstate: nile --view path":  `:2: "z" is no key of the path view`,
		"# One\nstate:":                           ":2: the state is empty",
		"# One\nstate: nile --gama 1":             ":2: unknown flag: --gama",
		"# One\nstate: nile --gamma 1 --df 3":     ":2: --df and --gamma",
		"# One\nstate: my data.csv":               ":2: expected one DATA",
		"# One\nstate: 'nile":                     ":2: the line has a quote",
		"# One\nstate: -":                         ":2: a lesson cannot use standard input",
		good + "# Two\nstate: absent.csv":         ":4: absent.csv: no such file",
		good + "# Two\n\nstate: nile -y altitude": ":5: nile: ",
		good + "# Two\nstate: nile --let a=b+1":   ":4: nile: ",
	} {
		if _, err := readLesson(t, text); err == nil || !strings.HasPrefix(err.Error(), "week3.txt"+want) {
			t.Errorf("%.60q gives %v", text, err)
		}
	}
}

func TestTheQuitLineKeepsTheStepAndWhatWasChanged(t *testing.T) {
	l, err := readLesson(t, "# One\nstate: demo\n# Two\nRed \x1b[31m words.\nstate: "+fixed)
	if err != nil {
		t.Fatal(err)
	}
	u := sitDown(t, nil, "demo")
	u.Teach(l, 1)
	for _, move := range [][2]string{
		{"enter", "tour week3.txt --step 2"},
		{"t", "tour week3.txt --step 2 --theme light"},
		{"L", "tour week3.txt --step 2 --theme light -- sine --width 1 --gamma 0.01"},
		{"esc", "sine --width 1 --gamma 0.01 --theme light"},
	} {
		if got := strings.Join(u.press(move[0]).Args(), " "); got != move[1] || strings.Contains(u.View(), "\x1b[31m") {
			t.Errorf("after %s the line is %q, and the screen:\n%s", move[0], got, u.screen())
		}
	}
}
