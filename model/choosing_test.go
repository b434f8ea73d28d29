package model

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"regpath/model/data"
	"regpath/model/fit"
	"regpath/solver"
)

// fitText fits a table given as text.
func fitText(t *testing.T, table, flags string) *Fitted {
	t.Helper()
	d, err := loadText(t, table, flags)
	if err != nil {
		t.Fatal(err)
	}
	return fitData(t, d, settings(t, "- "+flags))
}

func fitData(t *testing.T, d *data.Data, s Settings) *Fitted {
	t.Helper()
	f, err := Fit(t.Context(), World{}, d, s, nil)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *Fitted) says(words string) bool {
	return strings.Contains(fmt.Sprint(f.Notes), words)
}

// batches is 40 batches of 5 rows that lie close together and share an error.
func batches() string {
	var table strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	table.WriteString("batch,x,y\n")
	for batch := range 40 {
		x, shared := float64(batch), random.NormFloat64()
		for range 5 {
			fmt.Fprintf(&table, "b%d,%v,%v\n", batch, x+0.05*random.Float64(), shared+0.05*random.NormFloat64())
		}
	}
	return table.String()
}

func TestHeldOutGroupsShowWhatLeaveOneOutHides(t *testing.T) {
	f := fitText(t, batches(), "-x x -y y --group batch")
	held := f.Data.HeldOut
	for i := range held.Rows() {
		first := (held.RowNumber(i)-1)/5*5 + 1
		if _, used := f.Data.Index(first); used || held.Rows() != 40 {
			t.Fatalf("the batch of row %d is split, or %d rows are held out", held.RowNumber(i), held.Rows())
		}
	}
	if r := f.Report; r.LOOMSE > 0.01 || r.HoldoutMSE < 0.3 || r.Rows != 160 || !f.says("flatters") {
		t.Errorf("got %+v and %v", r, f.Notes)
	}
}

func TestHeldOutRowsHaveNoPartInTheFit(t *testing.T) {
	with, without := fitText(t, batches(), "-x x -y y --holdout last:50"), fitText(t, batches(), "-x x -y y --omit 151-200")
	if !slices.Equal(with.Details().Fitted, without.Details().Fitted) || with.Report.Width != without.Report.Width {
		t.Errorf("the fits differ: %+v and %+v", with.Report, without.Report)
	}
	_, err := loadText(t, batches(), "-x x -y y --holdout last:199")
	wantError(t, err, "--holdout leaves 1")
}

func TestHeldOutRowsAreInTheFrame(t *testing.T) {
	p := explore(t, "co2 --holdout last:500").State().Viewport
	if year := time.Unix(int64(p.Along[len(p.Along)-1]), 0).UTC().Year(); year != 2001 || p.Response.Max < 373 {
		t.Errorf("the picture ends in %d, at %v", year, p.Response.Max)
	}
}

func TestAForecastIsDrawnAndHasRoom(t *testing.T) {
	s := explore(t, "co2 --kernel poly(2)+periodic(1y) --width 1 --zoom 2 --pan 0.5").State()
	p, mean := s.Viewport, s.Drawn.Mean
	last := len(p.Along) - 1
	if year := time.Unix(int64(p.Along[last]), 0).UTC().Year(); year != 2007 || mean[last] < 378 || p.Response.Max < slices.Max(mean) {
		t.Errorf("the curve ends in %d at %v, and the axis at %v", year, mean[last], p.Response.Max)
	}
}

func TestCorrelatedResidualsAndWeakFitsAreSaid(t *testing.T) {
	if f := fitText(t, batches(), "-x x -y y --width 3"); !f.says("correlated") {
		t.Errorf("got %v", f.Notes)
	}
	if f := fitData(t, load(t, settings(t, "sine(noise=100)")), Settings{}); !f.says("barely beats the mean") {
		t.Errorf("got %v", f.Notes)
	}
	if f := fitData(t, load(t, settings(t, "sine")), Settings{}); len(f.Notes) > 0 || f.Report.LOOR2 < 0.8 || f.Report.LinearR2 > 0.3 {
		t.Errorf("got %+v and %v", f.Report, f.Notes)
	}
}

