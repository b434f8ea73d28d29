package tui

import (
	"math"
	"slices"
	"testing"
	"testing/fstest"

	tea "github.com/charmbracelet/bubbletea"
	"gonum.org/v1/gonum/floats"

	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/view"
)

func (r reading) solution() fit.Solution {
	s, _ := r.Solution()
	return s
}

func inversePromises() promises {
	return promises{
		"A blurred signal": func(u trial, was reading) {
			blurred, sharp, noisy := was.solution(), u.try(24).solution(), u.try(40).solution()
			u.shows("f sharpens", floats.Max(blurred.Value) < 0.6 && floats.Max(sharp.Value) > 0.85 && sharp.Error() < blurred.Error()/3)
			u.shows("and turns to noise", noisy.Error() > 5)
		},
		"The problem is ill-posed": func(u trial, was reading) {
			is := u.try(1)
			u.shows("the data is fitted better, and f is noise", was.TrainMSE < u.last.TrainMSE && was.solution().Error() > 1)
			u.shows("another f has nearly the same data", apart(was.solution().Value, is.solution().Value) > 100*apart(was.curve, is.curve))
		},
		"The Picard plot": func(u trial, was reading) {
			m := was.Modes()
			ratio := func(j int) float64 { return m.Coefficients[j] / math.Sqrt(m.Eigenvalues[j]) }
			u.sees("Picard", "mode", "|uᵀb|/σ", " σ ")
			u.shows("the coefficients stop at the noise", floats.Max(m.Coefficients[14:]) < 4*m.Noise/10 && floats.Max(m.Coefficients[20:]) > m.Noise/20)
			u.shows("the ratio climbs", ratio(view.SelectedMode(view.Of(u.try(16).State))) > 100*ratio(7))
		},
		"Stopping early": func(u trial, was reading) {
			u.sees("steps 10")
			best, late := u.try(24), u.try(40)
			steps, _ := best.Iterations(best.Gamma)
			u.shows("the error falls and rises", steps > 100 && best.solution().Error() < min(was.solution().Error(), late.solution().Error())/2)
		},
		"The L-curve": func(u trial, was reading) {
			u.shows("the corner is a fair choice", was.solution().Error() < 1.2*was.TrueErrors().Least)
			is := u.try(20)
			u.shows("f grows for no gain", is.Norm > 3*was.Norm && is.TrainMSE > 0.8*was.TrainMSE)
		},
		"The rules compared": func(u trial, was reading) {
			u.sees("error", "optimal")
			is := u.try(1)
			for _, rule := range is.Rules() {
				u.shows("no rule beats the best", rule.TrueError >= 0.999*is.TrueErrors().Least)
				u.shows("the table has the rule's own error", rule.By != is.Settings.Select || rule.TrueError == is.solution().Error())
			}
			u.shows("the next rule chooses", is.Gamma != was.Gamma)
		},
		"Prior knowledge": func(u trial, was reading) {
			pinned, _ := was.Pinned.Solution()
			corner := sitDown(u.t, nil, "gravity --kernel white --select lcurve").read().Gamma
			u.shows("the pin is the corner", math.Abs(was.Pinned.Gamma/corner-1) < 0.05)
			u.shows("the kernel beats it, with a band", was.solution().Error() < pinned.Error()/2 && was.solution().SD != nil)
			u.shows("a narrow one does not", u.try(12).solution().Error() > 2*was.solution().Error())
		},
		"Never negative": func(u trial, was reading) {
			bounded, free := was.solution(), u.try(1).solution()
			u.shows("the ripples go, and half the error", floats.Min(bounded.Value) == 0 && floats.Min(free.Value) < -0.03 && bounded.Error() < free.Error()/2)
		},
	}
}

func TestTheFitViewShowsTheSolutionTheDataAndTheFilterAtAnySize(t *testing.T) {
	u := sitDown(t, nil, "peaks --width 0.1")
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 100, Height: 30}, {Width: 160, Height: 48}} {
		u.Update(size)
		u.sees("through blur(0.08)", "solution f", "95%", "truth", "data", "filter factors", "at best")
	}
	u.press(":nonnegative").sees("f ≥ 0", "95% est.", "LOO est.").press("p", ":nonnegative").has("peaks --width 0.1 --pin 0.1," + pinnedGamma(u) + " --pin-nonnegative").sees("pinned")
	u.press("7").sees("inverse problem")
}

func pinnedGamma(u user) string {
	args := u.exploration.Settings().Args()
	return args[slices.Index(args, "--pin")+1][len("0.1,"):]
}

func TestAnOperatorCanBeTyped(t *testing.T) {
	u := sitDown(t, nil, "sine(rows=20) --width 0.3").press(":nonnegative").sees("inverse problem")
	u.press(":operator", "integral", "enter").sees("through integral", "solution f").press(":domain", "0,3", "enter").press(":nonnegative")
	if s := u.exploration.State(); s.Data.Forward.Domain() != (solver.Domain{Max: 3}) || !u.read().solution().Bounded {
		t.Errorf("the settings are %q", s.Settings.Args())
	}
	u.press(":operator", "exp(-s*depth)", "enter").sees("depth").press(":operator", "none", "enter")
	if u.exploration.State().Data.Forward != nil {
		t.Error("the operator stays")
	}
}

func TestAnInverseProblemsInterceptCanBeToggled(t *testing.T) {
	u := sitDown(t, nil, "peaks(rows=20) --width 0.1")
	for _, want := range []bool{true, false} {
		if s := u.press("i").exploration.State(); s.Path.Problem().NoIntercept == want {
			t.Errorf("the settings are %q", s.Settings.Args())
		}
	}
}

func TestEveryViewOfAMatrixDraws(t *testing.T) {
	files := fstest.MapFS{"a": {Data: []byte("p,q,r,b\n1,0.5,0,1.4\n0.5,1,0.5,2.1\n0,0.5,1,1.6\n1,1,1,3.2\n1,0,1,1.9\n")}}
	u := sitDown(t, files, "a --operator matrix").sees("solution f", "column").press("2").sees("|uᵀb|").press("3").sees("each rule's γ")
	u.press("4", "5", "8", "1", "]").sees("no other input").press(":nonnegative").sees("f ≥ 0")
}

func TestTheLCurveHoldsItsPickUnderEveryFilter(t *testing.T) {
	for _, filter := range solver.Filters() {
		s := sitDown(t, nil, "demo --width 0.5 --view path --filter "+filter.String()).exploration.State()
		panels := view.PageOf(view.Of(s)).Panels()
		at := slices.IndexFunc(panels, func(p figure.Panel) bool { c, _ := p.(figure.Chart); return c.Title == "L-curve: ‖f‖" })
		if y := panels[at].(figure.Chart).Y; !(y.Min < s.Norm && s.Norm < y.Max) {
			t.Errorf("%v: the norm is %g, and its axis runs from %g to %g", filter, s.Norm, y.Min, y.Max)
		}
	}
}
