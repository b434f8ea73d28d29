package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate"

	"regpath/model"
	"regpath/model/fit"
	"regpath/solver"
	"regpath/tui/internal/figure"
	"regpath/tui/internal/text"
	"regpath/tui/internal/view"
)

// fitOf returns what the fit command works out for some settings.
func fitOf(t *testing.T, s model.Settings) *model.Fitted {
	t.Helper()
	d, err := model.Load(t.Context(), model.World{}, s)
	if err != nil {
		t.Fatal(err)
	}
	f, err := model.Fit(t.Context(), model.World{}, d, s, nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// layer returns the first layer of a page that has a type and a role.
func layer[L figure.Layer](t *testing.T, page figure.Page, role figure.Role, label string) (found L) {
	t.Helper()
	for _, panel := range page.Panels() {
		for _, chart := range figure.ChartsOf(panel) {
			for _, l := range chart.Layers {
				if typed, ok := l.(L); ok && l.Legend().Role == role && strings.HasPrefix(l.Legend().Label, label) {
					return typed
				}
			}
		}
	}
	t.Fatalf("there is no %T %q", found, label)
	return found
}

// same allows for a minimization that started elsewhere.
func same(t *testing.T, what string, drawn, reported []float64) {
	t.Helper()
	if len(drawn) == 0 || !floats.EqualApprox(drawn, reported, 1e-3) {
		t.Errorf("%s is drawn as %.4g, and reported as %.4g", what, drawn[:min(len(drawn), 5)], reported[:min(len(reported), 5)])
	}
}

func valuesAlong(t *testing.T, f *model.Fitted, x []float64) fit.Values {
	t.Helper()
	values, err := fit.ValuesAt(t.Context(), f.Path, f.Fit, solver.Reading{Points: f.Data.Design.Encode([][]float64{x})})
	if err != nil {
		t.Fatal(err)
	}
	return values
}

// checkPage holds the page of a view to a fit of one input.
func checkPage(t *testing.T, id model.View, page figure.Page, f *model.Fitted) {
	t.Helper()
	r := f.Report
	for _, reading := range page.Readout {
		want, known := map[string]string{
			"df": text.Number(float64(r.DF)), "RMSE": text.Number(math.Sqrt(float64(r.LOOMSE))),
			"dev.": text.Number(float64(r.LOODeviance)), "wrong": text.Percent(float64(r.LOOErrorRate)),
		}[reading.Label]
		if known && reading.Value != want {
			t.Errorf("%s reads %s, and is reported as %s", reading.Label, reading.Value, want)
		}
	}
	switch id {
	case model.FitView:
		if !f.Data.Response.ManyClasses() {
			curve := layer[figure.Line](t, page, figure.Fit, "")
			same(t, "the fit", curve.Y, valuesAlong(t, f, curve.X).Mean)
		}
	case model.EffectsView:
		curve := layer[figure.Line](t, page, figure.Fit, "")
		values := valuesAlong(t, f, curve.X)
		if values.G != nil {
			values.Mean = values.G
		}
		same(t, "the effect", curve.Y, values.Mean)
	case model.ResidualsView:
		if chances := f.Details().Chances; chances != nil {
			roc := layer[figure.Line](t, page, figure.Fit, "")
			same(t, "the AUC", []float64{integrate.Trapezoidal(roc.X, roc.Y)}, []float64{float64(r.AUC)})
			page.Main = nil
		}
		same(t, "the residuals", layer[figure.Points](t, page, figure.Data, "").Y, f.Details().Deviance)
	case model.PathView:
		same(t, "the pick", []float64{layer[figure.Mark](t, page, figure.Score, "").X / f.Gamma}, []float64{1})
	case model.MapView:
		if f.Width == 0 { // whose map is its one path
			checkPage(t, model.PathView, page, f)
			break
		}
		now := layer[figure.Mark](t, page, figure.Fit, "")
		same(t, "the dials", []float64{now.X / f.Gamma, now.Y / f.Width}, []float64{1, 1})
	case model.SpectrumView:
		df, shares := 1.0, layer[figure.Points](t, page, figure.Data, "response").Y // 1 for the intercept
		for j, kept := range layer[figure.Line](t, page, figure.Fit, "kept").Y {
			df += math.Sqrt(kept / shares[j])
		}
		same(t, "the sum of the filter factors", []float64{df}, []float64{f.DF})
	case model.KernelView:
		if !slices.ContainsFunc(page.Readout, func(r figure.Reading) bool { return r.Label == "df" }) {
			t.Error("there is no df to hold it to")
		}
	case model.TheoryView:
		curve := layer[figure.Line](t, page, figure.Fit, "")
		same(t, "the fit", curve.Y, valuesAlong(t, f, curve.X).Mean)
	default:
	}
}

// walkViews holds every view to the fit that reported gives for it, but for those that must say why they have no picture.
func walkViews(t *testing.T, s model.Settings, reported func(model.View) *model.Fitted, absent ...model.View) {
	t.Helper()
	e := exploreFrom(t, model.World{Cache: model.NewCache(1 << 28)}, s)
	for _, v := range view.All() {
		t.Run(v.ID.String(), func(t *testing.T) {
			s := e.Settings()
			s.View = v.ID
			e.Set(s)
			if err := Finish(e, nil); err != nil {
				t.Fatal(err)
			}
			state, _ := view.StateOf(e)
			page := view.PageOf(state)
			if !slices.Contains(absent, v.ID) {
				checkPage(t, v.ID, page, reported(v.ID))
			} else if page.Absent == "" || slices.ContainsFunc(page.Panels(), func(p figure.Panel) bool { return !figure.IsProse(p) }) {
				t.Error("it draws something, or does not say why not")
			}
			if _, err := Export(new(strings.Builder), e, SVG, Figure{}); (err != nil) != slices.Contains(absent, v.ID) {
				t.Errorf("its export gives %v", err)
			}
		})
	}
}

func TestEveryViewDrawsTheFitThatIsReported(t *testing.T) {
	modal := []model.View{model.SpectrumView, model.KernelView, model.TheoryView}
	absent := map[string][]model.View{
		"huber": {model.TheoryView}, "logistic": {model.TheoryView}, "poisson": {model.TheoryView},
		"hinge": modal, "l1": modal, "units": modal, "lasso": modal, "elastic": modal,
	}
	for _, o := range fit.Objectives() {
		t.Run(o.Name, func(t *testing.T) {
			t.Parallel()
			s := settingsOf(t, "moons(rows=60) --inputs x2 --kernel laplace --width 2").WithMethod(o, 6)
			f := fitOf(t, s)
			walkViews(t, s, func(model.View) *model.Fitted { return f }, absent[o.Name]...)
		})
	}
	t.Run("long series", func(t *testing.T) {
		t.Parallel()
		s := settingsOf(t, "sine(rows=6000) --kernel matern(1.5) --width 0.02")
		f := fitOf(t, s)
		walkViews(t, s, func(model.View) *model.Fitted { return f }, modal...)
	})
	t.Run("three classes", func(t *testing.T) {
		t.Parallel()
		const flags = "spirals(rows=60) --inputs x1 --width 0.7"
		s := settingsOf(t, flags+" --class second")
		all := fitOf(t, s)
		one := fitOf(t, settingsOf(t, fmt.Sprintf(`%s --let is=arm=="second" --response is --gamma %v`, flags, all.Gamma)))
		walkViews(t, s, func(id model.View) *model.Fitted {
			if id == model.FitView || id == model.PathView || id == model.MapView {
				return all
			}
			return one
		})
	})
}

func TestALearnedFitLeadsWithItsErrorOnNewRowsInTheDatasUnits(t *testing.T) {
	f := fitOf(t, settingsOf(t, "engel"))
	u := sitDown(t, nil, "engel").sees("log scale", "1000┤", text.Number(math.Sqrt(float64(f.Report.NewMSE)))+" new rows")
	u.press("p", "L", "L").sees(" ± ")
	s := u.exploration.State()
	excess, se := s.Excess(s.Pinned)
	if want := math.Sqrt(s.Pinned.LOOMSE) - math.Sqrt(s.LOOMSE); math.Abs(excess-want) > 1e-9 || !(0 < se && se < -excess) {
		t.Errorf("the pin differs by %v ± %v, want %v", excess, se, want)
	}
}

func TestAPageOfComponentsOpensUnderAnyLoss(t *testing.T) {
	sitDown(t, nil, "moons(rows=40) --loss logistic").press("C").sees("c2 against c1")
}

func TestAMapHoldsHubersDelta(t *testing.T) {
	u := sitDown(t, nil, "sine(rows=60) --loss huber --width 0.02 --view map").press("enter")
	if state, _ := view.StateOf(u.exploration); math.IsNaN(state.Map().ScoreOf(state.State.State)) {
		t.Error("the map is of another loss than the fit")
	}
}