func TestEveryRuleAndFilterGivesAFiniteAnswerOnHardData(t *testing.T) {
	for _, data := range []string{"sine(rows=30,noise=0)", "sine(rows=30,noise=1e6)", "sine(rows=3)"} {
		d := load(t, Settings{Data: data})
		for i, selector := range solver.Selectors() {
			s := Settings{Select: selector, Filter: solver.Filters()[i]}
			if r := fitData(t, d, s).Report; math.IsNaN(float64(r.Gamma+r.DF+r.TrainMSE+r.Norm)) || math.IsInf(float64(r.Norm), 0) {
				t.Errorf("%s %q: %+v", data, s.Args(), r)
			}
		}
	}
}

func TestARuleWithNoAnswerSaysSo(t *testing.T) {
	f := fitData(t, load(t, settings(t, "nile")), settings(t, "--width 0.001 --select lcurve"))
	if !f.says("no corner") || *f.Report.Select != "loo" {
		t.Errorf("got %v", f.Notes)
	}
}

func TestDegreesOfFreedomChooseAWidthThatReachesThem(t *testing.T) {
	d := load(t, settings(t, "sine"))
	if r := fitData(t, d, settings(t, "--df 40")).Report; math.Abs(float64(r.DF)-40) > 1e-3 {
		t.Errorf("got %+v", r)
	}
	for flags, words := range map[string]string{"--df 1000": "--df 1000", "--width 1 --select discrepancy --noise 50": "--noise 50"} {
		_, err := Fit(t.Context(), World{}, d, settings(t, flags), nil)
		wantError(t, err, words, "valid range")
	}
}

func TestContradictionsAreRefusedByName(t *testing.T) {
	for flags, words := range map[string]string{
		"--df 3 --gamma 1": "--df and --gamma", "--holdout last:5 --group a": "--group",
		"--loss hinge --penalty l1": "--loss hinge and --penalty l1", "--units 3 --filter nu": "--filter nu and --units",
		"--penalty l1 --select gcv": "--select", "--add 1,2 --holdout 0.5": "--add",
	} {
		wantError(t, settings(t, flags).Check(), words)
	}
}

func TestFiltersAndSelectorsCostNoDecomposition(t *testing.T) {
	e := watch(explore(t, "sine(rows=700) --width 0.5"), func(s *State) { s.Rules() })
	seen := map[float64]bool{}
	for i, selector := range solver.Selectors() {
		s := e.Settings()
		s.Select, s.Filter, s.View = selector, solver.Filters()[i], PathView
		if e.Set(s); wait(t, e)[fit.Decomposing] {
			t.Fatalf("%q decomposed", s.Args())
		}
		r := e.State()
		if seen[r.DF] = true; r.Rules()[selector].Gamma != r.Gamma || fit.SpectrumOf(r.Path).Filter != s.Filter {
			t.Errorf("%q shows γ = %v, and its rule picks %v", s.Args(), r.Gamma, r.Rules()[selector].Gamma)
		}
	}
	if len(seen) < 5 {
		t.Errorf("the fits are the same: %v", seen)
	}
}

func TestTheMapFillsInCoarseToFineAndFindsTheBest(t *testing.T) {
	var distinct []int
	e := watch(start(t, "demo"), func(s *State) {
		if m := s.Map(); m != nil && m.Done == 3 {
			distinct = nil
			for i, row := range slices.Collect(slices.Chunk(m.Scores, len(m.Gammas))) {
				if i == 0 || !slices.Equal(row, m.Scores[(i-1)*len(row):][:len(row)]) {
					distinct = append(distinct, i)
				}
			}
		}
	})
	wait(t, e)
	r := e.State()
	m := r.Map()
	if last := len(m.Widths) - 1; len(distinct) != 3 || distinct[1] > last/3 || distinct[2] < 2*last/3 || m.Done != last+1 {
		t.Errorf("the first three of %d widths fill the map from %v", m.Done, distinct)
	}
	if m.BestScore != floats.Min(m.Scores) || math.Abs(m.BestScore/math.Sqrt(r.LOOMSE)-1) > 0.01 {
		t.Errorf("the map's best is %v, and the search's %v", m.BestScore, math.Sqrt(r.LOOMSE))
	}
}

