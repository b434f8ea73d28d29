package model

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// These tests use the deprecated names as a program written against the first release does.

func resultOfLine(t *testing.T, line string) *Result {
	t.Helper()
	s := settings(t, line)
	e := Explore(t.Context(), World{}, load(t, s), s)
	wait(t, e)
	return e.Result()
}

func TestAResultHasWhatItsViewShowed(t *testing.T) {
	for flags, has := range map[string]func(*Result) bool{
		"--holdout 0.2 --pin 1,1": func(r *Result) bool {
			return r.Chosen && len(r.HeldOut) == len(r.Path) && r.Pinned.Gamma == 1 && r.LinearR2 < 0.2 && len(r.Picture().SD) == 400
		},
		"--view path":      func(r *Result) bool { return r.Rules[0].Gamma == r.Gamma && len(r.Coefficients) == 8 },
		"--view map":       func(r *Result) bool { return r.Map.Done == len(r.Map.Widths) && r.Map.Best.Width > 0 },
		"--view data":      func(r *Result) bool { return len(r.Survey.Profiles) == 2 && r.Survey.Ranking[0] > 0.8 },
		"--view residuals": func(r *Result) bool { return r.Details().Whole && r.Details().Data == r.Data },
		"--units 4 --gamma 0.02": func(r *Result) bool {
			return r.Trained.Units.Rows() == 4 && r.Gamma == 0.02 && r.Trained.Square.Gamma == r.Pick.Gamma && len(r.Trained.Errors) == len(r.Trained.Gammas)
		},
		"--units 4 --view spectrum": func(r *Result) bool {
			sample, x, _ := r.Components(0, 1)
			return r.Trained == nil && strings.Contains(fmt.Sprint(r.Notes), "square loss") && sample.Rows() == len(x)
		},
	} {
		if r := resultOfLine(t, "demo --width 0.5 "+flags); !has(r) || r.Stale || r.Solution.Width != 0.5 {
			t.Errorf("%s gives %+v", flags, r)
		}
	}
}

func TestAStudyHasEveryFieldOfItsPage(t *testing.T) {
	for _, v := range []View{KernelView, TheoryView} {
		for _, page := range slices.DeleteFunc(v.Pages(), func(p Page) bool { return p > UnitsPage }) { // a Study has no later ones
			r := resultOfLine(t, fmt.Sprint("sine --width 0.5 --view ", v, " --page ", page))
			part := reflect.ValueOf(r.Study).FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, page.String()) })
			if blank := slices.DeleteFunc(zeroFields(part), func(name string) bool { return name == "Rank" }); len(blank) > 0 || r.Study.Data != r.Data || r.Study.Fit.X == nil {
				t.Errorf("%v leaves %v blank", page, blank)
			}
		}
	}
}

func TestAStudyOfTheTheoryViewStartsAtTheSolutions(t *testing.T) {
	if st := resultOfLine(t, "sine --width 0.5 --view theory").Study; st.Page != SolutionsPage || st.Solutions.Pseudo.X == nil {
		t.Errorf("the page is %v, with %d points", st.Page, len(st.Solutions.Pseudo.X))
	}
}

func TestSolutionsAndTrainersGiveWhatFitDoes(t *testing.T) {
	s := settings(t, "engel --holdout 0.2")
	d := load(t, s)
	want := fitData(t, d, s)
	solution, err := Solve(t.Context(), World{}, d, s, nil)
	if err != nil {
		t.Fatal(err)
	}
	e, details, err := solution.Estimate(t.Context(), s, nil)
	if err != nil || Score(e.Gamma) != want.Report.Gamma || Score(e.HeldOutMSE) != want.Report.HoldoutMSE || !slices.Equal(details.Fitted, want.Rows.Fitted) {
		t.Errorf("got %+v (%v), want %+v", e, err, want.Report)
	}

	s = settings(t, "moons(rows=60) --width 1 --loss hinge --gamma 0.01")
	d = load(t, s)
	trainer, err := NewTrainer(t.Context(), World{}, d, s, nil)
	if err != nil {
		t.Fatal(err)
	}
	fits, err := trainer.Path(t.Context(), []float64{0.01}, nil)
	if want := fitData(t, d, s).Report; err != nil || !fits[0].Hinge || Score(fits[0].Error) != want.LOOErrorRate || Score(fits[0].Objective) != want.Objective {
		t.Errorf("got %+v (%v), want %+v", fits, err, want)
	}
}