func TestLinearPathsAreTheSlopes(t *testing.T) {
	s := settings(t, "- --kernel linear --scale none --view path")
	d, err := loadText(t, "a,b,y\n0,0,1\n1,0,3\n0,1,-4\n2,3,-10\n5,1,6\n", "--scale none")
	if err != nil {
		t.Fatal(err)
	}
	e := watch(Explore(t.Context(), World{}, d, s), func(s *State) { s.Traces() })
	wait(t, e)
	paths := e.State().Traces().List
	if paths[0].Name != "b" || math.Abs(paths[0].Values[0]+5) > 1e-6 || math.Abs(paths[1].Values[0]-2) > 1e-6 {
		t.Errorf("got %s = %v and %s = %v", paths[0].Name, paths[0].Values[0], paths[1].Name, paths[1].Values[0])
	}
}

func TestAPrecomputedMatrixLosesTheColumnsOfRowsLeftOut(t *testing.T) {
	const gram = "a,b,c,d,y\n1,2,3,5,2\n2,4,6,10,3\n3,6,9,15,7\n5,10,15,25,8\n"
	want := fitText(t, "x,y\n1,2\n2,3\n3,7\n5,8\n", "--kernel linear --scale none --gamma 0.1 --omit 2").Details().Fitted
	if got := fitText(t, gram, "--kernel precomputed --gamma 0.1 --omit 2").Details().Fitted; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
	_, err := loadText(t, gram, "--kernel precomputed -x a,b")
	wantError(t, err, "square")
}

func TestTrainedFitsFollowTheGammaKeys(t *testing.T) {
	for _, line := range []string{"moons(rows=80) --width 1 --loss hinge", "demo --width 0.5 --penalty l1", "demo --width 0.5 --units 6"} {
		e, s := explore(t, line), settings(t, line)
		first := e.State()
		if want := fitData(t, load(t, s), s).Report; !first.Chosen() || first.Gamma != float64(want.Gamma) || math.Abs(first.Objective/float64(want.Objective)-1) > 1e-4 {
			t.Errorf("%s: the screen has γ = %v and %v, the command %v and %v", line, first.Gamma, first.Objective, want.Gamma, want.Objective)
		}
		e.Set(e.StepGamma(true, true))
		if r := e.State(); !r.Stale || r.Gamma != first.Gamma {
			t.Errorf("%s: the last picture did not stay", line)
		}
		if tasks, next := wait(t, e), e.State(); tasks[fit.Decomposing] || tasks[fit.Validating] || next.Objective <= first.Objective {
			t.Errorf("%s: a key caused %v, and the objective went from %v to %v", line, tasks, first.Objective, next.Objective)
		}
	}
}

func TestToggleSplitsAndJoinsRuns(t *testing.T) {
	rows := settings(t, "--omit 3-6,9").Omit.Toggle(4).Toggle(9).Toggle(7)
	if got := rows.String(); got != "3,5-7" || rows.Toggle(3).Toggle(5).Toggle(6).Toggle(7) != nil {
		t.Errorf("got %s", got)
	}
}

func TestSurprisingGuessesAndIdleFlagsAreSaid(t *testing.T) {
	const table = "x,y\n1.5,14±0.1\n2,15±0.1\n4,13±0.2\n7,12±0.1\n"
	for flags, words := range map[string]string{
		"": "the input is the row number, since y (text)", "--noise 1": "--noise does nothing",
		"--width 1 --gamma 1 --select gcv": "nothing to choose", "--kernel linear --width 1": "--width does nothing",
	} {
		if f := fitText(t, table, flags); !f.says(words) {
			t.Errorf("%q: %v", flags, f.Notes)
		}
	}
}
